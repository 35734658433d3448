"""Simulated seats for the jig: a PN532 under each mat, and a person who moves the cards and presses start."""

from collections.abc import Mapping

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import Field
from tablekeeper.bench.pad import roll_of_uids
from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.bench.tag import BenchTag
from tablekeeper.devices.nfc.uid import uid_bytes
from tablekeeper.jig.operator import Request
from tablekeeper.jig.results import Outcome

# The second and third mats are too close.
DEMONSTRATION_LEAKS = {(1, 2): 0.1, (2, 1): 0.05}


class BenchSeats:
    """`leaks[a, b]` is the share of reader b's polls that find the card on mat a."""

    def __init__(self, seats: int, leaks: Mapping[tuple[int, int], float]) -> None:
        # A clock each, as the readers poll at once.
        clocks = [BenchClock() for _ in range(seats)]
        self._fields = [Field(clock, seed) for seed, clock in enumerate(clocks)]
        self.chips = [BenchPn532(field, clock) for field, clock in zip(self._fields, clocks, strict=True)]
        self._reach = {(seat, seat): 1.0 for seat in range(seats)} | dict(leaks)
        self._uids = [uid_bytes(uid) for uid in roll_of_uids(seats)]
        self.shown: Outcome | None = None

    def ask(self, request: Request) -> None:
        for field in self._fields:
            for tag in field.in_range():
                field.remove(tag)
        for (mat, reader), answer_rate in self._reach.items():
            if request.kind == "every_seat":
                self._fields[reader].add(BenchTag(self._uids[mat], answer_rate))
            elif mat == request.number:
                self._fields[reader].add(BenchTag(self._uids[0], answer_rate))

    def pressed_start(self) -> bool:
        return True

    def show(self, outcome: Outcome | None) -> None:
        self.shown = outcome
