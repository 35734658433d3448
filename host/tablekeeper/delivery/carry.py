"""One delivery as the camera sees it: `step` takes a `Carry` and an observation, and gives the next.

It pays only what it saw. Every carried piece must have been seen away from its spot and then on it, with
the earlier pieces still on theirs and the carpet straight. The scene must then stay still for the whole
countdown, and a fresh frame at its end must be judged the same way. Anything else, and above all a fall or
a gap in its sight, leaves the delivery to the table. Only a still, clear scene can pay or propose a failure;
the frames in between can only raise a doubt.
"""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from tablekeeper.delivery import mishaps, neighbours
from tablekeeper.delivery.notes import Doubt, Notes
from tablekeeper.games.camera import DeliveryRequest

if TYPE_CHECKING:
    from tablekeeper.vision import Verdict

# Why a delivery that looks complete is left to the table.
Hindrance = Doubt | Literal["untaught", "alike", "carpet", "no_carry", "no_landing"]
# Out of sight for longer, a piece could fall and be stood up again.
LONGEST_GAP_S = 1.5
_OFF_SPOT = ("absent", "on_carpet", "misplaced", "toppled")
_UPRIGHT = ("on_carpet", "misplaced", "open", "placed")


@dataclass(frozen=True)
class Moved:
    """The camera sees a new scene, which has not been judged."""

    at_s: float


@dataclass(frozen=True)
class Judged:
    """A still scene, by the names in the request. The verdict lacks untaught pieces."""

    verdict: "Verdict"
    picture: bytes
    at_s: float


@dataclass(frozen=True)
class Glimpsed:
    """A frame between the still ones. Its verdict has only the pieces that lie, or may."""

    verdict: "Verdict"
    # None if it has no piece.
    picture: bytes | None
    at_s: float


@dataclass(frozen=True)
class Unchanged:
    """A newer frame shows the scene that was judged."""

    at_s: float


@dataclass(frozen=True)
class Blinded:
    """The camera gives no frames that could be judged, until something has `Moved`."""

    at_s: float


@dataclass(frozen=True)
class Doubted:
    """From now on, only the table may end this carry."""

    doubt: Doubt


Observation = Moved | Judged | Glimpsed | Unchanged | Blinded | Doubted


@dataclass(frozen=True)
class Carry:
    request: DeliveryRequest
    notes: Notes
    countdown_s: int
    # Whether the box has been seen clearly in this delivery, since the camera joined it.
    has_seen_box: bool = False
    joined_late: bool = False
    # Of the scene that is before the camera now, and of the last one that was clear.
    verdict: "Verdict | None" = None
    last_clear: "Verdict | None" = None
    picture: bytes | None = None
    suspicions: tuple[mishaps.Suspicion, ...] = ()
    # The spell for which the box has been out of sight, and the sum of those before it in this gap.
    unseen_since_s: float | None = None
    unseen_s: float = 0.0
    pays_at_s: float | None = None
    has_looked_again: bool = False
    # The countdown is over and confirmed: pay now.
    is_due: bool = False

    @property
    def has_failed(self) -> bool:
        return self.request.stage == "in_carry" and self.notes.doubt in ("toppled", "gone")

    @property
    def looks_complete(self) -> bool:
        return self.request.stage == "in_carry" and self.verdict is not None and self.verdict.all_placed

    @property
    def hindrance(self) -> Hindrance | None:
        carried = set(self.request.carried)
        judged = self.last_clear.pieces if self.last_clear else {}
        if self.notes.doubt:
            return self.notes.doubt
        if not carried or not carried.union(self.request.delivered) <= set(judged):
            return "untaught"
        if self.request.repeats_a_piece:
            return "alike"
        if self.last_clear and self.last_clear.carpet and not self.notes.carpet_is_straight:
            return "carpet"
        if not carried <= self.notes.away:
            return "no_carry"
        return "no_landing" if self.request.strict_carpet and not self.landing_seen else None

    @property
    def is_payable(self) -> bool:
        return self.looks_complete and self.hindrance is None

    @property
    def proposal(self) -> bool | None:
        """The verdict that one press of OK would give. Never success where there is reason against it."""
        if self.has_failed:
            return False
        return True if self.looks_complete and self.hindrance in ("no_carry", "stack", "unwatched") else None

    @property
    def landing_seen(self) -> bool | None:
        if self.last_clear is None or self.last_clear.carpet is None:
            return None
        return set(self.request.carried) <= self.notes.landed

    def is_still_outside(self, verdict: "Verdict") -> bool:
        """Whether what it shows of the load is only the stack, in the doorway."""
        return not self.notes.arrived and mishaps.is_stack_in_doorway(verdict, self.request)

    def seconds_left(self, now_s: float) -> int | None:
        return None if self.pays_at_s is None else max(1, math.ceil(self.pays_at_s - now_s))

    def wants_second_look(self, now_s: float) -> bool:
        return self.pays_at_s is not None and now_s >= self.pays_at_s and not self.has_looked_again

    def picture_for(self, ok: bool) -> bytes | None:
        if not ok and self.notes.evidence:
            return self.notes.evidence
        # The empty room from before the carry would show nothing of it.
        return self.picture if self.verdict or self.notes.arrived else None


