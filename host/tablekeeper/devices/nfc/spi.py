"""The MFRC522's registers over SPI."""

from collections.abc import Sequence
from typing import Protocol

from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import ReaderError


class SpiPort(Protocol):
    """The part of `spidev.SpiDev` that an open port needs."""

    def xfer2(self, values: list[int], /) -> Sequence[int]: ...


class Registers(Protocol):
    def read(self, registers: Sequence[int]) -> bytes: ...

    def write(self, register: int, *values: int) -> None: ...

    def close(self) -> None: ...


def read_burst(registers: Sequence[int]) -> list[int]:
    """Each byte sent names the next register, so the answers come one byte late."""
    return [0x80 | register << 1 for register in registers] + [0]


def write_burst(register: int, values: Sequence[int]) -> list[int]:
    return [register << 1, *values]


class SpiRegisters:
    """Each call is one burst, and so one system call."""

    def __init__(self, port: SpiPort) -> None:
        self._port = port

    def read(self, registers: Sequence[int]) -> bytes:
        return bytes(self._transfer(read_burst(registers))[1:])

    def write(self, register: int, *values: int) -> None:
        self._transfer(write_burst(register, values))

    def close(self) -> None:
        close_port(self._port)

    def _transfer(self, values: list[int]) -> Sequence[int]:
        try:
            return self._port.xfer2(values)
        except OSError as error:
            raise transfer_failed(error) from error


def open_spidev(bus: int, device: int, speed_hz: int) -> SpiPort:
    try:
        import spidev
    except ImportError as error:
        raise ReaderError(
            Text("The RC522 needs the spidev module, which is not installed."),
            Text("On a Raspberry Pi, run: sudo apt install python3-spidev"),
        ) from error
    port = spidev.SpiDev()
    try:
        port.open(bus, device)
        # A Pi starts at 125 MHz after each open, and the chip takes 10 at most.
        port.max_speed_hz = speed_hz
        port.mode = 0
    except OSError as error:
        close_port(port)
        raise cannot_open(bus, device, error) from error
    opened: SpiPort = port
    return opened


def close_port(port: SpiPort) -> None:
    if close := getattr(port, "close", None):
        close()


def cannot_open(bus: int, device: int, error: OSError) -> ReaderError:
    path = f"/dev/spidev{bus}.{device}"
    cause = Text("Cannot open {path}: {reason}.", path=path, reason=error.strerror or str(error))
    if isinstance(error, PermissionError):
        return ReaderError(cause, Text("Run sudo usermod -aG spi $USER, then log in again."))
    return ReaderError(cause, Text("Turn SPI on with sudo raspi-config nonint do_spi 0, then reboot."))


def transfer_failed(error: OSError) -> ReaderError:
    return ReaderError(
        Text("An SPI transfer failed: {reason}.", reason=error.strerror or str(error)),
        Text("Check that SPI is still on, or reboot."),
    )
