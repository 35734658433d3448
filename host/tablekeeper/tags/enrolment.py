"""What the modes of enrolment share: judging a touch, offering a way out of a refusal, and going back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from tablekeeper.core.errors import DeviceError, TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.records.tag_book import Tag
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.inspection import CHANGING_UID, LotTest, Unfit, result_text, steady_uid

Examination = Callable[[Reader], str | None]


@dataclass(frozen=True)
class News:
    kind: Literal["done", "noted", "refused"]
    text: Text


@dataclass(frozen=True)
class Offer:
    """Something that is done only if the owner says so."""

    uid: str
    label: Text
    act: Callable[[], None]


@dataclass(frozen=True)
class _Step:
    position: int
    added: str | None = None
    removed: tuple[Tag, ...] = ()


class Enrolment(ABC):
    """Every change is saved at once, so stopping loses nothing. One thread may change it at a time."""

    def __init__(self, deck: Deck, lot: LotTest | None = None, several: bool = False) -> None:
        self.deck = deck
        self.lot = lot
        self.several = several
        self.news: News | None = None
        self.offer: Offer | None = None
        self.test_result: Text | None = None
        self.testing = False
        # The tag that waits for its name.
        self.unnamed: str | None = None
        self._position = 0
        self._steps: list[_Step] = []

    @property
    def card(self) -> str | None:
        """The card that the owner is asked to touch, or None if any will do."""
        return None

    @property
    def finished(self) -> bool:
        return False

    @property
    def can_go_back(self) -> bool:
        return bool(self._steps)

    def progress(self) -> tuple[int, int]:
        return len(self.deck.cards) - len(self.deck.missing()), len(self.deck.cards)

    def missing(self) -> list[str]:
        return self.deck.missing()

    def touch(self, uids: tuple[str, ...], reader: Reader) -> None:
        """Never raises for a fault of the reader or the disk: that becomes the news."""
        self.touch_through(uids, lambda examine: examine(reader))

    def touch_through(self, uids: tuple[str, ...], with_reader: Callable[[Examination], str | None]) -> None:
        """For a reader that another thread owns. The part that `with_reader` runs there saves nothing."""
        self._clear()
        try:
            if uid := with_reader(lambda reader: self._judge(steady_uid(uids, reader), reader)):
                self._take(uid)
        except DeviceError as error:
            self._refuse(
                Text("{state} {remark}", state=error.text, remark=Text("Then touch the card again."))
            )
        except TablekeeperError as error:
            self._refuse(error.text)

    def is_the_same_phone(self, news_before: News | None) -> bool:
        """A phone arrives anew at every poll, and is worth one refusal."""
        return news_before is not None and news_before.text == CHANGING_UID and self.news == news_before

    def accept_offer(self) -> None:
        if offer := self.offer:
            self._clear()
            offer.act()

    def report_silence(self) -> None:
        """The owner has laid a card on the pad, and nothing answered."""
        if self.lot:
            self._clear()
            self._refuse(self.lot.count_dead())

    def back(self) -> None:
        self._clear()
        if not self._steps:
            return
        step = self._steps[-1]
        self.deck.book.change(forget=[step.added] if step.added else [], save=step.removed)
        self._position = self._steps.pop().position
        if step.added:
            self.news = News("noted", Text("Taken back: {uid}.", uid=step.added))

    @abstractmethod
    def _wants(self, uid: str, known: Tag | None) -> bool:
        """Whether the tag is worth testing and taking. If not, says why."""

    @abstractmethod
    def _take(self, uid: str) -> None: ...

    def _judge(self, uid: str, reader: Reader) -> str | None:
        """The UID, if the tag is to be taken."""
        if self.lot and uid == self.lot.reference_uid:
            self._passes(self.lot, uid, reader)
            self.news = News("noted", Text("That is the reference tag. It is not enrolled."))
            self.offer = None
            return None
        is_wanted = self._wants(uid, self.deck.book.find(uid))
        return uid if is_wanted and (not self.lot or self._passes(self.lot, uid, reader)) else None

    def _passes(self, lot: LotTest, uid: str, reader: Reader) -> bool:
        self.testing = True
        try:
            result = lot.test(uid, reader)
        finally:
            self.testing = False
        if result.outcome == "error":
            raise Unfit(result_text(result))
        if result.outcome == "fail" and uid != lot.reference_uid:
            self._refuse(result_text(result), Offer(uid, Text("Keep it anyway"), lambda: self._take(uid)))
            return False
        self.test_result = result_text(result)
        return True

    def _refuse_as_used(self, known: Tag, label: Text | None = None) -> None:
        why = Text("This tag is already in use: {use}.", use=self.deck.use_of(known))
        self._refuse(why, Offer(known.uid, label, lambda: self._take(known.uid)) if label else None)

    def _save(self, tag: Tag, instead_of: Sequence[str] = ()) -> None:
        removed = tuple(filter(None, map(self.deck.book.find, [tag.uid, *instead_of])))
        self.deck.book.change(forget=instead_of, save=[tag])
        self._steps.append(_Step(self._position, tag.uid, removed))
        if tag.card is None:
            self.news = News("done", Text("{uid} is ignored from now on.", uid=tag.uid))
        else:
            self.news = News("done", Text("Enrolled: {card}.", card=self.deck.label(tag.card)))

    def _move_on(self, as_a_step: bool) -> None:
        if as_a_step:
            self._steps.append(_Step(self._position))
        self._position += 1

    def _refuse(self, why: Text, offer: Offer | None = None) -> None:
        self.news = News("refused", why)
        self.offer = offer

    def _clear(self) -> None:
        self.news = self.offer = self.test_result = self.unnamed = None
