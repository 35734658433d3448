"""UIDs in their one spelling, `04:A8:1D:12:DE:5F:80`, and as people write them."""

import re
import unicodedata
from functools import reduce
from operator import xor

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text

UID_LENGTHS_BYTES = (4, 7, 10)
CASCADE_TAG = 0x88
_NXP = 0x04
_ANDROID_UID = bytes.fromhex("01020304")
_LONGEST_SPELLING = 120
_EXPONENT = re.compile(r"\d+[.,]\d+E[+-]?\d+|\d+E[+-]\d{1,3}")
# Japanese input methods offer several dashes, and the long-vowel mark, for a hyphen.
_SEPARATORS = re.compile(r"[\s:,;.、\-\u2010-\u2015\u2212\u30fc]+")
_WRAPPING = " \t\r\n\"'=[]{}()‘’“”\u200b\ufeff"


def format_uid(uid: bytes) -> str:
    return uid.hex(":").upper()


def uid_bytes(uid: str) -> bytes:
    return bytes.fromhex(uid.replace(":", ""))


def is_whole_uid(uid: bytes) -> bool:
    return len(uid) in UID_LENGTHS_BYTES and not (len(uid) == 4 and uid[0] == CASCADE_TAG)


def is_random_uid(uid: str) -> bool:
    """Phones and some bank cards make up a new UID of this form at each read, or all give the same."""
    raw = uid_bytes(uid)
    return len(raw) == 4 and (raw[0] == 0x08 or raw == _ANDROID_UID)


def turned_round(uid: str) -> str | None:
    """The UID that a reader reports, if this is an NXP one that was written last byte first."""
    raw = uid_bytes(uid)
    # A long UID begins with its maker's code, and no maker has 00 or one from 80 up.
    has_no_maker = not 0 < raw[0] < 0x80
    return format_uid(raw[::-1]) if len(raw) > 4 and raw[-1] == _NXP and has_no_maker else None


def parse_uid(text: str) -> str:
    spelling = unicodedata.normalize("NFKC", text).strip(_WRAPPING).upper()
    shown = _shown(text)
    if not spelling:
        raise InputError(Text("The UID is empty. Fill it in, as in 04:A8:1D:12:DE:5F:80."))
    if len(spelling) > _LONGEST_SPELLING:
        raise _not_a_uid(shown)
    if _EXPONENT.fullmatch(spelling):
        raise InputError(
            Text(
                'A spreadsheet has turned the UID into the number "{uid}", and digits are lost. '
                "Format the column as text and enter the UID again, or write it with colons.",
                uid=shown,
            )
        )
    raw = _read_hex(spelling, shown)
    _check_whole(raw, shown)
    return format_uid(raw)


def _read_hex(spelling: str, shown: str) -> bytes:
    groups = [group.removeprefix("0X") for group in _SEPARATORS.split(spelling) if group]
    if not groups or not all(re.fullmatch("[0-9A-F]+", group) for group in groups):
        raise _not_a_uid(shown)
    if len(groups) == 1:
        _check_bare_digits(groups[0], shown)
    elif all(len(group) <= 2 for group in groups):
        groups = [group.zfill(2) for group in groups]
    if any(len(group) % 2 for group in groups):
        raise _not_a_uid(shown)
    return bytes.fromhex("".join(groups))


def _check_bare_digits(digits: str, shown: str) -> None:
    if len(digits) / 2 in UID_LENGTHS_BYTES:
        return
    if digits.isdigit() and _is_simple_mfrc522_number(int(digits)):
        raise InputError(
            Text(
                '"{uid}" is a decimal number from SimpleMFRC522, which holds only the start of a sticker\'s '
                "UID. Read the tag again with: tablekeeper tags scan",
                uid=shown,
            )
        )
    # A long UID can lose only the zero of its maker's code, 04.
    may_lack_zeros = len(digits) in (6, 7) or (len(digits) in (13, 19) and digits.startswith("4"))
    if digits.isdigit() and len(digits) > 8 and not may_lack_zeros:
        raise InputError(
            Text(
                '"{uid}" is a decimal number, as keyboard readers type. They differ in the order of its '
                "bytes, and many leave some out. Read the tag again with: tablekeeper tags scan",
                uid=shown,
            )
        )
    if len(digits) in (7, 13, 19) or (digits.isdigit() and may_lack_zeros):
        raise InputError(
            Text(
                '"{uid}" is too short for a UID: a spreadsheet may have dropped its leading zeros. '
                "Format the column as text and enter the UID again, or write it with colons.",
                uid=shown,
            )
        )


def _is_simple_mfrc522_number(number: int) -> bool:
    """Four bytes of the first cascade level, then their check byte."""
    if not 1 << 32 <= number < 1 << 40:
        return False
    raw = number.to_bytes(5)
    return raw[0] == CASCADE_TAG or reduce(xor, raw) == 0


def _check_whole(raw: bytes, shown: str) -> None:
    if raw[0] == CASCADE_TAG and len(raw) in (4, 5):
        raise InputError(
            Text(
                '"{uid}" is a partial UID: 88 marks a longer one, and only three of its bytes follow. '
                "Read the tag again with: tablekeeper tags scan",
                uid=shown,
            )
        )
    if len(raw) not in UID_LENGTHS_BYTES:
        raise InputError(
            Text(
                '"{uid}" has {count} bytes, but a whole UID has 4, 7 or 10. '
                "Read the tag again with: tablekeeper tags scan",
                uid=shown,
                count=len(raw),
            )
        )


def _not_a_uid(shown: str) -> InputError:
    return InputError(
        Text('"{uid}" is not a UID. Write pairs of hex digits, as in 04:A8:1D:12:DE:5F:80.', uid=shown)
    )


def _shown(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text.strip()[:61])
    return printable if len(printable) <= 60 else printable[:59] + "…"
