"""Tags that crossed a reader, kept in order while the table is asked about the first of them."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.games.values import Card, Reading
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import Tag, TagBook

# More than a whole scanned deal. Past this, nobody is looking at the question.
LONGEST_QUEUE = 100


@dataclass(frozen=True)
class Arrival:
    """The tags that one poll found new."""

    uids: tuple[str, ...]
    source: Source
    book: TagBook
    # The ID of the reader that sensed them.
    reader: str
    # Whose card it is, where that is known.
    seat: int | None = None


@dataclass(frozen=True)
class UnknownTag:
    uid: str


@dataclass(frozen=True)
class WhichFirst:
    tags: tuple[Tag, ...]


Question = UnknownTag | WhichFirst


@dataclass(frozen=True)
class Ready:
    card: Card
    source: Source


@dataclass(frozen=True)
class Unusable:
    why: Text


class ArrivalQueue:
    def __init__(self) -> None:
        self._arrivals: deque[Arrival] = deque()
        self._last_card: Tag | None = None
        self.question: Question | None = None

    def __len__(self) -> int:
        return len(self._arrivals)

    def add(self, arrival: Arrival) -> None:
        if len(arrival.uids) == 1 and self.choose_first(arrival.uids[0]):
            return
        queued = {uid for waiting in self._arrivals for uid in waiting.uids}
        # A phone shows a new UID at every read, so it could never be named or ignored.
        uids = tuple(uid for uid in arrival.uids if uid not in queued and not is_random_uid(uid))
        if uids and len(self) < LONGEST_QUEUE:
            self._arrivals.append(replace(arrival, uids=uids))

    def clear(self) -> None:
        self._arrivals.clear()
        self.question = None

    def choose_first(self, uid: str) -> bool:
        """Answers `WhichFirst`, if that is being asked about this tag."""
        if not (isinstance(self.question, WhichFirst) and uid in self._arrivals[0].uids):
            return False
        both = self._arrivals.popleft()
        self._arrivals.appendleft(replace(both, uids=tuple(other for other in both.uids if other != uid)))
        self._arrivals.appendleft(replace(both, uids=(uid,)))
        self.question = None
        return True

    def name(self, tag: Tag) -> tuple[Tag, TagBook] | None:
        """Answers `UnknownTag`, if that is being asked about this tag. A card joins the deck in play."""
        if self.question != UnknownTag(tag.uid):
            return None
        book = self._arrivals[0].book
        if self._last_card and self._last_card.game == tag.game:
            tag = replace(tag, deck=self._last_card.deck)
        book.save(tag)
        self.question = None
        return tag, book

    def take(self, game: str, reading: Callable[[str | None], Reading]) -> Ready | Unusable | None:
        """The next card that means something. `None` if there is none, or a question comes first."""
        self.question = None
        while self._arrivals:
            arrival = self._arrivals[0]
            tags = {uid: arrival.book.find(uid) for uid in arrival.uids}
            readings = {uid: reading_of(tag, game, reading) for uid, tag in tags.items()}
            live = {uid: tag for uid, tag in tags.items() if readings[uid] is not Reading.IGNORED}
            if live:
                return self._take_live(live, game, face_down=Reading.FACE_DOWN in readings.values())
            self._arrivals.popleft()
        return None

    def _take_live(self, tags: dict[str, Tag | None], game: str, face_down: bool) -> Ready | Unusable | None:
        known = tuple(tag for tag in tags.values() if tag)
        if len(tags) > 1 and face_down:
            # Asking which came first would show their faces.
            return Unusable(
                Text("Two cards were read at once, so neither counted. Touch them again, one at a time.")
            )
        if any(tag.game != game for tag in known):
            return Unusable(Text("That tag belongs to another game. Put it aside."))
        if len(known) < len(tags):
            self.question = UnknownTag(next(uid for uid, tag in tags.items() if tag is None))
        elif len(known) > 1:
            self.question = WhichFirst(known)
        else:
            self._last_card = known[0]
        if self.question:
            return None
        arrival = self._arrivals.popleft()
        return Ready(Card(known[0].card or "", arrival.seat), arrival.source)


def reading_of(tag: Tag | None, game: str, reading: Callable[[str | None], Reading]) -> Reading:
    if tag and tag.game is None:
        return Reading.IGNORED
    return reading(tag.card if tag and tag.game == game else None)
