"""Keeps stickers with their cards when an edition is edited."""

from difflib import SequenceMatcher

from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition
from tablekeeper.records.tag_book import Tag, TagBook


def follow_renames(book: TagBook, before: Edition, after: Edition) -> None:
    """Call it once `after` is saved. A name that another saved edition still has keeps its stickers."""
    old_cards = _cards(before)
    new_cards = _cards(after)
    in_use = {card for saved in shelf.saved_editions() if saved.edition for card in _cards(saved.edition)}
    renamed: dict[str | None, str] = {}
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old_cards, new_cards, False
    ).get_opcodes():
        gone = [card for card in old_cards[old_start:old_end] if card not in new_cards]
        come = [card for card in new_cards[new_start:new_end] if card not in old_cards]
        renamed |= {old: new for old, new in zip(gone, come, strict=False) if old not in in_use}
    tags = [tag for tag in book.all() if tag.game == after.game.name and tag.card in renamed]
    if tags:
        book.change(save=[Tag(tag.uid, tag.game, renamed[tag.card], tag.deck) for tag in tags])


def _cards(edition: Edition) -> list[str]:
    options = edition.game.options_model().model_copy(update={edition.part.option: edition.record})
    return list(edition.game.cards(options))
