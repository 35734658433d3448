"""A simulated person at the jig: lays tags on the bench's pad, and presses the button on mock pins."""

import random
from collections.abc import Sequence
from dataclasses import replace

from gpiozero.pins.mock import MockFactory

from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.bench.tag import BenchTag
from tablekeeper.devices.nfc.uid import uid_bytes
from tablekeeper.jig.controls import JigControls
from tablekeeper.jig.operator import Request
from tablekeeper.jig.results import Outcome
from tablekeeper.jig.settings import JigSettings

REFERENCE_UID = "04:BE:AC:12:00:00:80"
_SWAP_S = 0.6


class BenchOperator:
    def __init__(self, pad: BenchPad, deck: Sequence[BenchTag], reference: BenchTag | None = None) -> None:
        self._pad = pad
        self._deck = deck
        self._reference = reference or BenchTag(uid_bytes(REFERENCE_UID))
        self._settings = JigSettings()
        self.pins = MockFactory()
        self._controls = JigControls(self._settings, self.pins)
        self._laid: list[BenchTag] = []
        self._press_at_s: float | None = None

    def ask(self, request: Request) -> None:
        self._controls.ask(request)
        tags = self._tags_for(request)
        for tag in self._laid:
            self._pad.field.remove(tag)
        ready_s = self._pad.clock.now_s() + _SWAP_S
        self._laid = [replace(tag, arrives_s=ready_s) for tag in tags]
        for tag in self._laid:
            self._pad.field.add(tag)
        self._press_at_s = ready_s

    def pressed_start(self) -> bool:
        if self._press_at_s is not None and self._pad.clock.now_s() >= self._press_at_s:
            self._press_at_s = None
            button = self.pins.pin(self._settings.start_gpio)
            button.drive_low()
            button.drive_high()
        return self._controls.pressed_start()

    def show(self, outcome: Outcome | None) -> None:
        self._controls.show(outcome)

    def close(self) -> None:
        self._controls.close()
        self.pins.close()

    def _tags_for(self, request: Request) -> Sequence[BenchTag]:
        match request.kind:
            case "reference":
                return [self._reference]
            case "tag":
                return self._deck[request.number - 1 : request.number]
            case "height":
                return [replace(tag, height_mm=request.number) for tag in self._laid]
            case "pile":
                return self._deck[: request.number]
            case _:
                return []


def good_deck(count: int, seed: int = 0) -> list[BenchTag]:
    draw = random.Random(seed)
    return [
        BenchTag(uid_bytes(uid), answer_rate=draw.uniform(0.96, 1.0), strength_db=draw.uniform(14, 22))
        for uid in roll_of_uids(count, seed)
    ]


def demonstration_deck(count: int) -> list[BenchTag]:
    """Good stickers, with a weak one among the first ten, and a dead and a duplicate one further down."""
    deck = good_deck(max(count, 81))
    deck[6] = replace(deck[6], answer_rate=0.5)
    deck[41] = replace(deck[41], answer_rate=0.0)
    deck[62] = replace(deck[62], uid=deck[7].uid)
    return deck
