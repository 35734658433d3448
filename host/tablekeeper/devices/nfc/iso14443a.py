"""ISO 14443-3A: finding tags and their whole UIDs. Frames go in and out; there is no device or clock here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import xor

from tablekeeper.devices.nfc.interface import Inventory
from tablekeeper.devices.nfc.uid import CASCADE_TAG, format_uid, uid_bytes

SELECT_CODES = (0x93, 0x95, 0x97)
SAK_UID_CONTINUES = 0x04
LEVEL_BITS = 32
MOST_TAGS = 12
MOST_FAILURES = 4
# A tag left half selected takes one REQA as an unexpected frame, and answers only the next.
REQUESTS_WHEN_EXPECTED = 3


@dataclass(frozen=True)
class Frame:
    """`last_bits` of the last byte are sent (0 for all); the reply starts at bit `rx_align` of a byte."""

    data: bytes
    last_bits: int = 0
    rx_align: int = 0


@dataclass(frozen=True)
class Reply:
    """`collision_at` is the chip's position of a collision, from 1; it is 0 if the chip cannot say."""

    data: bytes
    collision_at: int | None = None
    damaged: bool = False


Exchange = Callable[[Frame], Reply | None]


def crc_a(data: bytes) -> bytes:
    crc = 0x6363
    for byte in data:
        mixed = (byte ^ crc) & 0xFF
        mixed = (mixed ^ mixed << 4) & 0xFF
        crc = crc >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4
    return crc.to_bytes(2, "little")


def _with_crc(data: bytes) -> Frame:
    return Frame(data + crc_a(data))


REQA = Frame(b"\x26", last_bits=7)
HLTA = _with_crc(b"\x50\x00")
GET_VERSION = _with_crc(b"\x60")


def take_inventory(exchange: Exchange) -> Inventory:
    """Reads and halts each tag in turn. An empty field costs one frame; a failed read is tried again."""
    uids: list[str] = []
    failures = 0
    more_expected = False
    while failures < MOST_FAILURES and len(uids) < MOST_TAGS:
        if not any(exchange(REQA) for _ in range(REQUESTS_WHEN_EXPECTED if more_expected else 1)):
            break
        selection = _Selection(exchange)
        uid = selection.run()
        more_expected = uid is None or selection.saw_collision
        if uid is None or uid in uids:
            failures += 1
        else:
            uids.append(uid)
        if uid is not None:
            exchange(HLTA)
    return Inventory(tuple(uids), unclear=more_expected)


def select_tag(exchange: Exchange, wanted: str) -> bool:
    """Makes `wanted` the active tag. Nothing is tried twice, and it depends on no other tag's answers."""
    return exchange(REQA) is not None and _Selection(exchange, _parts_by_code(wanted)).run() == wanted


def _parts_by_code(uid: str) -> dict[int, bytes]:
    raw = uid_bytes(uid)
    leading = [bytes([CASCADE_TAG]) + raw[start : start + 3] for start in range(0, len(raw) - 4, 3)]
    return dict(zip(SELECT_CODES, [*leading, raw[-4:]], strict=False))


def read_version(exchange: Exchange) -> bytes | None:
    """Asks the active tag for its make and size. NTAG21x answer; older tags fall silent."""
    return _checked_payload(exchange(GET_VERSION), length=8)


def _checked_payload(reply: Reply | None, length: int) -> bytes | None:
    if reply is None or reply.damaged or reply.collision_at is not None:
        return None
    payload = reply.data[:length]
    return payload if reply.data[length:] == crc_a(payload) else None


class _Selection:
    """Singles out one ready tag. A UID counts only once a tag has acknowledged every part of it.
    `favoured` names, for each level's code, the part that wins a collision there."""

    def __init__(self, exchange: Exchange, favoured: dict[int, bytes] | None = None) -> None:
        self._exchange = exchange
        self._favoured = favoured or {}
        self.saw_collision = False

    def run(self) -> str | None:
        uid = b""
        for code in SELECT_CODES:
            part = self._resolve_level(code)
            continues = None if part is None else self._select(code, part)
            if part is None or continues is None:
                return None
            if not continues:
                partial = not uid and part[0] == CASCADE_TAG
                return None if partial else format_uid(uid + part)
            if part[0] != CASCADE_TAG:
                return None
            uid += part[1:]
        return None

    def _resolve_level(self, code: int) -> bytes | None:
        """One tag's four bytes at this cascade level. Bits are counted from the lowest of the first byte."""
        known = 0
        count = 0
        while count < LEVEL_BITS:
            whole_bytes, spare_bits = divmod(count, 8)
            head = bytes([code, (2 + whole_bytes) << 4 | spare_bits])
            sent = known.to_bytes((count + 7) // 8, "little")
            reply = self._exchange(Frame(head + sent, last_bits=spare_bits, rx_align=spare_bits))
            if reply is None or reply.damaged or len(reply.data) > 5 - whole_bytes:
                return None
            heard = known | int.from_bytes(reply.data, "little") >> spare_bits << count
            if reply.collision_at is None:
                part = heard.to_bytes(5, "little")
                return part[:4] if len(reply.data) == 5 - whole_bytes and reduce(xor, part) == 0 else None
            self.saw_collision = True
            if code in self._favoured:
                return self._favoured[code]
            count = min(LEVEL_BITS, _bits_to_keep(count, reply.collision_at))
            known = heard & (1 << count) - 1
        return known.to_bytes(4, "little")

    def _select(self, code: int, part: bytes) -> bool | None:
        """Whether the UID goes on at the next level; None if no tag acknowledges."""
        reply = self._exchange(_with_crc(bytes([code, 0x70, *part, reduce(xor, part)])))
        if reply is not None and reply.collision_at is not None and part[0] == CASCADE_TAG:
            return True  # Tags of different makes share this part, and their SAKs differ.
        sak = _checked_payload(reply, length=1)
        return None if sak is None else bool(sak[0] & SAK_UID_CONTINUES)


def _bits_to_keep(known_bits: int, position: int) -> int:
    """Drivers disagree on whether a position counts from the cascade level, the first FIFO byte or the
    first bit received. Under each reading this gains a bit, and never passes the collision."""
    return max(known_bits + 1, position if position > known_bits else known_bits // 8 * 8 + position)
