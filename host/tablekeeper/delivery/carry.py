"""Watching one delivery: verdicts and times go in, and what is to be done comes out. No device, no I/O."""

import math
from typing import TYPE_CHECKING, Literal

from tablekeeper.delivery.carry_notes import Doubt, Notes
from tablekeeper.games.camera import DeliveryRequest

if TYPE_CHECKING:
    from tablekeeper.vision import Outline, Verdict

# Why a delivery that looks complete is left to the table.
Hindrance = Doubt | Literal["untaught", "no_carry", "no_landing"]
_OFF_SPOT = ("absent", "on_carpet", "misplaced", "toppled")
_UPRIGHT = ("on_carpet", "misplaced", "open", "placed")


class Carry:
    def __init__(self, wish: DeliveryRequest, notes: Notes, countdown_s: int) -> None:
        self.wish, self.notes, self._countdown_s = wish, notes, countdown_s
        # Of the scene that is before the camera now, and of the last one that was clear.
        self.verdict: Verdict | None = None
        self.last_clear: Verdict | None = None
        self._picture: bytes | None = None
        self._pays_at_s: float | None = None
        self._looked_again = False

    # What happens

    def disturbed(self) -> None:
        """Something has moved, or the camera sees nothing."""
        self.verdict, self._pays_at_s, self._looked_again = None, None, False

    def judged(self, verdict: "Verdict", picture: bytes, now_s: float) -> None:
        """The verdict on a still scene, by the names in the wish. It lacks untaught pieces."""
        self._looked_again = self.wants_second_look(now_s)
        self.verdict = verdict
        if verdict.view == "clear":
            self.last_clear, self._picture = verdict, picture
            self._take_notes(verdict)
        if not self.is_payable:
            self._pays_at_s, self._looked_again = None, False

    def stays_still(self, now_s: float) -> bool:
        """A newer frame shows the judged scene unchanged. Returns whether to pay now."""
        if self.is_payable and self._pays_at_s is None:
            self._pays_at_s = now_s + self._countdown_s
        return self.is_payable and self._looked_again

    def leave_to_table(self, doubt: Doubt) -> None:
        self._note(doubt=self.notes.doubt or doubt)
        self._pays_at_s, self._looked_again = None, False

    # How things stand

    @property
    def has_failed(self) -> bool:
        return self.wish.stage == "in_carry" and self.notes.doubt in ("toppled", "gone")

    @property
    def looks_complete(self) -> bool:
        verdict = self.verdict
        return self.wish.stage == "in_carry" and verdict is not None and verdict.all_placed

    @property
    def hindrance(self) -> Hindrance | None:
        carried, judged = set(self.wish.carried), self.last_clear.pieces if self.last_clear else {}
        if self.notes.doubt:
            return self.notes.doubt
        if not carried or not carried.union(self.wish.delivered) <= set(judged):
            return "untaught"
        if not carried <= self.notes.away:
            return "no_carry"
        return "no_landing" if self.wish.strict_carpet and not self.landing_seen else None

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
        return set(self.wish.carried) <= self.notes.landed

    def seconds_left(self, now_s: float) -> int | None:
        return None if self._pays_at_s is None else max(1, math.ceil(self._pays_at_s - now_s))

    def wants_second_look(self, now_s: float) -> bool:
        """It pays only if a fresh frame at the end of the countdown is judged the same way."""
        pays_at_s = self._pays_at_s
        return pays_at_s is not None and now_s >= pays_at_s

    @property
    def has_looked_again(self) -> bool:
        return self._looked_again

    def picture_for(self, ok: bool) -> bytes | None:
        if not ok and self.notes.evidence:
            return self.notes.evidence
        # The empty room from before the carry would show nothing of it.
        return self._picture if self.verdict or self.notes.arrived else None

    def _note(self, **changes: object) -> None:
        self.notes = self.notes.model_copy(update=changes)

    def _take_notes(self, verdict: "Verdict") -> None:
        states = {name: piece.state for name, piece in verdict.pieces.items()}
        carried = {name: states[name] for name in self.wish.carried if name in states}
        away = frozenset(name for name, state in carried.items() if state in _OFF_SPOT)
        if self.wish.stage == "before_carry":
            self._note(away=away)
            return
        toppled = tuple(name for name, state in states.items() if state == "toppled")
        due = self.notes.arrived.union(self.wish.delivered)
        gone = tuple(name for name, state in states.items() if state == "absent" and name in due)
        if toppled and not gone and _may_be_stack(verdict, toppled, self.wish.carried):
            # It may as well be a fall, so it is neither proposed as one nor ever paid unasked.
            self.leave_to_table("stack")
        elif (toppled or gone) and not self.has_failed:
            self._note(
                doubt="toppled" if toppled else "gone", culprits=toppled or gone, evidence=self._picture
            )
        away |= self.notes.away
        self._note(
            away=away,
            arrived=self.notes.arrived | {name for name in away if carried.get(name) in _UPRIGHT},
            landed=self.notes.landed | {name for name, state in carried.items() if state == "on_carpet"},
        )


def _may_be_stack(verdict: "Verdict", toppled: tuple[str, ...], carried: tuple[str, ...]) -> bool:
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


def _overlap(one: "Outline", other: "Outline") -> bool:
    """Of the rectangles round them."""
    return bool(one and other) and all(
        min(point[axis] for point in first) < max(point[axis] for point in second)
        for axis in (0, 1)
        for first, second in ((one, other), (other, one))
    )
