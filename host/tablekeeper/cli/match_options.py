"""What the commands under `matches` share."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.core import home
from tablekeeper.core.locks import changing
from tablekeeper.core.outputs import OutputKind, write_output
from tablekeeper.records import players
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.parsing import find_game
from tablekeeper.records.selection import Selection, parse_day
from tablekeeper.records.store import MatchStore

IdArgument = Annotated[str, typer.Argument(metavar="ID", help='From "matches list".')]
FromOption = Annotated[
    str | None, typer.Option("--from", metavar="DAY", help="The first evening, as 2025-04-01.")
]
ToOption = Annotated[str | None, typer.Option("--to", metavar="DAY", help="The last evening.")]
GameOption = Annotated[str | None, typer.Option("--game", help="Only this game.")]
PlayerOption = Annotated[str | None, typer.Option("--player", help="Only this player's matches.")]
OutOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file instead.")]


@contextmanager
def opened_store() -> Iterator[MatchStore]:
    with closing(Database(database_path())) as database:
        yield MatchStore(database)


@contextmanager
def changed_store() -> Iterator[MatchStore]:
    with changing(home.data_folder()), opened_store() as store:
        yield store


def selection_of(
    store: MatchStore,
    first_day: str | None,
    last_day: str | None,
    game: str | None,
    player: str | None = None,
) -> Selection:
    with store.database.reading() as connection:
        person = None if player is None else players.require(connection, player).person
    return Selection(
        parse_day(first_day), parse_day(last_day), None if game is None else find_game(game).name, person
    )


def deliver(data: bytes, out: Path | None, kind: OutputKind) -> None:
    if out:
        write_output(out, data, kind)
    elif sys.stdout:
        sys.stdout.buffer.write(data)
