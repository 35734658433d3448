"""Which reader lies at which seat, learnt from one card that is laid on each mat in turn. No device here."""

from collections import deque
from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.settings import MOST_SEATS
from tablekeeper.devices.nfc.uid import is_random_uid

# About a third of a second. A card that is carried across a mat, or a stray read of a neighbour's, is less.
POLLS_REMEMBERED = 10
_READS_TO_LIE = 7
_READS_OF_CROSS_TALK = 3
_LATEST_POLLS = 5


class SeatOrder:
    """`readers` has a name for each seat so far. One thread may use it at a time."""

    def __init__(self) -> None:
        self.readers: list[str] = []
        self.remark: Text | None = None
        self._polls: dict[str, deque[Sequence[str]]] = {}
        # By reader, the cards that have had their effect, or lay there from the start.
        self._resting: dict[str, set[str]] = {}

    def note_poll(self, reader: str, uids: Sequence[str]) -> None:
        polls = self._polls.setdefault(reader, deque(maxlen=POLLS_REMEMBERED))
        polls.append([uid for uid in uids if not is_random_uid(uid)])
        seen = {uid for poll in polls for uid in poll}
        if len(polls) < POLLS_REMEMBERED:
            self._resting[reader] = seen
            return
        self._resting[reader] &= seen
        for uid in seen - self._resting[reader]:
            if self._reads(reader, uid, POLLS_REMEMBERED) >= _READS_TO_LIE:
                self._resting[reader].add(uid)
                self._laid(reader, uid)

    def is_listening_to(self, reader: str) -> bool:
        return len(self._polls.get(reader, ())) == POLLS_REMEMBERED

    def forget_polls(self, reader: str) -> None:
        """What lies on a reader when it comes back has not just been laid."""
        self._polls.pop(reader, None)

    def add(self, reader: str) -> None:
        if len(self.readers) < MOST_SEATS:
            self.readers = [*self.readers, reader]
        self.remark = None

    def back(self) -> None:
        self.readers = self.readers[:-1]
        self.remark = None

    def _laid(self, reader: str, uid: str) -> None:
        others = (other for other in self._polls if other != reader)
        if any(self._reads(other, uid, _LATEST_POLLS) >= _READS_OF_CROSS_TALK for other in others):
            self.remark = Text("Two readers read that card. Move the mats further apart, and lay it again.")
        elif reader in self.readers:
            number = self.readers.index(reader) + 1
            self.remark = Text("That mat is seat {number} already. Go on to the next.", number=number)
        else:
            self.add(reader)

    def _reads(self, reader: str, uid: str, latest: int) -> int:
        return sum(uid in poll for poll in list(self._polls[reader])[-latest:])


def what_changed(before: dict[int, str], after: Sequence[str]) -> list[Text]:
    """The cables that were not where the settings had them."""
    seat_before = {reader: seat for seat, reader in before.items() if after.count(reader) == 1}
    moved = {seat: seat_before[reader] for seat, reader in enumerate(after) if reader in seat_before}
    changes = []
    for seat, earlier in moved.items():
        if moved.get(earlier) != seat:
            changes.append(
                Text(
                    "The reader of seat {earlier} is at seat {number} now.",
                    earlier=earlier + 1,
                    number=seat + 1,
                )
            )
        elif seat < earlier:
            changes.append(
                Text(
                    "The cables of seats {first} and {second} were swapped.",
                    first=seat + 1,
                    second=earlier + 1,
                )
            )
    return changes
