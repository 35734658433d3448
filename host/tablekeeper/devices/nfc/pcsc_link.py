"""A reader behind the system's smart card service, through pyscard."""

import re
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import ReaderError

# PC/SC does not say which readers are contactless, but their names do.
_CONTACTLESS = re.compile(
    r"PICC|\bPCD\b|contactless|\bCL\b|NFC|RFID|ACR1[25]\d|FeliCa|PaSoRi|RC-S\d", re.IGNORECASE
)
# A contactless reader's second slot, for a security module or a chip card.
_CONTACT_SLOT = re.compile(r"\b(SAM|ICC)\b")
# One failure is a card that left in mid-answer. About two seconds of them are a fault.
_MOST_FAILURES = 60


def is_contactless(name: str) -> bool:
    return bool(_CONTACTLESS.search(name)) and not _CONTACT_SLOT.search(name)


def choose_reader(wanted: str, listed: Sequence[str]) -> str:
    """The one with that name or part of a name. With no name, the first that is contactless."""
    if wanted in listed:
        return wanted
    named = [name for name in listed if wanted.casefold() in name.casefold()]
    contactless = [name for name in named if is_contactless(name)]
    fitting = (contactless or named) if wanted else contactless[:1]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise ReaderError(
            Text("Several PC/SC readers fit that name: {names}.", names=fitting),
            Text("Give the whole name, as in pcsc:{name}", name=fitting[0]),
        )
    if not listed:
        raise _no_reader()
    raise ReaderError(
        Text("That PC/SC reader is not plugged in. There are only: {names}.", names=listed),
        Text("Plug it in. To use one of these instead, name it, as in pcsc:{name}", name=listed[0]),
    )


def list_readers() -> list[str]:
    with closing(_Service()) as service:
        return service.readers()


class PcscLink:
    """The first `read` gives the reader's name. Each later one gives the card's answer to what was written:
    None if there is no card, and no bytes if there is one that cannot be heard."""

    def __init__(self, wanted: str) -> None:
        self._service = _Service()
        self._scard = self._service.scard
        try:
            self._name = choose_reader(wanted, self._service.readers())
        except ReaderError:
            self._service.close()
            raise
        self._answer: bytes | None = self._name.encode()
        self._card: int | None = None
        self._protocol = 0
        self._failures = 0

    def write(self, message: bytes) -> None:
        scard = self._scard
        was_connected = self._card is not None
        code = self._transmit(message)
        # The card has gone or was changed, and the next may lie there already.
        if was_connected and code in (scard.SCARD_W_REMOVED_CARD, scard.SCARD_W_RESET_CARD):
            code = self._transmit(message)
        self._service.require_reader(code)
        is_empty = code in (scard.SCARD_E_NO_SMARTCARD, scard.SCARD_W_REMOVED_CARD)
        if code != scard.SCARD_S_SUCCESS:
            self._answer = None if is_empty else b""
        is_card_at_fault = code in (scard.SCARD_W_UNRESPONSIVE_CARD, scard.SCARD_E_PROTO_MISMATCH)
        is_sound = code == scard.SCARD_S_SUCCESS or is_empty or is_card_at_fault
        self._failures = 0 if is_sound else self._failures + 1
        if self._failures >= _MOST_FAILURES:
            raise self._service.failure(code)

    def read(self, timeout_ms: int) -> bytes | None:
        return self._answer

    def reset(self) -> None:
        """Takes the card's power away, so that the next command has to wake and select it."""
        self._disconnect(self._scard.SCARD_UNPOWER_CARD)

    def close(self) -> None:
        self._disconnect(self._scard.SCARD_LEAVE_CARD)
        self._service.close()

    def _transmit(self, apdu: bytes) -> int:
        code = self._connect() if self._card is None else self._scard.SCARD_S_SUCCESS
        if code == self._scard.SCARD_S_SUCCESS:
            code, answer = self._scard.SCardTransmit(self._card, self._protocol, list(apdu))
        if code == self._scard.SCARD_S_SUCCESS:
            self._answer = bytes(answer)
        else:
            self._disconnect(self._scard.SCARD_LEAVE_CARD)
        return int(code)

    def _connect(self) -> int:
        scard = self._scard
        context = self._service.context
        code, states = scard.SCardGetStatusChange(context, 0, [(self._name, scard.SCARD_STATE_UNAWARE)])
        if code != scard.SCARD_S_SUCCESS:
            return int(code)
        if states[0][1] & (scard.SCARD_STATE_UNKNOWN | scard.SCARD_STATE_UNAVAILABLE):
            return int(scard.SCARD_E_READER_UNAVAILABLE)
        if not states[0][1] & scard.SCARD_STATE_PRESENT:
            return int(scard.SCARD_E_NO_SMARTCARD)
        # Shared, since Windows and macOS look at every card themselves.
        protocols = scard.SCARD_PROTOCOL_T0 | scard.SCARD_PROTOCOL_T1
        code, card, protocol = scard.SCardConnect(context, self._name, scard.SCARD_SHARE_SHARED, protocols)
        if code == scard.SCARD_S_SUCCESS:
            self._card = card
            self._protocol = protocol
        return int(code)

    def _disconnect(self, disposition: int) -> None:
        if self._card is not None:
            self._scard.SCardDisconnect(self._card, disposition)
            self._card = None