def step(carry: Carry, observation: Observation) -> Carry:
    match observation:
        case Moved(at_s):
            carry = replace(_after_gap(carry, at_s), verdict=None)
        case Blinded(at_s):
            carry = replace(_unseen_from(carry, at_s), verdict=None, joined_late=not carry.has_seen_box)
        case Judged():
            carry = _judged(carry, observation)
        case Glimpsed():
            carry = _glimpsed(carry, observation)
        case Unchanged(at_s) if carry.pays_at_s is None:
            carry = replace(carry, pays_at_s=at_s + carry.countdown_s)
        case Unchanged():
            carry = replace(carry, is_due=carry.has_looked_again)
        case Doubted(doubt):
            carry = _doubting(carry, doubt)
    return carry if carry.is_payable else replace(carry, pays_at_s=None, has_looked_again=False, is_due=False)


def _judged(carry: Carry, seen: Judged) -> Carry:
    is_second_look = carry.pays_at_s is not None and seen.at_s >= carry.pays_at_s
    carry = _timing_gaps(replace(carry, has_looked_again=is_second_look), seen)
    if seen.verdict.view != "clear":
        return replace(carry, verdict=seen.verdict)
    carry = _noting_neighbours(carry, seen.verdict)
    verdict = neighbours.with_unmoved_placed(seen.verdict, carry.notes.neighbours)
    noted = _taking_notes(replace(carry, verdict=verdict, last_clear=verdict, picture=seen.picture), verdict)
    return replace(noted, has_seen_box=True, joined_late=False)


def _noting_neighbours(carry: Carry, verdict: "Verdict") -> Carry:
    load = [piece.state for name, piece in verdict.pieces.items() if name in carry.request.carried]
    has_begun = carry.notes.arrived or any(state != "absent" for state in load)
    if carry.request.stage == "in_carry" and has_begun:
        return carry
    return _noting(carry, neighbours=neighbours.poses_on_spots(verdict, carry.request.delivered))


def _glimpsed(carry: Carry, seen: Glimpsed) -> Carry:
    suspicions = mishaps.suspicions_after(carry.suspicions, seen.verdict, _excused_in(carry, seen.verdict))
    carry = replace(_timing_gaps(carry, seen), suspicions=suspicions)
    lying = () if carry.notes.doubt else tuple(each.piece for each in suspicions if each.is_fall)
    # With sticks in the picture the referee is less sure, so it does not propose a failure.
    return _noting(carry, doubt="glimpsed", culprits=lying, evidence=seen.picture) if lying else carry


def _timing_gaps(carry: Carry, seen: Judged | Glimpsed) -> Carry:
    """Hands and sticks over the box are normal, so a blocked view is no gap."""
    if seen.verdict.view == "lost":
        return _unseen_from(carry, seen.at_s)
    return replace(_after_gap(carry, seen.at_s), unseen_s=0.0)


def _unseen_from(carry: Carry, at_s: float) -> Carry:
    return replace(carry, unseen_since_s=at_s) if carry.unseen_since_s is None else carry


def _after_gap(carry: Carry, at_s: float) -> Carry:
    if carry.unseen_since_s is None:
        return carry
    carry = replace(carry, unseen_since_s=None, unseen_s=carry.unseen_s + at_s - carry.unseen_since_s)
    if carry.unseen_s <= LONGEST_GAP_S:
        return carry
    return _doubting(carry, "unwatched") if carry.has_seen_box else replace(carry, joined_late=True)


def _doubting(carry: Carry, doubt: Doubt) -> Carry:
    """The first doubt stays. Before the carry there is nothing to doubt."""
    return _noting(carry, doubt=carry.notes.doubt or doubt) if carry.request.stage == "in_carry" else carry


def _noting(carry: Carry, **changes: object) -> Carry:
    return replace(carry, notes=carry.notes.model_copy(update=changes))


def _taking_notes(carry: Carry, verdict: "Verdict") -> Carry:
    carried = {name: piece.state for name, piece in verdict.pieces.items() if name in carry.request.carried}
    if carry.is_still_outside(verdict):
        carried = dict.fromkeys(carried, "absent")
    away = frozenset(name for name, state in carried.items() if state in _OFF_SPOT)
    if verdict.carpet and verdict.carpet.state != "unsure":
        carry = _noting(carry, carpet_is_straight=verdict.carpet.state == "ok")
    if carry.request.stage == "before_carry":
        return _noting(carry, away=away)
    carry = _noting_mishaps(carry, verdict)
    if carry.joined_late and any(state != "absent" for state in carried.values()):
        carry = _doubting(carry, "unwatched")
    away |= carry.notes.away
    inside = frozenset(name for name in away if carried.get(name) in _UPRIGHT)
    return _noting(
        carry,
        away=away,
        arrived=max(inside, carry.notes.arrived, key=len),
        landed=carry.notes.landed | {name for name, state in carried.items() if state == "on_carpet"},
    )


def _excused_in(carry: Carry, verdict: "Verdict") -> tuple[str, ...]:
    return carry.request.carried if carry.is_still_outside(verdict) else ()


def _noting_mishaps(carry: Carry, verdict: "Verdict") -> Carry:
    excused = _excused_in(carry, verdict)
    toppled = tuple(
        name for name, piece in verdict.pieces.items() if piece.state == "toppled" and name not in excused
    )
    gone = mishaps.gone_from(verdict, carry.request, carry.notes.arrived)
    if toppled and not gone and mishaps.may_be_stack_on_carpet(verdict, toppled, carry.request.carried):
        # It may as well be a fall, so it is neither proposed as one nor ever paid unasked.
        return _doubting(carry, "stack")
    if (toppled or gone) and not carry.has_failed:
        doubt = "toppled" if toppled else "gone"
        return _noting(carry, doubt=doubt, culprits=toppled or gone, evidence=carry.picture)
    return carry
