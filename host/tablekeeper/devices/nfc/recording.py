"""Records a reader's traffic for a bug report, and replays it under the real driver.

The drivers count looks and polls rather than time, so the same answers always draw the same requests.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError, InputError
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.driver import Bus
from tablekeeper.devices.nfc.interface import Reader, ResettableLink
from tablekeeper.devices.nfc.rc522 import Rc522Driver
from tablekeeper.devices.nfc.readers import BENCH, Address, parse_address
from tablekeeper.devices.nfc.settings import GainDb, ReaderSettings
from tablekeeper.devices.nfc.spi import Registers, SpiRegisters, read_burst, write_burst

Operation = Literal["transfer", "write", "read", "reset"]
_FAILED = "failed"


class Recording(BaseModel):
    """Each item of `traffic` is an operation, the hex sent, and the hex received (None for nothing).
    `polls` and `error` are what the driver made of it."""

    format: Literal[1] = 1
    bus: Bus
    reader: str
    simulated: bool = False
    gain_db: GainDb = 33
    traffic: list[tuple[Operation, str, str | None]] = []
    polls: list[list[str]] = []
    error: str | None = None


class ReplayDiverged(Exception):
    """The driver asked for something other than what was recorded."""


def record_traffic(
    settings: ReaderSettings, clock: Clock, polls: int = 100, simulated: Registers | None = None
) -> dict[str, Any]:
    """Polls the reader of `settings`, or the simulated chip given. A fault is recorded, not raised."""
    address = Address(Rc522Driver(), "") if simulated else parse_address(settings.device)
    driver = address.driver
    name = BENCH if simulated else str(address)
    recording = Recording(bus=driver.bus, reader=name, simulated=bool(simulated), gain_db=settings.gain_db)

    def open_reader() -> Reader:
        connected = simulated or driver.connect(address.port, settings)
        link = _RECORDERS[driver.bus](connected, recording)
        return driver.start(link, name, settings, clock, recording.simulated)

    try:
        with closing(open_reader()) as reader:
            for _ in range(polls):
                recording.polls.append(list(reader.poll().uids))
    except DeviceError as error:
        recording.error = str(error)
    return recording.model_dump(mode="json")


def replay_reader(recorded: Mapping[str, Any], clock: Clock) -> Reader:
    """The real driver, opened on the recorded traffic."""
    try:
        recording = Recording.model_validate(recorded)
    except ValidationError as error:
        raise InputError(explain(error)) from error
    player = _Player(iter(recording.traffic))
    driver = Rc522Driver() if recording.simulated else parse_address(recording.reader).driver
    link: Any = SpiRegisters(player) if driver.bus == "spi" else player
    return driver.start(
        link, recording.reader, ReaderSettings(gain_db=recording.gain_db), clock, simulated=True
    )


def _note(
    recording: Recording, operation: Operation, sent: bytes, act: Callable[[], bytes | None]
) -> bytes | None:
    try:
        received = act()
    except DeviceError:
        recording.traffic.append((operation, sent.hex(), _FAILED))
        raise
    recording.traffic.append((operation, sent.hex(), None if received is None else received.hex()))
    return received


class _RecordedRegisters:
    def __init__(self, registers: Registers, recording: Recording) -> None:
        self._registers = registers
        self._recording = recording

    def read(self, registers: Sequence[int]) -> bytes:
        sent = bytes(read_burst(registers))
        return _note(self._recording, "transfer", sent, lambda: self._registers.read(registers)) or b""

    def write(self, register: int, *values: int) -> None:
        sent = bytes(write_burst(register, values))
        _note(self._recording, "transfer", sent, lambda: self._registers.write(register, *values))

    def close(self) -> None:
        self._registers.close()


class _RecordedLink:
    def __init__(self, link: ResettableLink, recording: Recording) -> None:
        self._link = link
        self._recording = recording

    def write(self, message: bytes) -> None:
        _note(self._recording, "write", message, lambda: self._link.write(message))

    def read(self, timeout_ms: int) -> bytes | None:
        return _note(self._recording, "read", b"", lambda: self._link.read(timeout_ms))

    def reset(self) -> None:
        _note(self._recording, "reset", b"", self._link.reset)

    def close(self) -> None:
        self._link.close()


_RECORDERS: dict[Bus, Callable[[Any, Recording], object]] = {
    "spi": _RecordedRegisters,
    "usb": _RecordedLink,
    "serial": _RecordedLink,
    "pcsc": _RecordedLink,
}


class _Player:
    """Stands in for the SPI port or any other link."""

    def __init__(self, traffic: Iterator[tuple[Operation, str, str | None]]) -> None:
        self._traffic = enumerate(traffic, 1)

    def xfer2(self, values: list[int], /) -> bytes:
        return (self._play("transfer", bytes(values)) or b"").rjust(len(values), b"\x00")

    def write(self, message: bytes) -> None:
        self._play("write", message)

    def read(self, timeout_ms: int) -> bytes | None:
        return self._play("read", b"")

    def reset(self) -> None:
        self._play("reset", b"")

    def close(self) -> None:
        """There is nothing to release."""

    def _play(self, operation: Operation, sent: bytes) -> bytes | None:
        number, (recorded_operation, recorded_sent, received) = next(
            self._traffic, (0, (operation, sent.hex(), _FAILED))
        )
        if (recorded_operation, recorded_sent) != (operation, sent.hex()):
            raise ReplayDiverged(
                f"item {number}: {operation} {sent.hex()}, but recorded {recorded_operation} {recorded_sent}"
            )
        if received == _FAILED:
            raise DeviceError(Text("The recording ends here, or the reader failed at this point."))
        return None if received is None else bytes.fromhex(received)
