"""From `--game` and `--deck` to a deck."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from tablekeeper.records.database import Database, database_path
from tablekeeper.records.store import MatchStore
from tablekeeper.records.tag_book import TagBook
from tablekeeper.tags.choosing import choose_deck
from tablekeeper.tags.deck import Deck

GameOption = Annotated[str, typer.Option("--game", metavar="GAME", help="The game that the cards belong to.")]
DeckOption = Annotated[str, typer.Option("--deck", metavar="NAME", help="Which copy of the game.")]
EditionOption = Annotated[
    str | None,
    typer.Option("--edition", metavar="NAME", help="For a game with editions. By default, the last played."),
]
SeveralOption = Annotated[bool, typer.Option("--several", help="The box holds several cards of a kind.")]


@contextmanager
def open_book() -> Iterator[TagBook]:
    with closing(Database(database_path())) as database:
        yield TagBook(database)


@contextmanager
def open_deck(game: str, deck: str, edition: str | None = None) -> Iterator[Deck]:
    with open_book() as book:
        yield choose_deck(MatchStore(book.database), book, game, deck, edition)