class _Service:
    """pyscard's calls give a code, and raise nothing."""

    def __init__(self) -> None:
        self.scard = _import_scard()
        code, self.context = self.scard.SCardEstablishContext(self.scard.SCARD_SCOPE_USER)
        if code != self.scard.SCARD_S_SUCCESS:
            raise self.failure(code)

    def readers(self) -> list[str]:
        code, names = self.scard.SCardListReaders(self.context, [])
        if code == self.scard.SCARD_E_NO_READERS_AVAILABLE:
            return []
        if code != self.scard.SCARD_S_SUCCESS:
            raise self.failure(code)
        return list(names)

    def require_reader(self, code: int) -> None:
        if code in (*self._unplugged(), *self._stopped(), self.scard.SCARD_E_INVALID_HANDLE):
            raise self.failure(code)

    def failure(self, code: int) -> ReaderError:
        # Windows runs the service only while a reader is plugged in.
        if code in self._unplugged() or (code in self._stopped() and sys.platform != "linux"):
            return _no_reader()
        if code in self._stopped():
            return ReaderError(
                Text("The smart card service is not running."),
                Text("Run: sudo apt install pcscd && sudo systemctl start pcscd.socket"),
            )
        if code == self.scard.SCARD_W_SECURITY_VIOLATION:
            return ReaderError(
                Text("The smart card service does not admit this user."),
                Text("Log in at the computer itself, or add the polkit rule that docs/readers.md gives."),
            )
        if code == self.scard.SCARD_E_SHARING_VIOLATION:
            return ReaderError(
                Text("Another program holds the PC/SC reader."), Text("Close other programs that read cards.")
            )
        return ReaderError(
            Text("The PC/SC reader failed, with the code {code:08X}.", code=code & 0xFFFFFFFF),
            Text("Unplug the reader, and plug it in again."),
        )

    def close(self) -> None:
        self.scard.SCardReleaseContext(self.context)

    def _unplugged(self) -> tuple[int, ...]:
        scard = self.scard
        return (
            scard.SCARD_E_UNKNOWN_READER,
            scard.SCARD_E_READER_UNAVAILABLE,
            scard.SCARD_E_NO_READERS_AVAILABLE,
        )

    def _stopped(self) -> tuple[int, ...]:
        return self.scard.SCARD_E_NO_SERVICE, self.scard.SCARD_E_SERVICE_STOPPED


def _import_scard() -> Any:
    try:
        from smartcard import scard
    except ImportError as error:
        raise ReaderError(
            Text("PC/SC readers need pyscard, which is not installed."),
            Text("Install tablekeeper with its pcsc extra, as docs/readers.md shows."),
        ) from error
    return scard


def _no_reader() -> ReaderError:
    return ReaderError(
        Text("No PC/SC reader is plugged in."),
        Text("Plug it in, or try another USB port. On Windows, a PaSoRi also needs Sony's driver."),
    )
