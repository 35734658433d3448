"""Outlines for the page to draw over the live picture, and hints that go with them."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from tablekeeper.core.words import Text

if TYPE_CHECKING:
    from tablekeeper.vision import CarpetVerdict, Outline, PieceVerdict, Verdict

Kind = Literal["target", "good", "doubtful", "bad", "arrow"]
_KINDS: dict[str, Kind] = {"placed": "good", "ok": "good", "toppled": "bad"}
_NOTICEABLE_MM = 4
_NOTICEABLE_DEG = 10


@dataclass(frozen=True)
class Mark:
    kind: Kind
    # As shares of the picture's width and height.
    points: tuple[tuple[float, float], ...]
    label: object = None


def mark(kind: Kind, outline: "Outline", size_px: tuple[int, int], label: object = None) -> Mark:
    return Mark(kind, tuple((round(x / size_px[0], 3), round(y / size_px[1], 3)) for x, y in outline), label)


def marks_of(verdict: "Verdict", size_px: tuple[int, int], label: Callable[[str], object]) -> list[Mark]:
    """Each thing where it was seen, and its target if it is not there."""
    marks = []
    if (carpet := verdict.carpet) and carpet.state != "ok":
        marks += [mark("target", carpet.target, size_px), mark("doubtful", carpet.outline, size_px)]
        marks.append(mark("arrow", _straightening_arrow(carpet), size_px))
    for name, piece in verdict.pieces.items():
        if piece.state != "placed":
            # A label would hide a piece that is near.
            is_far = piece.state in ("absent", "on_carpet")
            marks.append(mark("target", piece.target, size_px, label(name) if is_far else None))
        marks.append(mark(_KINDS.get(piece.state, "doubtful"), piece.outline, size_px))
    return [each for each in marks if each.points]


def _straightening_arrow(carpet: "CarpetVerdict") -> "Outline":
    """Round the carpet's place, the way to turn it; or across it, the way to push it."""
    if not carpet.target:
        return ()
    # As complex numbers. The picture's y runs down, so a positive angle is clockwise.
    middle = _middle(carpet.target)
    radius = 0.5 * abs(complex(*carpet.target[0]) - middle)
    if carpet.state == "turned":
        sweep = math.radians(math.copysign(max(abs(_turn_deg(carpet)), 45), _turn_deg(carpet)))
        shaft = [middle - 1j * cmath.rect(radius, sweep * (part / 12 - 0.5)) for part in range(13)]
    elif carpet.state == "shifted" and carpet.outline:
        push = cmath.rect(radius, cmath.phase(middle - _middle(carpet.outline)))
        shaft = [middle - push, middle + push]
    else:
        return ()
    tip = shaft[-1]
    barbs = [tip + cmath.rect(0.4 * radius, cmath.phase(shaft[-2] - tip) + side) for side in (-0.5, 0.5)]
    # There and back, since the page draws closed outlines.
    return tuple((point.real, point.imag) for point in [*shaft, barbs[0], tip, barbs[1], *shaft[::-1]])


def _middle(outline: "Outline") -> complex:
    return sum(complex(*point) for point in outline) / len(outline)


def _turn_deg(carpet: "CarpetVerdict") -> float:
    """Anticlockwise from the taught way, from -180 to 180."""
    return ((carpet.angle_deg or 0) + 180) % 360 - 180


def piece_hint(label: object, piece: "PieceVerdict") -> Text:
    return {
        "placed": Text("{piece}: on its spot", piece=label),
        "on_carpet": Text("{piece}: standing on the carpet", piece=label),
        "misplaced": Text("{piece}: {faults}", piece=label, faults=_faults(piece.offset_mm, piece.turn_deg)),
        "toppled": Text("{piece}: toppled", piece=label),
        "open": Text("{piece}: a door or drawer is open", piece=label),
        "absent": Text("{piece}: not in the box", piece=label),
        "unsure": Text("{piece}: the camera cannot tell", piece=label),
    }[piece.state]


def carpet_hint(carpet: "CarpetVerdict") -> Text:
    turn_deg = _turn_deg(carpet)
    if carpet.state in ("turned", "shifted"):
        return Text("{piece}: {faults}", piece=Text("carpet"), faults=_faults(carpet.offset_mm, turn_deg))
    return {
        "ok": Text("carpet: in its place"),
        "missing": Text("carpet: missing"),
    }.get(carpet.state, Text("{piece}: the camera cannot tell", piece=Text("carpet")))


def offsets(right_mm: float, down_mm: float, least_mm: float) -> list[Text]:
    """In the directions of the picture."""
    candidates = [
        (-right_mm, Text("{mm} mm too far left", mm=round(-right_mm))),
        (right_mm, Text("{mm} mm too far right", mm=round(right_mm))),
        (-down_mm, Text("{mm} mm too far up", mm=round(-down_mm))),
        (down_mm, Text("{mm} mm too far down", mm=round(down_mm))),
    ]
    return [text for distance_mm, text in candidates if distance_mm >= least_mm]


def turned(anticlockwise_deg: float) -> Text:
    if abs(anticlockwise_deg) > 160:
        return Text("the wrong way round")
    if anticlockwise_deg > 0:
        return Text("turned {angle}° too far anticlockwise", angle=round(anticlockwise_deg))
    return Text("turned {angle}° too far clockwise", angle=round(-anticlockwise_deg))


def _faults(offset_mm: tuple[float, float] | None, turn_deg: float | None) -> list[Text]:
    right_mm, down_mm = offset_mm or (0, 0)
    faults = offsets(right_mm, down_mm, _NOTICEABLE_MM)
    if turn_deg and abs(turn_deg) >= _NOTICEABLE_DEG:
        faults.append(turned(turn_deg))
    return faults or [Text("not quite in its place")]
