"""The ACR122U: PN532 commands, inside pseudo-APDUs, inside CCID messages."""

import struct

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc import pn532_commands as commands
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import (
    FIELD_OFF_S,
    FIELD_ON_S,
    Inventory,
    Reader,
    ReaderError,
    ReaderInfo,
    ResettableLink,
    no_gain,
)
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.usb_link import PyusbLink

_POWER_ON = 0x62
_TRANSFER = 0x6F
_DATA_BLOCK = 0x80
_HEADER_BYTES = 10
_FIRMWARE_VERSION = bytes.fromhex("ff00480000")
_STOP_OWN_POLLING = bytes.fromhex("ff00517f00")
_MUTE_BUZZER = bytes.fromhex("ff00520000")
_ONE_RETRY = commands.retries(1)
_NO_RETRY = commands.retries(0)
_REPLY_TIMEOUT_MS = 1000
_STALE_TIMEOUT_MS = 20
_MOST_STALE_REPLIES = 4
_MOST_USELESS_REPLIES = 10


class _NoReply(ReaderError):
    def __init__(self) -> None:
        super().__init__(
            Text("The ACR122U does not answer."), Text("Unplug the reader, and plug it in again.")
        )


class Acr122uReader:
    gain_db = None

    def __init__(self, link: ResettableLink, clock: Clock, simulated: bool = False) -> None:
        self._link = link
        self._clock = clock
        self._retries = _ONE_RETRY
        self._useless_replies = 0
        self.restarts = 0
        try:
            model = self._start_even_if_hung()
            # Not every firmware is known to list two tags at once.
            self._most_tags = 2 if self._command(commands.LIST_TARGETS, b"\x02\x00") is not None else 1
        except DeviceError:
            link.close()
            raise
        self.info = ReaderInfo("acr122u", model, simulated, most_tags_at_once=self._most_tags)

    def set_gain(self, gain_db: int) -> None:
        raise no_gain()

    def poll(self) -> Inventory:
        return self._list_tags(_ONE_RETRY, self._most_tags)

    def read_once(self, uid: str) -> bool:
        return uid in self._list_tags(_NO_RETRY, self._most_tags).uids

    def tag_version(self, uid: str) -> bytes | None:
        # The search for a second tag would halt the first.
        if self._list_tags(_ONE_RETRY, 1).uids != (uid,):
            return None
        return commands.parse_tag_version(self._command(commands.COMMUNICATE_THRU, commands.GET_TAG_VERSION))

    def count_bus_errors(self, total_bytes: int) -> None:
        """USB checks and resends its own packets, out of our sight."""

    def close(self) -> None:
        self._link.close()

    def _start_even_if_hung(self) -> str:
        try:
            return self._start()
        except _NoReply:
            # A program that ended in mid-poll leaves it waiting for a tag, and deaf to all else.
            self._link.reset()
            return self._start()

    def _start(self) -> str:
        for _ in range(_MOST_STALE_REPLIES):
            if self._link.read(_STALE_TIMEOUT_MS) is None:
                break
        self._message(_POWER_ON, b"")
        firmware = self._message(_TRANSFER, _FIRMWARE_VERSION)
        self._message(_TRANSFER, _STOP_OWN_POLLING)
        self._message(_TRANSFER, _MUTE_BUZZER)
        self._command(commands.RF_CONFIGURATION, self._retries)
        return firmware.decode() if firmware.startswith(b"ACR") and firmware.isalnum() else "ACR122U"

    def _list_tags(self, retries: bytes, most: int) -> Inventory:
        if retries != self._retries:
            self._command(commands.RF_CONFIGURATION, retries)
            self._retries = retries
        # A tag that was listed stays selected, and would miss every other poll.
        self._command(commands.RF_CONFIGURATION, commands.FIELD_OFF)
        self._clock.sleep(FIELD_OFF_S)
        self._command(commands.RF_CONFIGURATION, commands.FIELD_ON)
        self._clock.sleep(FIELD_ON_S)
        uids = commands.parse_targets(self._command(commands.LIST_TARGETS, bytes([most, 0])))
        self._useless_replies = self._useless_replies + 1 if uids is None else 0
        if self._useless_replies >= _MOST_USELESS_REPLIES:
            raise _NoReply
        return Inventory(uids or (), unclear=uids is None)

    def _command(self, code: int, arguments: bytes) -> bytes | None:
        """The PN532's answer, with any status word left on: good replies need not end in 9000."""
        command = bytes([commands.TO_CHIP, code]) + arguments
        reply = self._message(_TRANSFER, bytes([0xFF, 0, 0, 0, len(command)]) + command)
        return reply[2:] if reply[:2] == bytes([commands.FROM_CHIP, code + 1]) else None

    def _message(self, kind: int, payload: bytes) -> bytes:
        """The status and error bytes are ignored, since good replies carry odd ones."""
        self._link.write(struct.pack("<BI5x", kind, len(payload)) + payload)
        reply = self._link.read(_REPLY_TIMEOUT_MS)
        if reply is None:
            raise _NoReply
        data = reply[_HEADER_BYTES:]
        return data if reply[:5] == struct.pack("<BI", _DATA_BLOCK, len(data)) else b""


class Acr122uDriver(ReaderDriver[ResettableLink]):
    name = "acr122u"
    spelling = "acr122u"
    bus = "usb"
    title = Text("ACR122U on USB")

    def parse(self, port: str) -> str | None:
        return None if port else ""

    def connect(self, port: str, settings: ReaderSettings) -> ResettableLink:
        return PyusbLink()

    def start(
        self, link: ResettableLink, name: str, settings: ReaderSettings, clock: Clock, simulated: bool
    ) -> Reader:
        return Acr122uReader(link, clock, simulated)

    def discover(self) -> list[str]:
        return [""]
