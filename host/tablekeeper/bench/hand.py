"""A hand that holds one sticker after another to the bench's pad."""

import random

from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.tag import BenchTag
from tablekeeper.devices.nfc.presence import GONE_AFTER_S
from tablekeeper.devices.nfc.uid import uid_bytes

# Long enough for the jig's quick test.
_HOLD_S = 2.5


class BenchHand:
    def __init__(self, pad: BenchPad, seed: int | None = None) -> None:
        self._pad = pad
        self._draw = random.Random(seed)
        self._held: BenchTag | None = None

    def touch(self, uid: str | None = None, answer_rate: float = 1.0, changes_uid: bool = False) -> None:
        """Lifts the last tag, and holds this one to the pad. With no UID, it is a new sticker."""
        # A UID's second part may not begin with 88, the cascade mark.
        raw = uid_bytes(uid) if uid else b"\x04" + self._draw.randbytes(2) + b"\x12" + self._draw.randbytes(3)
        arrives_s = self._pad.clock.now_s()
        if self._held:
            self._pad.field.remove(self._held)
            arrives_s += 2 * GONE_AFTER_S if self._held.uid == raw else 0
        self._held = BenchTag(
            raw, answer_rate, changes_uid=changes_uid, arrives_s=arrives_s, leaves_s=arrives_s + _HOLD_S
        )
        self._pad.field.add(self._held)
