"""The PN532's commands and answers, which are the same on a serial line and inside an ACR122U."""

from tablekeeper.devices.nfc.uid import format_uid, is_whole_uid

TO_CHIP = 0xD4
FROM_CHIP = 0xD5

DIAGNOSE = 0x00
GET_FIRMWARE_VERSION = 0x02
SAM_CONFIGURATION = 0x14
RF_CONFIGURATION = 0x32
COMMUNICATE_THRU = 0x42
DESELECT = 0x44
LIST_TARGETS = 0x4A

FIELD_OFF = b"\x01\x00"
FIELD_ON = b"\x01\x01"
ALL_TARGETS = b"\x00"
GET_TAG_VERSION = b"\x60"
_SAK_HAS_ATS = 0x20


def retries(count: int) -> bytes:
    """For RF_CONFIGURATION. Until it is sent, a poll of an empty pad never returns."""
    return bytes([0x05, 0x01, 0x00, count])


def parse_tag_version(answer: bytes | None) -> bytes | None:
    return answer[1:9] if answer and answer[0] == 0 and len(answer) >= 9 else None


def parse_targets(answer: bytes | None) -> tuple[str, ...] | None:
    """The UIDs in an answer to InListPassiveTarget; None if it is not whole."""
    if not answer:
        return None
    uids = []
    rest = answer[1:]
    for _ in range(answer[0]):
        # Each target: its number, ATQA (2), SAK, the UID's length, the UID, and for smart cards the ATS.
        if len(rest) < 5 or len(rest) < 5 + rest[4]:
            return None
        sak = rest[3]
        uid = rest[5 : 5 + rest[4]]
        rest = rest[5 + rest[4] :]
        if not is_whole_uid(uid):
            return None
        if sak & _SAK_HAS_ATS and rest:
            rest = rest[rest[0] :]
        uids.append(format_uid(uid))
    return tuple(dict.fromkeys(uids))
