"""What lies on each seat's mat, and since when, from polls that miss tags now and then.

A stay is one tag on one mat, from its first read until it has been silent for a while. Stays are kept after
they end, since a trick may be gathered before the table has caught up with it. No clock or game here.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tablekeeper.devices.nfc.presence import GONE_AFTER_S
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import TagBook

# Between its first read and its last. A card that lies for 0.3 s gets that much from polls 60 ms apart.
RESTED_S = 0.18
# One card of a hand may be read for a while without the others.
_RESTED_AFTER_A_HAND_S = 0.3
_FEWEST_READS = 3
# A weak sticker rests too, though it answers fewer than half of the polls.
_READS_OF_A_WEAK_TAG = 12
# A host that has stalled has not looked.
_MISSES_OF_A_LIFT = 4
_READS_TO_COMPARE = 8
_POLLS_TO_COMPARE_CLOSELY = 20
_REMEMBERED_S = 120.0
_MOST_STAYS = 400


@dataclass(frozen=True)
class MatPoll:
    seat: int
    uids: tuple[str, ...]
    at_s: float
    # A phone names a tag once, and cannot tell when it leaves.
    is_pushed: bool
    source: Source
    book: TagBook


@dataclass(eq=False)
class Stay:
    uid: str
    # The poll that found it.
    arrival: MatPoll
    # Not a card that has been played already, nor a tag that the table ignores.
    is_playable: bool
    last_read_s: float
    # False once it has counted, or if it may be lying face down. It must then be lifted to count.
    is_fresh: bool = True
    is_lying: bool = True
    reads: int = 0
    polls: int = 0
    misses_in_a_row: int = 0

    @property
    def seat(self) -> int:
        return self.arrival.seat

    @property
    def first_read_s(self) -> float:
        return self.arrival.at_s

    @property
    def was_lifted(self) -> bool:
        return not self.is_lying and not self.arrival.is_pushed

    def overlaps(self, other: "Stay") -> bool:
        """A tag that has only just fallen silent may still be there."""
        return all(
            one.is_lying or two.first_read_s <= one.last_read_s for one, two in ((self, other), (other, self))
        )

    def note(self, poll: MatPoll) -> None:
        if self.uid in poll.uids:
            self.polls += self.misses_in_a_row + 1
            self.reads += 1
            self.misses_in_a_row = 0
            self.last_read_s = poll.at_s
        else:
            self.misses_in_a_row += 1
            is_silent = poll.at_s - self.last_read_s >= GONE_AFTER_S
            self.is_lying = not (is_silent and self.misses_in_a_row >= _MISSES_OF_A_LIFT)


class Mats:
    def __init__(self) -> None:
        # In the order of their first reads.
        self.stays: list[Stay] = []
        self.polled_s: dict[int, float] = {}
        self.now_s = 0.0

    def note(self, poll: MatPoll, is_playable: Callable[[TagBook, str], bool]) -> None:
        self.polled_s[poll.seat] = poll.at_s
        self.now_s = max(self.now_s, poll.at_s)
        lying = self.lying(poll.seat)
        for uid in poll.uids:
            if all(stay.uid != uid for stay in lying):
                lying.append(self._begin(uid, poll, is_playable(poll.book, uid)))
        for stay in lying:
            stay.note(poll)

    def lying(self, seat: int) -> list[Stay]:
        return [stay for stay in self.stays if stay.is_lying and stay.arrival.seat == seat]

    def lose_sight_of(self, seat: int) -> None:
        """Its reader is gone, so nothing is known of what lies there."""
        self.stays = [stay for stay in self.stays if stay.seat != seat]

    def forget_lifted(self, before_s: float) -> None:
        self.stays = [stay for stay in self.stays if stay.is_lying or stay.last_read_s >= before_s]

    def latest(self, stay: Stay) -> Stay:
        """The same card on the same mat, if it was lifted and put back."""
        again = (other for other in reversed(self.stays) if (other.uid, other.seat) == (stay.uid, stay.seat))
        return next(again, stay)

    def elsewhere(self, stay: Stay) -> Iterator[Stay]:
        """The same tag, as other seats' readers read it at the same time."""
        for other in self.stays:
            if other.uid == stay.uid and other.seat != stay.seat and other.overlaps(stay):
                yield other

    def beside(self, stay: Stay) -> Iterator[Stay]:
        """The other unplayed cards that its mat held at the same time."""
        for other in self.stays:
            if other.is_playable and other.seat == stay.seat and other is not stay and other.overlaps(stay):
                yield other

    def _begin(self, uid: str, poll: MatPoll, is_playable: bool) -> Stay:
        stay = Stay(uid, poll, is_playable, poll.at_s, is_fresh=is_playable)
        self.forget_lifted(poll.at_s - _REMEMBERED_S)
        self.stays = [*self.stays[-_MOST_STAYS:], stay]
        return stay


def has_rested(stay: Stay, others: list[Stay], since_s: float) -> bool:
    """Whether it lay still after that moment, and alone. Several unplayed cards at once are a hand."""
    is_steady = 2 * stay.reads >= stay.polls or stay.reads >= _READS_OF_A_WEAK_TAG
    start_s = max(stay.first_read_s, since_s)
    if stay.reads < _FEWEST_READS or not is_steady or stay.last_read_s - start_s < RESTED_S:
        return False
    if all(other.first_read_s - start_s >= RESTED_S for other in others):
        return True
    return all(
        not other.is_lying and stay.last_read_s - other.last_read_s >= _RESTED_AFTER_A_HAND_S
        for other in others
    )


def reads_far_better(stay: Stay, other: Stay) -> bool:
    """Of one tag on two mats. Shares are compared, since a mat with a pile on it is polled less often."""
    if stay.reads < _READS_TO_COMPARE:
        return False
    polls = other.polls + (other.misses_in_a_row if other.reads < _READS_TO_COMPARE else 0)
    ratio = (other.reads / polls) / (stay.reads / stay.polls)
    return ratio <= (0.7 if polls >= _POLLS_TO_COMPARE_CLOSELY else 0.5)
