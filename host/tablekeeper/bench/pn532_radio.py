"""What a PN532 does with the commands that reach its antenna, on a serial line or inside an ACR122U."""

from tablekeeper.bench.field import Field
from tablekeeper.bench.tag import BenchTag
from tablekeeper.core.clock import Clock

_ENDLESS_RETRIES = 0xFF
_RECEIVER_GAIN_DB = 38
_TRY_S = 0.005
_TIMED_OUT = b"\x01"


class Pn532Radio:
    """As after power-up. `waits_for_a_tag` is true of a poll that has no limit, and so no answer yet."""

    def __init__(self, field: Field, clock: Clock) -> None:
        self.waits_for_a_tag = False
        self._field = field
        self._clock = clock
        self._retries = _ENDLESS_RETRIES
        self._selected: list[BenchTag] = []
        self._halted: list[BenchTag] = []
        field.switch(False)

    def answer(self, code: int, arguments: bytes) -> bytes | None:
        """None for a command that it does not know."""
        self.waits_for_a_tag = False
        match code, *arguments:
            case 0x32, 0x01, field_on:
                self._switch(bool(field_on & 1))
            case 0x32, 0x05, _, _, retries:
                self._retries = retries
            case 0x32, 0x02, _, _, _:
                pass  # Timeouts, which nothing here is slow enough to meet.
            case 0x4A, 1 | 2 as most, 0x00:
                return self._list_targets(most)
            case 0x42, 0x60:
                version = self._selected[-1].version if self._selected else None
                return b"\x00" + version if version else _TIMED_OUT
            case 0x44 | 0x52, _:
                self._halted += self._selected
                self._selected = []
                return b"\x00"
            case _:
                return None
        return b""

    def _switch(self, on: bool) -> None:
        self._field.switch(on)
        if not on:
            self._selected = []
            self._halted = []

    def _list_targets(self, most: int) -> bytes:
        self._field.switch(True)
        # A selected tag takes the first request as an unexpected frame.
        deaf = self._halted + self._selected
        found: list[BenchTag] = []
        for _ in range(self._retries + 1):
            awake = [tag for tag in self._field.powered_tags(_RECEIVER_GAIN_DB) if tag not in deaf]
            found = [tag for tag in awake if self._field.carries(_frames_to_select(tag))][:most]
            self._clock.sleep(_TRY_S)
            if found:
                break
        self.waits_for_a_tag = not found and self._retries == _ENDLESS_RETRIES
        # To look for a further tag, it halts the ones that it has.
        self._selected = found[-1:] if len(found) == most else []
        self._halted += [tag for tag in found if tag not in self._selected]
        return bytes([len(found)]) + b"".join(
            bytes([number, 0x00, (len(tag.uid) // 3 - 1) << 6 | 0x04, tag.sak, len(tag.uid)]) + tag.uid
            for number, tag in enumerate(found, 1)
        )


def _frames_to_select(tag: BenchTag) -> int:
    """The request, then anticollision and select at each level, each with its answer."""
    return 2 + 4 * (len(tag.uid) // 3)
