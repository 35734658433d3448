"""The PN532 on a serial port as a reader: polls, and wakes the chip again when it has lost power."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc import pn532_commands as commands
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import (
    FIELD_OFF_S,
    FIELD_ON_S,
    ByteLink,
    Inventory,
    Reader,
    ReaderError,
    ReaderInfo,
    no_gain,
)
from tablekeeper.devices.nfc.pn532_line import NoAnswer, Pn532Line
from tablekeeper.devices.nfc.serial_link import SerialLink, adapter_ports
from tablekeeper.devices.nfc.settings import ReaderSettings

_MOST_TAGS = 2
_MOST_LISTS = 5
# A poll switches the field on by itself, and its first try comes before a tag has woken.
_POLL_RETRIES = 2
# The field is off for this long between polls, which spares the supply, the neighbours and the processor.
_REST_S = 0.02
_ECHO_TEST = b"\x00"
_ECHO_PATTERN = bytes(range(1, 256, 4))

Result = TypeVar("Result")


class Pn532Reader:
    gain_db = None

    def __init__(self, link: ByteLink, clock: Clock, name: str, simulated: bool = False) -> None:
        self._link = link
        self._line = Pn532Line(link)
        self._clock = clock
        self._name = name
        self._retries: int | None = None
        self._last_uids: tuple[str, ...] = ()
        self.restarts = 0
        try:
            version = self._after_waking(lambda: self._line.command(commands.GET_FIRMWARE_VERSION))
        except DeviceError:
            link.close()
            raise
        model = f"PN5{version[0]:02X} {version[1]}.{version[2]}" if len(version) >= 3 else "PN532"
        self.info = ReaderInfo(name, model, simulated, most_tags_at_once=_MOST_TAGS * _MOST_LISTS)

    def set_gain(self, gain_db: int) -> None:
        raise no_gain()

    def poll(self) -> Inventory:
        uids = self._kept_awake(self._list_pile)
        return Inventory(uids or (), unclear=uids is None)

    def read_once(self, uid: str) -> bool:
        return uid in (self._kept_awake(self._list_tags_once) or ())

    def tag_version(self, uid: str) -> bytes | None:
        def ask() -> bytes | None:
            # The search for a second tag would halt the first.
            if self._list_tags(1) != (uid,):
                return None
            return self._line.command(commands.COMMUNICATE_THRU, commands.GET_TAG_VERSION)

        return commands.parse_tag_version(self._kept_awake(ask))

    def count_bus_errors(self, total_bytes: int) -> int:
        """A frame that fails its checksum cannot be compared, and counts as one wrong byte."""
        sent = _ECHO_TEST + _ECHO_PATTERN
        frames = range(0, total_bytes, len(_ECHO_PATTERN))
        return sum(self._line.command_once(commands.DIAGNOSE, sent) != sent for _ in frames)

    def close(self) -> None:
        with suppress(DeviceError):
            self._line.command_once(commands.RF_CONFIGURATION, commands.FIELD_OFF)
        self._link.close()

    def _list_pile(self) -> tuple[str, ...] | None:
        """A list may hide a card: if it is full, or lacks one that the last poll had.

        Deselected tags stay quiet, so the next list has others.
        """
        uids = self._list_tags(_MOST_TAGS)
        if uids is None:
            return None
        may_hide = len(uids) == _MOST_TAGS or not set(self._last_uids) <= set(uids)
        for _ in range(_MOST_LISTS - 1 if may_hide else 0):
            self._line.command(commands.DESELECT, commands.ALL_TARGETS)
            listed = commands.parse_targets(self._line.command(commands.LIST_TARGETS, bytes([_MOST_TAGS, 0])))
            if not (more := tuple(uid for uid in listed or () if uid not in uids)):
                break
            uids += more
        self._last_uids = uids
        return uids

    def _list_tags(self, most: int) -> tuple[str, ...] | None:
        self._cut_field(_REST_S, _POLL_RETRIES)
        return commands.parse_targets(self._line.command(commands.LIST_TARGETS, bytes([most, 0])))

    def _list_tags_once(self) -> tuple[str, ...] | None:
        self._cut_field(FIELD_OFF_S, retries=0)
        self._line.command(commands.RF_CONFIGURATION, commands.FIELD_ON)
        self._clock.sleep(FIELD_ON_S)
        return commands.parse_targets(self._line.command(commands.LIST_TARGETS, bytes([_MOST_TAGS, 0])))

    def _cut_field(self, duration_s: float, retries: int) -> None:
        """A tag that was listed stays selected, and would miss every other poll."""
        if retries != self._retries:
            self._line.command(commands.RF_CONFIGURATION, commands.retries(retries))
            self._retries = retries
        self._line.command(commands.RF_CONFIGURATION, commands.FIELD_OFF)
        self._clock.sleep(duration_s)

    def _kept_awake(self, talk: Callable[[], Result]) -> Result:
        try:
            return talk()
        except NoAnswer:
            self.restarts += 1
            return self._after_waking(talk)

    def _after_waking(self, talk: Callable[[], Result]) -> Result:
        self._retries = None
        try:
            self._line.wake()
            return talk()
        except NoAnswer:
            raise ReaderError(
                Text("The PN532 at {name} does not answer.", name=self._name),
                Text(
                    "Unplug it, and plug it in again. See that both its switches are off (HSU), "
                    "and that its TXD goes to the adapter's RXD, and its RXD to TXD."
                ),
            ) from None


class Pn532Driver(ReaderDriver[ByteLink]):
    """Its port is a serial port's name, such as /dev/ttyUSB0 or COM3."""

    name = "pn532"
    spelling = "pn532:PORT"
    bus = "serial"
    title = Text("PN532 on a serial port")
    is_usual = False

    def parse(self, port: str) -> str | None:
        return port.strip() if port.strip() and port.isprintable() else None

    def connect(self, port: str, settings: ReaderSettings) -> ByteLink:
        return SerialLink(port)

    def start(
        self, link: ByteLink, name: str, settings: ReaderSettings, clock: Clock, simulated: bool
    ) -> Reader:
        return Pn532Reader(link, clock, name, simulated)

    def discover(self) -> list[str]:
        return adapter_ports()

    def identify(self, port: str) -> str:
        return os.path.normcase(os.path.realpath(port) if port.startswith("/") else port)

    def advise(self, port: str) -> tuple[Path, str] | None:
        # A port that is unplugged is missing, not forbidden.
        return (Path(port), "dialout") if port.startswith("/") and Path(port).exists() else None
