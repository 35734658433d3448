"""The modes of enrolment: card by card as shown, in any order, and a roll call of what is enrolled."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.records.tag_book import Tag
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.enrolment import Enrolment, News, Offer
from tablekeeper.tags.inspection import LotTest


class InOrder(Enrolment):
    """Shows each card that lacks a tag, or the `cards` given. With `several` it stays until told to move on.

    Otherwise a new tag takes the place of the card's only one, or of `old_uid`.
    """

    def __init__(
        self,
        deck: Deck,
        lot: LotTest | None = None,
        several: bool = False,
        cards: Sequence[str] | None = None,
        old_uid: str | None = None,
    ) -> None:
        super().__init__(deck, lot, several)
        self._queue = list(deck.missing() if cards is None else cards)
        self.is_whole_deck = cards is None
        self._old_uid = old_uid

    @property
    def card(self) -> str | None:
        return next(iter(self._queue[self._position :]), None)

    @property
    def finished(self) -> bool:
        return self.card is None

    @property
    def can_go_back(self) -> bool:
        return super().can_go_back or self._earlier_card() is not None

    def skip(self) -> None:
        self._clear()
        if not self.finished:
            self._move_on(as_a_step=True)

    def back(self) -> None:
        """Before the first step of a resumed run lie the cards of the last one, which keep their tags."""
        if not super().can_go_back and (earlier := self._earlier_card()):
            self._queue.insert(0, earlier)
        super().back()

    def _earlier_card(self) -> str | None:
        order = list(self.deck.cards)
        place = order.index(self._queue[0]) if self._queue and self.is_whole_deck else 0
        return order[place - 1] if place else None

    def _wants(self, uid: str, known: Tag | None) -> bool:
        if self.card is None:
            return False
        if known == self.deck.tag(uid, self.card) and (self.several or self._old_uid not in (None, uid)):
            self.news = News("noted", Text("This card has been counted already. Take the next one."))
        elif known and known != self.deck.tag(uid, self.card):
            self._refuse_as_used(known, Text("Use it for this card instead"))
        return self.news is None

    def _take(self, uid: str) -> None:
        if card := self.card:
            self._save(self.deck.tag(uid, card), instead_of=self._replaced(card))
            if not self.several:
                self._move_on(as_a_step=False)

    def _replaced(self, card: str) -> list[str]:
        if self._old_uid:
            return [self._old_uid]
        uids = self.deck.uids_of(card)
        return uids if len(uids) == 1 and not self.several else []


class AnyOrder(Enrolment):
    """The owner touches any card, and says which it is."""

    def name(self, card: str) -> None:
        if (uid := self.unnamed) is None:
            return
        tag = self.deck.tag(uid, card)
        others = [other for other in self.deck.uids_of(card) if other != uid]
        if self.several or len(others) != 1:
            self._save(tag)
            self.unnamed = self.offer = None
            return
        self._refuse(
            Text("That card has a tag already: {card}. Choose another card.", card=self.deck.label(card)),
            Offer(uid, Text("Replace its old sticker"), lambda: self._save(tag, instead_of=others)),
        )

    def ignore(self) -> None:
        if self.unnamed:
            self._save(Tag(self.unnamed, deck=None))
            self.unnamed = self.offer = None

    def skip(self) -> None:
        self._clear()

    def _wants(self, uid: str, known: Tag | None) -> bool:
        if known:
            self._refuse_as_used(known, Text("Name it anew"))
        return known is None

    def _take(self, uid: str) -> None:
        self.unnamed = uid


class RollCall(Enrolment):
    """The owner touches every card in the box. What has not come by is missing. It changes no tag."""

    def __init__(self, deck: Deck, lot: LotTest | None = None) -> None:
        super().__init__(deck, lot)
        self._seen: frozenset[str] = frozenset()

    @property
    def finished(self) -> bool:
        return not self.unseen()

    def unseen(self) -> list[Tag]:
        return [tag for tag in self.deck.tags() if tag.uid not in self._seen and tag.card in self.deck.cards]

    def progress(self) -> tuple[int, int]:
        return len(self._seen), len(self._seen) + len(self.missing())

    def missing(self) -> list[str]:
        places = {card: place for place, card in enumerate(self.deck.cards)}
        return sorted(
            [*self.deck.missing(), *(tag.card or "" for tag in self.unseen())], key=places.__getitem__
        )

    def _wants(self, uid: str, known: Tag | None) -> bool:
        if known is None:
            self._refuse(Text("This tag is not enrolled. Put the card aside, and enrol it afterwards."))
        elif not self.deck.holds(known):
            self._refuse_as_used(known)
        elif uid in self._seen:
            self.news = News("noted", Text("This card has been counted already. Take the next one."))
        return self.news is None

    def _take(self, uid: str) -> None:
        self._seen |= {uid}
        if known := self.deck.book.find(uid):
            self.news = News("done", Text("Present: {card}.", card=self.deck.label(known.card or "")))
