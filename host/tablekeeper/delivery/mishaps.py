"""What a judged scene shows of a fall or a loss, and what only looks like one because it is a stack."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from tablekeeper.games.camera import DeliveryRequest

if TYPE_CHECKING:
    from tablekeeper.vision import Outline, Verdict

# As shares of the box's width. A fallen piece is low, so it does not lean this far over a wall.
_OVER_THE_WALL = 0.03
_SAME_PLACE = 0.02
# Two glimpses of a piece that surely lies make a fall, or four of one that may.
_WEIGHTS = {"toppled": 2, "unsure": 1}
_WEIGHT_OF_A_FALL = 4


@dataclass(frozen=True)
class Suspicion:
    """That a piece lies at one place. What tumbles or is carried does not stay there."""

    piece: str
    place_px: complex
    weight: int

    @property
    def is_fall(self) -> bool:
        return self.weight >= _WEIGHT_OF_A_FALL


def is_stack_in_doorway(verdict: "Verdict", request: DeliveryRequest) -> bool:
    """Whether all that is seen of the load is one heap that stands across a wall."""
    seen = [piece for name, piece in verdict.pieces.items() if name in request.carried and piece.outline]
    if not (request.is_stacked and seen) or any(piece.state in ("placed", "open") for piece in seen):
        return False
    is_one_heap = all(_overlap(one.outline, other.outline) for one, other in pairwise(seen))
    return is_one_heap and any(
        _beyond_walls(piece.outline, verdict.corners_px) > _OVER_THE_WALL for piece in seen
    )


def may_be_stack_on_carpet(verdict: "Verdict", toppled: Collection[str], carried: Collection[str]) -> bool:
    """From above, a chair that rides upside down on a table looks fallen, and may hide the table."""
    if verdict.carpet is None or not set(toppled) <= set(carried):
        return False
    carpet = verdict.carpet.outline or verdict.carpet.target

    def rides(name: str) -> bool:
        outline = verdict.pieces[name].outline
        others = [piece for other, piece in verdict.pieces.items() if other in carried and other != name]
        beneath = (each.state in ("absent", "unsure") or _overlap(each.outline, outline) for each in others)
        return _overlap(outline, carpet) and any(beneath)

    return all(map(rides, toppled))


def gone_from(verdict: "Verdict", request: DeliveryRequest, arrived: Collection[str]) -> tuple[str, ...]:
    """The load is counted and not named, since two pieces that are alike swap names as they are pushed."""
    states = {name: piece.state for name, piece in verdict.pieces.items()}
    load = [states[name] for name in request.carried if name in states]
    may_be_hidden = request.is_stacked and "on_carpet" in load
    is_short = len(load) - load.count("absent") < len(arrived) and not may_be_hidden
    due = {*request.delivered, *(arrived if is_short else ())}
    return tuple(name for name, state in states.items() if state == "absent" and name in due)


def suspicions_after(
    earlier: Sequence[Suspicion], glimpse: "Verdict", excused: Collection[str]
) -> tuple[Suspicion, ...]:
    """One grows with each glimpse that bears it out, and fades with each that does not."""
    others = list(earlier)
    grown = []
    for name, piece in glimpse.pieces.items():
        if name in excused:
            continue
        reach_px = _SAME_PLACE * abs(complex(*glimpse.corners_px[1]) - complex(*glimpse.corners_px[0]))
        place_px = _middle(piece.outline)
        near = (each for each in others if abs(each.place_px - place_px) < reach_px)
        same = next(near, Suspicion(name, place_px, 0))
        others = [each for each in others if each is not same]
        grown.append(Suspicion(name, same.place_px, same.weight + _WEIGHTS[piece.state]))
    return (*grown, *(replace(each, weight=each.weight - 1) for each in others if each.weight > 1))


def _middle(outline: "Outline") -> complex:
    xs, ys = zip(*outline, strict=True)
    return complex(min(xs) + max(xs), min(ys) + max(ys)) / 2


def _beyond_walls(outline: "Outline", corners: "Outline") -> float:
    """How far it reaches out of the box, as a share of the box's width."""
    ends = [complex(*corner) for corner in (*corners, corners[0])]
    reaches = (
        -((complex(*point) - start) / (end - start)).imag * abs(end - start)
        for start, end in pairwise(ends)
        for point in outline
    )
    return max(reaches) / abs(ends[1] - ends[0])


def _overlap(one: "Outline", other: "Outline") -> bool:
    """Whether their upright bounding rectangles overlap."""
    return bool(one and other) and all(
        min(point[axis] for point in first) < max(point[axis] for point in second)
        for axis in (0, 1)
        for first, second in ((one, other), (other, one))
    )
