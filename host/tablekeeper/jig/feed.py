"""Tells when the next tag is on the jig, while the last one may still lie there and flicker."""

import itertools
from dataclasses import dataclass

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.settings import GAINS_DB
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.jig.operator import Operator
from tablekeeper.jig.results import TagResult

# A weak tag is often silent while it lies there, so it must be missed for longer.
_GOOD_TAG_GONE_AFTER_POLLS = 24
_WEAK_TAG_GONE_AFTER_POLLS = 160
_POLLS_THAT_A_TEST_COUNTS_FOR = 20
_LISTEN_AFTER_PRESS_S = 1.0


class NoTagCame(TablekeeperError):
    def __init__(self, waited_s: float) -> None:
        super().__init__(
            Text("No new tag came in {seconds:g} s. Lay each on the pad in turn.", seconds=waited_s)
        )


@dataclass
class _Tested:
    gone_after_polls: int
    missed_polls: int = 0


class TagFeed:
    def __init__(self, clock: Clock, operator: Operator, patience_s: float) -> None:
        self._clock = clock
        self._operator = operator
        self._patience_s = patience_s
        self._lying: dict[str, _Tested] = {}

    def done_with(self, result: TagResult) -> None:
        for earlier in self._lying.values():
            if earlier.missed_polls:
                earlier.missed_polls += _POLLS_THAT_A_TEST_COUNTS_FOR
        if result.uid is not None:
            may_flicker = result.outcome == "fail" or result.reason == "weak_reader"
            polls = _WEAK_TAG_GONE_AFTER_POLLS if may_flicker else _GOOD_TAG_GONE_AFTER_POLLS
            self._lying[_identity(result.uid)] = _Tested(polls)

    def next_uid(self, reader: Reader, try_higher_gains: bool = False) -> str | None:
        """None if start is pressed and nothing answers."""
        working_db = reader.gain_db
        if working_db is None or not try_higher_gains:
            return self._wait(reader, [])
        uid = self._wait(reader, [gain_db for gain_db in GAINS_DB if gain_db >= working_db])
        reader.set_gain(working_db)
        return uid

    def _wait(self, reader: Reader, gains_db: list[int]) -> str | None:
        give_up_s = self._clock.now_s() + self._patience_s
        pressed_s: float | None = None
        gains = itertools.cycle(gains_db)
        while (now_s := self._clock.now_s()) < give_up_s:
            if gains_db:
                reader.set_gain(next(gains))
            if self._operator.pressed_start() and pressed_s is None:
                pressed_s = now_s
            uids = reader.poll().uids
            if new := self._newcomers(uids):
                return new[0]
            if uids:
                pressed_s = None  # The press was for a tag that has been tested already.
            if pressed_s is not None and now_s - pressed_s >= _LISTEN_AFTER_PRESS_S:
                return None
        raise NoTagCame(self._patience_s)

    def _newcomers(self, uids: tuple[str, ...]) -> list[str]:
        seen = set(map(_identity, uids))
        for identity, tested in list(self._lying.items()):
            tested.missed_polls = 0 if identity in seen else tested.missed_polls + 1
            if tested.missed_polls >= tested.gone_after_polls:
                del self._lying[identity]
        return [uid for uid in uids if _identity(uid) not in self._lying]


def _identity(uid: str) -> str:
    """A phone is one tag, however many UIDs it shows."""
    return "phone" if is_random_uid(uid) else uid
