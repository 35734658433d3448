"""A seat's mat: the real PN532 driver above a simulated chip."""

from tablekeeper.bench.field import AirFaults, Field
from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.bench.tag import BenchTag
from tablekeeper.core.clock import Clock
from tablekeeper.devices.nfc.uid import uid_bytes


class BenchMat:
    def __init__(self, clock: Clock, seed: int = 0, air: AirFaults | None = None) -> None:
        self.clock = clock
        self.field = Field(clock, seed, air)
        self.chip = BenchPn532(self.field, clock, seed)

    def lay(self, uid: str, from_s: float, until_s: float, answer_rate: float = 1.0) -> None:
        """A tag that comes and goes by itself, on the mat's clock."""
        self.field.add(BenchTag(uid_bytes(uid), answer_rate, arrives_s=from_s, leaves_s=until_s))

    def clear(self) -> None:
        for tag in self.field.in_range():
            self.field.remove(tag)
