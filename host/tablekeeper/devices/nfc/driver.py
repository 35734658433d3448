"""The descriptor: all that the rest of the program knows about one kind of reader."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Generic, Literal, TypeVar

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.settings import ReaderSettings

Bus = Literal["spi", "usb", "serial", "pcsc", "phone"]
Link = TypeVar("Link")


class ReaderDriver(ABC, Generic[Link]):
    """A reader's name is `DRIVER` or `DRIVER:PORT`. A link carries its bytes, and can be recorded."""

    name: str
    # As it stands in a list of the readers.
    spelling: str
    bus: Bus
    title: Text
    # Whether the set-up page offers it without having found it.
    is_usual = True

    @abstractmethod
    def parse(self, port: str) -> str | None:
        """The port in its one spelling, or None if it is no port. An empty one is the usual one."""

    @abstractmethod
    def connect(self, port: str, settings: ReaderSettings) -> Link:
        """Raises ReaderError, with advice on the fix."""

    @abstractmethod
    def start(self, link: Link, name: str, settings: ReaderSettings, clock: Clock, simulated: bool) -> Reader:
        """Raises ReaderError, and then has closed the link."""

    def discover(self) -> list[str]:
        """The ports that are worth trying for an owner who has named none."""
        return []

    def identify(self, port: str) -> str:
        """The same for any two ports of this bus that lead to one reader."""
        return port

    def advise(self, port: str) -> tuple[Path, str] | None:
        """The node under /dev that the user must be able to open, and the group that grants it on a Pi."""
        return None
