"""The ACR122U: PN532 commands, inside pseudo-APDUs, inside CCID messages."""

import struct

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import (
    FIELD_OFF_S,
    FIELD_ON_S,
    Inventory,
    Reader,
    ReaderError,
    ReaderInfo,
)
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.uid import CASCADE_TAG, UID_LENGTHS_BYTES, format_uid
from tablekeeper.devices.nfc.usb_link import PyusbLink, UsbLink

_POWER_ON = 0x62
_TRANSFER = 0x6F
_DATA_BLOCK = 0x80
_HEADER_BYTES = 10
_FIRMWARE_VERSION = bytes.fromhex("ff00480000")
_STOP_OWN_POLLING = bytes.fromhex("ff00517f00")
_MUTE_BUZZER = bytes.fromhex("ff00520000")
_RF_CONFIGURATION = 0x32
_COMMUNICATE_THRU = 0x42
_LIST_TARGETS = 0x4A
_FIELD_OFF = b"\x01\x00"
_FIELD_ON = b"\x01\x01"
# By default a poll of an empty pad never returns.
_ONE_RETRY = b"\x05\x01\x00\x01"
_NO_RETRY = b"\x05\x01\x00\x00"
_SAK_HAS_ATS = 0x20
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

    def __init__(self, link: UsbLink, clock: Clock, simulated: bool = False) -> None:
        self._link = link
        self._clock = clock
        self._retries = _ONE_RETRY
        self._useless_replies = 0
        self.restarts = 0
        try:
            model = self._start_even_if_hung()
            # Not every firmware is known to list two tags at once.
            self._most_tags = 2 if self._command(_LIST_TARGETS, b"\x02\x00") is not None else 1
        except DeviceError:
            link.close()
            raise
        self.info = ReaderInfo("acr122u", model, simulated, most_tags_at_once=self._most_tags)

    def set_gain(self, gain_db: int) -> None:
        raise DeviceError(Text("The ACR122U has no gain to set. Use an RC522 for this."))

    def poll(self) -> Inventory:
        return self._list_tags(_ONE_RETRY)

    def read_once(self, uid: str) -> bool:
        return uid in self._list_tags(_NO_RETRY).uids

    def tag_version(self, uid: str) -> bytes | None:
        if self.poll().uids != (uid,):
            return None
        answer = self._command(_COMMUNICATE_THRU, b"\x60")
        return answer[1:9] if answer and answer[0] == 0 and len(answer) >= 9 else None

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
        self._command(_RF_CONFIGURATION, self._retries)
        return firmware.decode() if firmware.startswith(b"ACR") and firmware.isalnum() else "ACR122U"

    def _list_tags(self, retries: bytes) -> Inventory:
        if retries != self._retries:
            self._command(_RF_CONFIGURATION, retries)
            self._retries = retries
        # A tag that was listed stays selected, and would miss every other poll.
        self._command(_RF_CONFIGURATION, _FIELD_OFF)
        self._clock.sleep(FIELD_OFF_S)
        self._command(_RF_CONFIGURATION, _FIELD_ON)
        self._clock.sleep(FIELD_ON_S)
        uids = parse_targets(self._command(_LIST_TARGETS, bytes([self._most_tags, 0])))
        self._useless_replies = self._useless_replies + 1 if uids is None else 0
        if self._useless_replies >= _MOST_USELESS_REPLIES:
            raise _NoReply
        return Inventory(uids or (), unclear=uids is None)

    def _command(self, code: int, arguments: bytes) -> bytes | None:
        """The PN532's answer, with any status word left on: good replies need not end in 9000."""
        command = bytes([0xD4, code]) + arguments
        reply = self._message(_TRANSFER, bytes([0xFF, 0, 0, 0, len(command)]) + command)
        return reply[2:] if reply[:2] == bytes([0xD5, code + 1]) else None

    def _message(self, kind: int, payload: bytes) -> bytes:
        """The status and error bytes are ignored, since good replies carry odd ones."""
        self._link.write(struct.pack("<BI5x", kind, len(payload)) + payload)
        reply = self._link.read(_REPLY_TIMEOUT_MS)
        if reply is None:
            raise _NoReply
        data = reply[_HEADER_BYTES:]
        return data if reply[:5] == struct.pack("<BI", _DATA_BLOCK, len(data)) else b""


def parse_targets(answer: bytes | None) -> tuple[str, ...] | None:
    """The UIDs in an answer to InListPassiveTarget; None if it is not whole."""
    if not answer:
        return None
    uids = []
    rest = answer[1:]
    for _ in range(answer[0]):
        # Each target: its number, ATQA (2), SAK, the UID's length, the UID, and for smart cards the ATS.
        if len(rest) < 5 or rest[4] not in UID_LENGTHS_BYTES or len(rest) < 5 + rest[4]:
            return None
        sak = rest[3]
        uid = rest[5 : 5 + rest[4]]
        rest = rest[5 + rest[4] :]
        if len(uid) == 4 and uid[0] == CASCADE_TAG:
            return None
        if sak & _SAK_HAS_ATS and rest:
            rest = rest[rest[0] :]
        uids.append(format_uid(uid))
    return tuple(dict.fromkeys(uids))


class Acr122uDriver(ReaderDriver[UsbLink]):
    name = "acr122u"
    bus = "usb"
    title = Text("ACR122U on USB")

    def parse(self, port: str) -> str | None:
        return None if port else ""

    def connect(self, port: str, settings: ReaderSettings) -> UsbLink:
        return PyusbLink()

    def start(
        self, link: UsbLink, name: str, settings: ReaderSettings, clock: Clock, simulated: bool
    ) -> Reader:
        return Acr122uReader(link, clock, simulated)

    def discover(self) -> list[str]:
        return [""]
