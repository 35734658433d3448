"""Puts a table of tags into a deck, whole or not at all."""

from dataclasses import dataclass

from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import is_random_uid, parse_uid, turned_round
from tablekeeper.records.tag_book import Tag
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.tag_table import LIMIT_BYTES, MOST_ROWS, Row, format_table, read_rows

_MOST_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class Imported:
    new: int
    unchanged: int
    removed: int

    @property
    def text(self) -> Text:
        return Text(
            "Tags imported: {new}. Already there: {unchanged}. Removed: {removed}.",
            new=self.new,
            unchanged=self.unchanged,
            removed=self.removed,
        )


def import_table(
    text: str, source: object, deck: Deck, *, replace: bool = False, several: bool = False
) -> Imported:
    """With `replace` the table takes the place of the deck. With `several` a card may have many tags."""
    rows = read_rows(text, source)
    before = deck.tags()
    kept = [tag for tag in deck.book.all() if not (replace and deck.holds(tag))]
    draft = _Draft(deck, kept, several or deck.repeats())
    problems: list[Text] = []
    for row in rows:
        try:
            draft.add(row)
        except InputError as error:
            problems.append(at_line(source, row.line, error.text).text)
    if problems:
        raise InputError(_listed(problems))
    removed = [tag.uid for tag in before if replace and tag.uid not in draft.tags]
    _check_exportable({*draft.tags.values(), *filter(deck.holds, kept)})
    deck.change(forget=removed, save=draft.tags.values())
    unchanged = len(set(before) & set(draft.tags.values()))
    return Imported(len(draft.tags) - unchanged, unchanged, len(removed))


def _check_exportable(tags: set[Tag]) -> None:
    if len(tags) > MOST_ROWS or len(format_table(tags).encode()) > LIMIT_BYTES:
        raise InputError(
            Text(
                "The deck would have {count:,} tags, too many for its own export to be imported again. "
                "Import into another deck (--deck NAME).",
                count=len(tags),
            )
        )


class _Draft:
    """The table's tags so far. `add` refuses a row that is unusable, or conflicts with what is known."""

    def __init__(self, deck: Deck, kept: list[Tag], several: bool) -> None:
        self._deck = deck
        self._several = several
        self._kept = {tag.uid: tag for tag in kept}
        self._kept_by_card = {tag.card: tag for tag in kept if deck.holds(tag)}
        self._line_of_uid: dict[str, int] = {}
        self._line_of_card: dict[str | None, int] = {}
        self.tags: dict[str, Tag] = {}

    def add(self, row: Row) -> None:
        tag = self._deck.tag(parse_uid(row.uid), self._deck.find_card(row.card))
        if self.tags.get(tag.uid) == tag:
            return
        if conflict := self._conflict_of_uid(tag) or self._conflict_of_card(tag):
            raise InputError(conflict)
        self.tags[tag.uid] = tag
        self._line_of_uid[tag.uid] = self._line_of_card[tag.card] = row.line

    def _conflict_of_uid(self, tag: Tag) -> Text | None:
        if is_random_uid(tag.uid):
            return Text(
                "{uid} is a phone's kind of UID, which changes at each read or is the same on many phones. "
                "Use an NTAG sticker.",
                uid=tag.uid,
            )
        if tag.uid not in self._kept and (forwards := turned_round(tag.uid)):
            return Text(
                "{uid} is written last byte first, and no reader will report it. Write it as {forwards}.",
                uid=tag.uid,
                forwards=forwards,
            )
        if tag.uid in self.tags:
            return Text(
                "{uid} is card {card} here, but card {other} on line {line}. Correct one of the two.",
                uid=tag.uid,
                card=tag.card,
                other=self.tags[tag.uid].card,
                line=self._line_of_uid[tag.uid],
            )
        known = self._kept.get(tag.uid, tag)
        if known == tag:
            return None
        if self._deck.holds(known):
            return Text(
                "{uid} is already enrolled as card {card}. "
                "Correct this row, or replace the deck with the file (--replace).",
                uid=tag.uid,
                card=known.card,
            )
        return Text(
            "{uid} is already in use: {use}. "
            "Correct this row, or free the tag: tablekeeper tags forget {uid}",
            uid=tag.uid,
            use=self._deck.use_of(known),
        )

    def _conflict_of_card(self, tag: Tag) -> Text | None:
        if self._several or self._kept.get(tag.uid) == tag:
            return None
        if tag.card in self._line_of_card:
            return Text(
                "Card {card} already has a tag on line {line}. "
                "Correct one of the two, or allow several cards of a kind (--several).",
                card=tag.card,
                line=self._line_of_card[tag.card],
            )
        if tag.card in self._kept_by_card:
            return Text(
                "Card {card} already has the tag {uid}. "
                "Replace the deck with the file (--replace), or import into another deck (--deck NAME).",
                card=tag.card,
                uid=self._kept_by_card[tag.card].uid,
            )
        return None


def _listed(problems: list[Text]) -> Text:
    text = Text("Nothing was imported. Rows to correct: {count}.", count=len(problems))
    for problem in reversed(problems[:_MOST_PROBLEMS_SHOWN]):
        text = Text("{first}\n{rest}", first=problem, rest=text)
    return text
