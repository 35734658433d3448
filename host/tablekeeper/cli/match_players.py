"""The commands under `matches` that are about players."""

from typing import Annotated

import typer
from rich import box
from rich.table import Table

from tablekeeper.cli.console import say, tell
from tablekeeper.cli.match_options import (
    FromOption,
    GameOption,
    OutOption,
    ToOption,
    changed_store,
    deliver,
    opened_store,
    selection_of,
)
from tablekeeper.cli.score_sheet import cell, print_table
from tablekeeper.core.outputs import OutputKind
from tablekeeper.core.words import Text
from tablekeeper.records import exports, figures, players
from tablekeeper.records.roster import Roster
from tablekeeper.records.season import Seasons, Share

app = typer.Typer()

_SEASON = OutputKind(exports.is_season, keeps_earlier=True)


@app.command("players")
def show_players(first_day: FromOption = None, last_day: ToOption = None, game: GameOption = None) -> None:
    """Show each player's wins and other figures. Bench matches do not count.

    Example: tablekeeper matches players
    """
    with opened_store() as store:
        season = Seasons(store.database).of(selection_of(store, first_day, last_day, game))
        by_game = figures.by_game(season, Roster(store.database))
    if not by_game:
        tell(Text("No real match has been finished yet. Bench matches do not count."))
    for found in by_game:
        headings = [say(found.game.title), say(Text("Wins")), *map(say, found.labels)]
        table = Table(*headings, box=box.SIMPLE, show_edge=False)
        for player in found.players:
            table.add_row(cell(player.name), *map(_share, [player.wins, *player.tallies]))
        print_table(table)
        print()


@app.command("season")
def show_season(
    first_day: FromOption = None,
    last_day: ToOption = None,
    game: GameOption = None,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Give it as CSV, with the games' own figures.")
    ] = False,
    out: OutOption = None,
) -> None:
    """Show the season's table, by rating.

    Example: tablekeeper matches season --from 2025-04-01 --to 2026-03-31
    """
    with opened_store() as store:
        season = Seasons(store.database).of(selection_of(store, first_day, last_day, game))
        roster = Roster(store.database)
    if as_csv or out:
        deliver(exports.season_csv(season, roster), out, _SEASON)
        return
    headings = (Text("Rank"), Text("Player"), Text("Rating"), Text("Wins"))
    table = Table(*map(say, headings), box=box.SIMPLE, show_edge=False)
    for place in figures.season_table(season, roster):
        table.add_row(str(place.rank), cell(place.player.name), str(place.rating), _share(place.wins))
    print_table(table)


@app.command()
def names() -> None:
    """List the players, with their other spellings.

    Example: tablekeeper matches names
    """
    table = Table(say(Text("Player")), say(Text("Other spellings")), box=box.SIMPLE, show_edge=False)
    with opened_store() as store:
        for player in Roster(store.database).everyone():
            table.add_row(cell(player.name), cell(", ".join(player.all_names[1:])))
    print_table(table)


@app.command()
def rename(old: str, new: str) -> None:
    """Rename a player. If another has the new name, the two are merged. The log keeps what was typed.

    Example: tablekeeper matches rename たなか 田中
    """
    with changed_store() as store, store.database.transaction() as connection:
        has_merged = players.rename(connection, old, new)
    if has_merged:
        tell(Text('{old} is merged into {new}. "tablekeeper matches unmerge" undoes that.', old=old, new=new))
    else:
        tell(Text("{old} is now called {new}.", old=old, new=new))


@app.command()
def unmerge(name: Annotated[str, typer.Argument(help="The name that was merged into another.")]) -> None:
    """Undo a merge, however long ago it was.

    Example: tablekeeper matches unmerge たなか
    """
    with changed_store() as store, store.database.transaction() as connection:
        players.unmerge(connection, name)
    tell(Text("{name} is a player of their own again.", name=name))


def _share(share: Share) -> str:
    return f"{share.hits}/{share.tries} ({share.percent}%)" if share.tries else "-"
