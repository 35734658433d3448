"""An ISO 14443-3A tag, bit by bit. It shares no code with the driver, so that each checks the other."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

NTAG213_VERSION = bytes.fromhex("0004040201000f03")
NTAG215_VERSION = bytes.fromhex("0004040201001103")


class Bits(NamedTuple):
    """A frame on the air. Its first bit is the lowest of `value`."""

    value: int
    length: int

    @classmethod
    def of(cls, data: bytes) -> "Bits":
        return cls(int.from_bytes(data, "little"), 8 * len(data))

    def to_bytes(self) -> bytes:
        return self.value.to_bytes((self.length + 7) // 8, "little")


@lru_cache(maxsize=1024)
def with_crc(data: bytes, preset: int = 0x6363) -> bytes:
    crc = preset
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8408 if crc & 1 else 0)
    return data + crc.to_bytes(2, "little")


class State(Enum):
    IDLE = auto()
    READY = auto()
    ACTIVE = auto()
    HALT = auto()


REQA = Bits(0x26, 7)
WUPA = Bits(0x52, 7)
HLTA = Bits.of(with_crc(b"\x50\x00"))
GET_VERSION = Bits.of(with_crc(b"\x60"))


@dataclass(eq=False)
class BenchTag:
    """`answer_rate` is the chance that it wakes when the field comes on: 0 is a dead sticker.
    `strength_db` is how far its signal is above what the reader needs, on the pad at 33 dB of gain."""

    uid: bytes
    answer_rate: float = 1.0
    strength_db: float = 30.0
    height_mm: float = 0.0
    version: bytes | None = NTAG213_VERSION
    sak: int = 0x00
    changes_uid: bool = False
    arrives_s: float = -math.inf
    leaves_s: float = math.inf
    _state: State = field(default=State.IDLE, init=False)
    _rests_in: State = field(default=State.IDLE, init=False)
    _level: int = field(default=0, init=False)

    def lose_power(self) -> None:
        self._state = self._rests_in = State.IDLE

    def hear(self, frame: Bits | None) -> Bits | None:
        """The tag's answer, if any. None is heard for a frame that arrived damaged."""
        if self._state in (State.IDLE, State.HALT):
            return self._wake(frame)
        state = self._state
        # Any unexpected frame leaves the tag here.
        self._state = self._rests_in
        if frame is None:
            return None
        return self._when_ready(frame) if state is State.READY else self._when_active(frame)

    def _wake(self, frame: Bits | None) -> Bits | None:
        if frame != WUPA and (frame != REQA or self._state is State.HALT):
            return None
        self._rests_in = self._state
        self._state = State.READY
        self._level = 0
        return Bits((len(self.uid) // 3 - 1) << 6 | 0x04, 16)

    def _when_ready(self, frame: Bits) -> Bits | None:
        if frame.length < 16 or frame.value & 0xFF != 0x93 + 2 * self._level:
            return None
        code, announced = frame.to_bytes()[:2]
        part = self._part()
        if announced == 0x70:
            return self._be_selected() if frame == Bits.of(with_crc(bytes([code, 0x70]) + part)) else None
        known_bits = frame.length - 16
        if announced != (frame.length // 8) << 4 | frame.length % 8 or known_bits >= 40:
            return None
        self._state = State.READY
        own = Bits.of(part).value
        matches = frame.value >> 16 == own & (1 << known_bits) - 1
        return Bits(own >> known_bits, 40 - known_bits) if matches else None

    def _be_selected(self) -> Bits:
        if self._on_last_level():
            self._state = State.ACTIVE
            return Bits.of(with_crc(bytes([self.sak])))
        self._state = State.READY
        self._level = self._level + 1
        return Bits.of(with_crc(bytes([self.sak | 0x04])))

    def _when_active(self, frame: Bits) -> Bits | None:
        if frame == HLTA:
            self._state = State.HALT
        elif frame == GET_VERSION and self.version:
            self._state = State.ACTIVE
            return Bits.of(with_crc(self.version))
        return None

    def _on_last_level(self) -> bool:
        return 3 * self._level + 4 == len(self.uid)

    def _part(self) -> bytes:
        rest = self.uid[3 * self._level :]
        part = rest if self._on_last_level() else b"\x88" + rest[:3]
        return part + bytes([part[0] ^ part[1] ^ part[2] ^ part[3]])
