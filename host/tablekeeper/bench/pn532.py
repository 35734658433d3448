"""A PN532 on its serial line, byte by byte. It shares no code with the driver, so that each checks the other.

`open_reader` gives the driver a line on its own thread and clock. `pn532_terminal` puts the same chip behind
a pseudo-terminal, for pyserial and for other programs.
"""

import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from tablekeeper.bench.field import Field
from tablekeeper.bench.pn532_radio import Pn532Radio
from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Reader, ReaderError
from tablekeeper.devices.nfc.pn532 import Pn532Reader
from tablekeeper.devices.nfc.readers import BENCH

_ACK = b"\x00\x00\xff\x00\xff\x00"
_SYNTAX_ERROR = b"\x7f"
_FIRMWARE = b"\x32\x01\x06\x07"
_BYTE_S = 10 / 115200
# What comes while its oscillator starts is lost.
_BYTES_TO_WAKE = 10


@dataclass
class LineFaults:
    """The rates are for each frame. A frame is lost in either direction; only the chip's are damaged."""

    lost_rate: float = 0.0
    damaged_rate: float = 0.0
    noise_bytes: int = 0
    split_bytes: int | None = None
    silent: bool = False


class BenchPn532:
    """It starts plugged in and asleep. `commands` counts those that it has run."""

    def __init__(self, field: Field, clock: Clock, seed: int = 0) -> None:
        self.faults = LineFaults()
        self.plugged_in = True
        self.commands = 0
        self.clock = clock
        self._field = field
        self._random = random.Random(seed)
        self.dip_power()

    def dip_power(self, stays_awake: bool = False) -> None:
        """It forgets its settings. Some boards are strapped to start awake."""
        self.asleep = not stays_awake
        self._in_normal_mode = stays_awake
        self._radio = Pn532Radio(self._field, self.clock)
        self._registers: dict[bytes, int] = {}
        self._held = b""
        self._last_answer = b""

    def plug(self, plugged_in: bool) -> None:
        if plugged_in != self.plugged_in:
            self.plugged_in = plugged_in
            self.dip_power()

    def open_reader(self, name: str = BENCH) -> Reader:
        """The real driver, on a line that needs no thread and no pseudo-terminal."""
        return Pn532Reader(_DirectLine(self), self.clock, name, simulated=True)

    def hear(self, received: bytes) -> Iterator[bytes]:
        """What it sends back, piece by piece, and each piece in its time."""
        if self.faults.silent:
            return
        self._held += received
        if self.asleep:
            self._wake()
        while not self.asleep and (frame := self._next_frame()) is not None:
            if self._random.random() >= self.faults.lost_rate:
                yield from self._obey(frame)

    def _wake(self) -> None:
        start = self._held.find(b"\x55")
        self._held = self._held[start:] if start >= 0 else b""
        if len(self._held) >= _BYTES_TO_WAKE:
            self._held = self._held[_BYTES_TO_WAKE:]
            self.asleep = False

    def _next_frame(self) -> bytes | None:
        """From its length on. One with a wrong checksum is dropped unanswered."""
        while (start := self._held.find(b"\x00\xff")) >= 0 and len(frame := self._held[start + 2 :]) >= 2:
            size = 2 if sum(frame[:2]) != 256 else frame[0] + 3
            if len(frame) < size:
                break
            self._held = frame[size:]
            if frame[:2] in (b"\x00\xff", b"\xff\x00") or (size > 2 and sum(frame[2:size]) % 256 == 0):
                return frame[:size]
        return None

    def _obey(self, frame: bytes) -> Iterator[bytes]:
        if frame == b"\xff\x00":
            yield from self._send(self._last_answer)
        elif frame != b"\x00\xff":
            yield from self._run(frame[2:-1])

    def _run(self, command: bytes) -> Iterator[bytes]:
        if not self._in_normal_mode and command[:2] != b"\xd4\x14":
            self.asleep = True
            return
        self.commands += 1
        yield from self._send(_ACK)
        answer = self._answer(command[1], command[2:]) if command[0] == 0xD4 and len(command) > 1 else None
        if command[1:2] == b"\x4a" and self._radio.waits_for_a_tag:
            return
        data = _SYNTAX_ERROR if answer is None else bytes([0xD5, command[1] + 1]) + answer
        self._last_answer = bytes([0, 0, 255, len(data), 256 - len(data), *data, -sum(data) % 256, 0])
        self.clock.sleep(_BYTE_S * (len(command) + 7 + len(_ACK) + len(self._last_answer)))
        yield from self._send(self._last_answer)

    def _answer(self, code: int, arguments: bytes) -> bytes | None:
        match code, *arguments:
            case 0x00, 0x00, *_:
                return arguments
            case (0x02,):
                return _FIRMWARE
            case 0x06, *_:
                return bytes(self._registers.get(arguments[at : at + 2], 0) for at in _steps(arguments, 2))
            case 0x08, *_:
                self._registers |= {arguments[at : at + 2]: arguments[at + 2] for at in _steps(arguments, 3)}
                return b""
            case 0x12, _:
                return b""
            case 0x14, 0x01, *_:
                self._in_normal_mode = True
                return b""
            case 0x16, *_:
                self.asleep = True
                return b"\x00"
        return self._radio.answer(code, arguments)

    def _send(self, frame: bytes) -> Iterator[bytes]:
        faults = self.faults
        if not frame or self._random.random() < faults.lost_rate:
            return
        sent = bytearray(frame)
        if self._random.random() < faults.damaged_rate:
            sent[self._random.randrange(1, len(sent) - 1)] ^= 1 << self._random.randrange(8)
        sent[:0] = self._random.randbytes(faults.noise_bytes)
        size = faults.split_bytes or len(sent)
        yield from (bytes(sent[at : at + size]) for at in range(0, len(sent), size))


def _steps(data: bytes, size: int) -> range:
    return range(0, len(data) - size + 1, size)


class _DirectLine:
    def __init__(self, chip: BenchPn532) -> None:
        self._chip = chip
        self._unread: deque[bytes] = deque()

    def write(self, message: bytes) -> None:
        if not self._chip.plugged_in:
            raise ReaderError(Text("The simulated reader is unplugged."), Text("Plug it in again."))
        self._unread.extend(self._chip.hear(message))

    def read(self, timeout_ms: int) -> bytes | None:
        if self._unread:
            return self._unread.popleft()
        self._chip.clock.sleep(timeout_ms / 1000)
        return None

    def close(self) -> None:
        """There is nothing to release."""
