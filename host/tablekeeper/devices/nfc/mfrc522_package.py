"""The chip's registers through the `mfrc522` package, of which only the two register calls are used."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import ReaderError
from tablekeeper.devices.nfc.rc522 import Rc522Driver
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.spi import Registers, cannot_open, close_port, transfer_failed

# The package drives a reset pin. This is the one it documents, in both of RPi.GPIO's numberings.
_BOARD = 10
_BCM = 11
_RESET_PIN = {_BOARD: 22, _BCM: 25}


class PackageRegisters:
    def __init__(self, bus: int, device: int, speed_hz: int) -> None:
        try:
            from mfrc522 import MFRC522
            from RPi import GPIO  # type: ignore[import-not-found, import-untyped, unused-ignore]

            mode = GPIO.getmode() or _BCM
            self._package = MFRC522(bus, device, speed_hz, pin_mode=mode, pin_rst=_RESET_PIN[mode])
        except (ImportError, RuntimeError) as error:
            raise ReaderError(
                Text("The mfrc522 package cannot run here: {reason}.", reason=str(error).rstrip(".!")),
                Text(
                    "Use rc522:{bus}.{device}, or install tablekeeper's mfrc522 extra on a Pi 4 or older.",
                    bus=bus,
                    device=device,
                ),
            ) from error
        except OSError as error:
            raise cannot_open(bus, device, error) from error

    def read(self, registers: Sequence[int]) -> bytes:
        try:
            return bytes(map(self._package.Read_MFRC522, registers))
        except OSError as error:
            raise transfer_failed(error) from error

    def write(self, register: int, *values: int) -> None:
        try:
            for value in values:
                self._package.Write_MFRC522(register, value)
        except OSError as error:
            raise transfer_failed(error) from error

    def close(self) -> None:
        # The package's own close resets every GPIO pin, the buttons' too.
        close_port(self._package.spi)


class PackageDriver(Rc522Driver):
    name = "mfrc522"
    spelling = "mfrc522:0.0"
    title = Text("RC522 through the mfrc522 package")
    is_usual = False

    def connect(self, port: str, settings: ReaderSettings) -> Registers:
        bus, device = map(int, port.split("."))
        return PackageRegisters(bus, device, settings.spi_hz)

    def discover(self) -> list[str]:
        # Our own driver finds the same chip.
        return []
