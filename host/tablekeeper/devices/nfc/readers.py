"""From a reader's name to an open reader."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.acr122u import Acr122uReader
from tablekeeper.devices.nfc.interface import Inventory, Reader, ReaderInfo
from tablekeeper.devices.nfc.mfrc522_package import PackageRegisters
from tablekeeper.devices.nfc.rc522 import Rc522Reader
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.spi import Registers, SpiRegisters, open_spidev
from tablekeeper.devices.nfc.usb_link import PyusbLink

__all__ = ["Address", "Inventory", "Reader", "ReaderInfo", "open_registers", "parse_address", "reader_opener"]

_NAME = re.compile(r"acr122u|(?P<driver>rc522|mfrc522)(:(?P<bus>[0-9]{1,2})\.(?P<device>[0-9]{1,2}))?")


@dataclass(frozen=True)
class Address:
    driver: str
    bus: int = 0
    device: int = 0

    def __str__(self) -> str:
        return self.driver if self.driver == "acr122u" else f"{self.driver}:{self.bus}.{self.device}"


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def parse_address(name: str | None) -> Address:
    if name is None:
        raise InputError(
            Text(
                'No reader is chosen. Give --reader rc522:0.0, or set device = "rc522:0.0" '
                "under [reader] in the settings. Other readers: acr122u, mfrc522:0.0, bench."
            )
        )
    match = _NAME.fullmatch(tidy_name(name))
    if match is None:
        raise InputError(
            Text(
                "{name} is not a reader. Use rc522:0.0 (SPI bus 0, device 0), mfrc522:0.0, acr122u or bench.",
                name=repr(name[:40]),
            )
        )
    return Address(match["driver"] or "acr122u", int(match["bus"] or 0), int(match["device"] or 0))


def reader_opener(settings: ReaderSettings, clock: Clock) -> Callable[[], Reader]:
    """A bad name is refused at once; missing hardware only when the opener is called."""
    address = parse_address(settings.device)
    if address.driver == "acr122u":
        return lambda: Acr122uReader(PyusbLink(), clock)
    return lambda: Rc522Reader(open_registers(address, settings), clock, str(address), settings.gain_db)


def open_registers(address: Address, settings: ReaderSettings) -> Registers:
    if address.driver == "mfrc522":
        return PackageRegisters(address.bus, address.device, settings.spi_hz)
    return SpiRegisters(open_spidev(address.bus, address.device, settings.spi_hz))
