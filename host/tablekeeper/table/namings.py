"""Tags that were named at the table in this match, so that a mis-tap can be taken back."""

from dataclasses import dataclass, replace

from tablekeeper.records.match import Match, Step
from tablekeeper.records.tag_book import Tag, TagBook


@dataclass(frozen=True)
class Naming:
    tag: Tag
    book: TagBook
    # The event that stood last when the tag was named.
    after: Step | None
    # The card's earlier sticker, which is most likely dead.
    old: Tag | None
    old_is_forgotten: bool = False


class Namings:
    def __init__(self) -> None:
        self._namings: list[Naming] = []
        self._is_shown = False

    @property
    def shown(self) -> Naming | None:
        """The latest one, until the table has answered it or has played on with nothing left to answer."""
        return self._namings[-1] if self._is_shown else None

    def add(self, tag: Tag, book: TagBook, match: Match) -> None:
        others = [other for other in book.all() if other != tag and replace(other, uid=tag.uid) == tag]
        has_one_old = tag.card and len(others) == 1 and not match.game.repeats_cards
        self._namings.append(Naming(tag, book, match.last_step, others[0] if has_one_old else None))
        self._is_shown = True

    def answer(self, forget_old: bool) -> None:
        if forget_old and (naming := self.shown) and naming.old:
            naming.book.change(forget=[naming.old.uid])
            self._namings[-1] = replace(naming, old_is_forgotten=True)
        self._is_shown = False

    def played_on(self, before: Match) -> None:
        if (naming := self.shown) and naming.old is None and before.last_step is not naming.after:
            self._is_shown = False

    def take_back(self) -> None:
        naming = self._namings[-1]
        restored = [naming.old] if naming.old and naming.old_is_forgotten else []
        naming.book.change(forget=[naming.tag.uid], save=restored)
        self._namings.pop()
        self._is_shown = False

    def take_back_at(self, *moments: Match) -> bool:
        """Whether the latest tag was named at one of these moments, and so has been taken back."""
        if was_then := any(
            naming.after is match.last_step for naming in self._namings[-1:] for match in moments
        ):
            self.take_back()
        return was_then
