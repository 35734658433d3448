"""A smart card service with one reader on a bench field, in the place of pyscard's `scard` module.

It runs on the bench's clock, which the real pcscd of `real_pcscd` cannot.
"""

import sys
from types import SimpleNamespace

READER = "ACS ACR1252 Dual Reader [ACR1252 Dual Reader PICC] 00 00"
SAM_SLOT = "ACS ACR1252 Dual Reader [ACR1252 Dual Reader SAM] 01 00"
CONSTANTS = {
    "SCARD_S_SUCCESS": 0,
    "SCARD_E_INVALID_HANDLE": 0x80100003,
    "SCARD_E_UNKNOWN_READER": 0x80100009,
    "SCARD_E_SHARING_VIOLATION": 0x8010000B,
    "SCARD_E_NO_SMARTCARD": 0x8010000C,
    "SCARD_E_PROTO_MISMATCH": 0x8010000F,
    "SCARD_E_NOT_TRANSACTED": 0x80100016,
    "SCARD_E_READER_UNAVAILABLE": 0x80100017,
    "SCARD_E_NO_SERVICE": 0x8010001D,
    "SCARD_E_SERVICE_STOPPED": 0x8010001E,
    "SCARD_E_NO_READERS_AVAILABLE": 0x8010002E,
    "SCARD_W_UNRESPONSIVE_CARD": 0x80100066,
    "SCARD_W_RESET_CARD": 0x80100068,
    "SCARD_W_REMOVED_CARD": 0x80100069,
    "SCARD_W_SECURITY_VIOLATION": 0x8010006A,
    "SCARD_SCOPE_USER": 0,
    "SCARD_SHARE_SHARED": 2,
    "SCARD_PROTOCOL_T0": 1,
    "SCARD_PROTOCOL_T1": 2,
    "SCARD_LEAVE_CARD": 0,
    "SCARD_UNPOWER_CARD": 2,
    "SCARD_STATE_UNAWARE": 0,
    "SCARD_STATE_UNKNOWN": 0x04,
    "SCARD_STATE_UNAVAILABLE": 0x08,
    "SCARD_STATE_EMPTY": 0x10,
    "SCARD_STATE_PRESENT": 0x20,
}


class StandInScard(SimpleNamespace):
    """`refusal` is the code for a new context, and `failure` that for every command to a card."""

    def __init__(self, field, clock):
        super().__init__(**CONSTANTS)
        self.readers = [SAM_SLOT, READER]
        self.refusal = 0
        self.failure = 0
        self.contexts = 0
        self.apdus = []
        self._field = field
        self._clock = clock
        self._selected = None

    def install(self, monkeypatch):
        monkeypatch.setitem(sys.modules, "smartcard", SimpleNamespace(scard=self))
        return self

    def SCardEstablishContext(self, scope):
        self.contexts += not self.refusal
        return self.refusal, 1

    def SCardReleaseContext(self, context):
        self.contexts -= 1
        return 0

    def SCardListReaders(self, context, groups):
        return (0 if self.readers else self.SCARD_E_NO_READERS_AVAILABLE), self.readers

    def SCardGetStatusChange(self, context, timeout_ms, states):
        [(name, _)] = states
        if name not in self.readers:
            return self.SCARD_E_UNKNOWN_READER, []
        return 0, [(name, self.SCARD_STATE_PRESENT if self._find_tag() else self.SCARD_STATE_EMPTY, [])]

    def SCardConnect(self, context, name, share, protocols):
        return 0, self._selected, self.SCARD_PROTOCOL_T1

    def SCardDisconnect(self, card, disposition):
        if disposition == self.SCARD_UNPOWER_CARD:
            self._selected = None
        return 0

    def SCardTransmit(self, card, protocol, apdu):
        self.apdus.append(bytes(apdu))
        if not self.readers:
            return self.SCARD_E_READER_UNAVAILABLE, []
        if self.failure:
            return self.failure, []
        if card not in self._field.in_range():
            return self.SCARD_W_REMOVED_CARD, []
        return 0, [*card.uid, 0x90, 0x00] if bytes(apdu) == b"\xff\xca\x00\x00\x00" else [0x6A, 0x81]

    def _find_tag(self):
        if self._selected not in self._field.in_range():
            for on in (False, True):
                self._field.switch(on)
                self._clock.sleep(0.005)
            self._selected = next(iter(self._field.powered_tags(38)), None)
        return self._selected
