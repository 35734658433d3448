"""A reader pad to lay tags on: the real RC522 driver above a simulated chip."""

import random
import threading
from typing import Any

from tablekeeper.bench.field import AirFaults, Field
from tablekeeper.bench.rc522 import BenchRc522
from tablekeeper.bench.tag import BenchTag
from tablekeeper.core.clock import Clock
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.rc522 import Rc522Reader
from tablekeeper.devices.nfc.readers import BENCH
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.spi import SpiRegisters
from tablekeeper.devices.nfc.uid import format_uid, uid_bytes


class BenchPad:
    """Any thread may place and lift tags while another polls. Faults are in `air` and `chip.faults`."""

    def __init__(
        self,
        clock: Clock,
        seed: int = 0,
        air: AirFaults | None = None,
        settings: ReaderSettings | None = None,
    ) -> None:
        self.clock = clock
        self.field = Field(clock, seed, air)
        self.air = self.field.faults
        self.chip = BenchRc522(self.field, clock)
        self.settings = settings or ReaderSettings()
        self._lock = threading.Lock()

    def place(self, uid: str, **traits: Any) -> BenchTag:
        """Lays a tag down, unless it lies there already. `traits` are those of BenchTag."""
        with self._lock:
            if lying := self._lying(uid):
                return lying[0]
            tag = BenchTag(uid_bytes(uid), arrives_s=self.clock.now_s(), **traits)
            self.field.add(tag)
            return tag

    def lift(self, uid: str) -> None:
        with self._lock:
            for tag in self._lying(uid):
                self.field.remove(tag)

    def slide(self, uid: str, duration_s: float, after_s: float = 0.0, **traits: Any) -> None:
        """A tag that comes and goes by itself, on the pad's clock."""
        arrives_s = self.clock.now_s() + after_s
        self.field.add(
            BenchTag(uid_bytes(uid), arrives_s=arrives_s, leaves_s=arrives_s + duration_s, **traits)
        )

    def present(self) -> tuple[str, ...]:
        return tuple(format_uid(tag.uid) for tag in self.field.in_range())

    def open_registers(self) -> SpiRegisters:
        self.chip.max_speed_hz = self.settings.spi_hz
        return SpiRegisters(self.chip)

    def open_reader(self) -> Reader:
        return Rc522Reader(self.open_registers(), self.clock, BENCH, self.settings.gain_db, simulated=True)

    def _lying(self, uid: str) -> list[BenchTag]:
        return [tag for tag in self.field.in_range() if tag.uid == uid_bytes(uid)]


def roll_of_uids(count: int, seed: int = 0) -> list[str]:
    """Like stickers from one roll, they differ in only two bytes."""
    draw = random.Random(seed)
    tail = bytes([0x12]) + draw.randbytes(3)
    return [format_uid(b"\x04" + serial.to_bytes(2) + tail) for serial in draw.sample(range(1 << 16), count)]
