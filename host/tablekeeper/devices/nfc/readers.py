"""From a reader's name to its driver, and to an open reader."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.acr122u import Acr122uDriver
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.mfrc522_package import PackageDriver
from tablekeeper.devices.nfc.pcsc import PcscDriver
from tablekeeper.devices.nfc.phone import PHONE, PhoneDriver
from tablekeeper.devices.nfc.pn532 import Pn532Driver
from tablekeeper.devices.nfc.rc522 import Rc522Driver
from tablekeeper.devices.nfc.settings import ReaderSettings

__all__ = [
    "BENCH",
    "DRIVERS",
    "Address",
    "Reader",
    "discover",
    "is_bench",
    "is_phone",
    "parse_address",
    "reader_opener",
    "usual_readers",
]

DRIVERS: tuple[ReaderDriver[Any], ...] = (
    Rc522Driver(),
    PackageDriver(),
    Acr122uDriver(),
    Pn532Driver(),
    PcscDriver(),
    PhoneDriver(),
)
# The simulated reader has a name but no driver here, so that nothing below `app` can open one.
BENCH = "bench"


@dataclass(frozen=True)
class Address:
    driver: ReaderDriver[Any]
    port: str

    def __str__(self) -> str:
        return f"{self.driver.name}:{self.port}" if self.port else self.driver.name

    @property
    def identity(self) -> tuple[str, str]:
        """Equal for two names of one reader."""
        return self.driver.bus, self.driver.identify(self.port)

    def open(self, settings: ReaderSettings, clock: Clock) -> Reader:
        link = self.driver.connect(self.port, settings)
        return self.driver.start(link, str(self), settings, clock, simulated=False)


def is_bench(name: str | None) -> bool:
    return _tidy(name or "").lower() == BENCH


def is_phone(name: str | None) -> bool:
    return _tidy(name or "").lower().removesuffix(":") == PHONE


def parse_address(name: str | None) -> Address:
    known = [*(driver.spelling for driver in DRIVERS), BENCH]
    if name is None:
        raise InputError(
            Text(
                'No reader is chosen. Give --reader {first}, or set device = "{first}" '
                "under [reader] in the settings. Other readers: {others}.",
                first=known[0],
                others=known[1:],
            )
        )
    if is_bench(name):
        raise InputError(Text("A simulated reader cannot serve beside real ones. Use --bench for them all."))
    # A port keeps its capitals and its own colons.
    driver_name, _, typed_port = _tidy(name).partition(":")
    for driver in DRIVERS:
        if driver.name == driver_name.lower() and (port := driver.parse(typed_port)) is not None:
            return Address(driver, port)
    raise InputError(Text("{name} is not a reader. Use one of: {known}.", name=repr(name[:40]), known=known))


def reader_opener(settings: ReaderSettings, clock: Clock) -> Callable[[], Reader]:
    """A bad name is refused at once; missing hardware only when the opener is called."""
    return partial(parse_address(settings.device).open, settings, clock)


def discover(chosen: Address | None = None) -> list[Address]:
    """The readers worth trying, each once, as a chip must not be opened twice."""
    # Asking for PC/SC readers starts pcscd, which would take the ACR122U that the owner uses through libusb.
    skipped = "pcsc" if chosen and chosen.driver.bus == "usb" else None
    found = [
        Address(driver, port) for driver in DRIVERS if driver.bus != skipped for port in driver.discover()
    ]
    if chosen is None or chosen in found:
        return found
    # An owner who has named one SPI address may have something else at the usual one.
    others = [address for address in found if not address.driver.bus == chosen.driver.bus == "spi"]
    return [chosen, *(address for address in others if address.identity != chosen.identity)]


def usual_readers() -> list[Address]:
    """Those that can be chosen with no search, each where it usually is."""
    return [Address(driver, driver.parse("") or "") for driver in DRIVERS if driver.is_usual]


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip()
