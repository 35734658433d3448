"""From the names that an owner gives to a deck."""

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition, part_of
from tablekeeper.editions.likeliest import editions_of
from tablekeeper.records.parsing import find_game
from tablekeeper.records.store import MatchStore
from tablekeeper.records.tag_book import TagBook
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.tag_table import folded


def choose_deck(
    store: MatchStore, book: TagBook, game_name: str, deck_name: str, edition_name: str | None = None
) -> Deck:
    game = find_game(folded(game_name))
    options = game.options_model()
    if edition_name or game.editions:
        option = part_of(game).option
        editions = editions_of(store, game)
        edition = _named(editions, edition_name) if edition_name else editions[0]
        options = options.model_copy(update={option: edition.record})
    return Deck(book, game, options, deck_name)


def _named(editions: list[Edition], name: str) -> Edition:
    for edition in editions:
        if folded(name) in (folded(edition.name), shelf.file_stem(edition.name)):
            return edition
    names = [f'"{edition.name}"' for edition in editions]
    raise InputError(
        Text('There is no edition "{name}". The editions are {known}.', name=name[:100], known=names)
    )
