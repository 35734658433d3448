"""Turns contacts opening and closing into presses. Edges and times in, names out; no I/O."""

from collections.abc import Iterable
from math import inf

DEBOUNCE_S = 0.02
UNDO_HOLD_S = 1.0
# An arrow waits this long for the other one, so that a shutdown changes no number on its way.
CHORD_WAIT_S = 0.15
REPEAT_AFTER_S = 0.6
REPEAT_EVERY_S = 0.25
SHUTDOWN_HOLD_S = 3.0
LONGEST_CHORD_TAP_S = 1.0

ARROWS = ("up", "down")


class Gestures:
    def __init__(self, closed_at_start: Iterable[str] = ()) -> None:
        # A contact that is closed from the start may be stuck: it counts only once it has opened.
        self._ignored = set(closed_at_start)
        self._down: set[str] = set()
        self._settling: dict[str, tuple[float, bool]] = {}
        # For a held button or the chord: when, and what it then reports.
        self._timers: dict[str, tuple[float, str]] = {}
        self._unreported: set[str] = set()

    def edge(self, button: str, closed: bool, at_s: float) -> list[str]:
        presses = self.advance(at_s)
        self._settling[button] = (at_s + DEBOUNCE_S, closed)
        return presses

    def next_due_s(self) -> float:
        return min((due_s for due_s, _ in [*self._settling.values(), *self._timers.values()]), default=inf)

    def advance(self, now_s: float) -> list[str]:
        presses = []
        while (due_s := self.next_due_s()) <= now_s:
            if settled := [button for button, (at_s, _) in self._settling.items() if at_s == due_s]:
                _, closed = self._settling.pop(settled[0])
                presses += self._press(settled[0], due_s) if closed else self._release(settled[0], due_s)
            else:
                presses.append(self._fire(min(self._timers, key=self._timers.__getitem__)))
        return presses

    def _press(self, button: str, at_s: float) -> list[str]:
        if button in self._down or button in self._ignored:
            return []
        self._down.add(button)
        if button in ARROWS and self._down.issuperset(ARROWS):
            for arrow in ARROWS:
                self._timers.pop(arrow, None)
                self._unreported.discard(arrow)
            self._timers["chord"] = (at_s + SHUTDOWN_HOLD_S, "shutdown")
        elif button in ARROWS:
            self._unreported.add(button)
            self._timers[button] = (at_s + CHORD_WAIT_S, button)
        elif button == "ok":
            self._unreported.add(button)
            self._timers[button] = (at_s + UNDO_HOLD_S, "undo")
        else:
            return [button]
        return []

    def _release(self, button: str, at_s: float) -> list[str]:
        self._ignored.discard(button)
        self._down.discard(button)
        self._timers.pop(button, None)
        if button in ARROWS and (chord := self._timers.pop("chord", None)):
            # Held for longer, it was a shutdown that was thought better of.
            held_s = at_s - (chord[0] - SHUTDOWN_HOLD_S)
            return ["more"] if held_s < LONGEST_CHORD_TAP_S else []
        tapped = button in self._unreported
        self._unreported.discard(button)
        return [button] if tapped else []

    def _fire(self, key: str) -> str:
        due_s, press = self._timers.pop(key)
        if key in ARROWS:
            wait_s = REPEAT_AFTER_S - CHORD_WAIT_S if key in self._unreported else REPEAT_EVERY_S
            self._timers[key] = (due_s + wait_s, press)
        self._unreported.discard(key)
        return press
