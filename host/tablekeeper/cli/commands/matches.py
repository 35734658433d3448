"""`tablekeeper matches`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from tablekeeper.cli import match_players
from tablekeeper.cli.console import say, tell, terminal_translator
from tablekeeper.cli.match_options import (
    FromOption,
    GameOption,
    IdArgument,
    OutOption,
    PlayerOption,
    ToOption,
    changed_store,
    deliver,
    opened_store,
    selection_of,
)
from tablekeeper.cli.score_sheet import cell, print_table
from tablekeeper.core.outputs import OutputKind
from tablekeeper.core.words import Text
from tablekeeper.records import exports
from tablekeeper.records.importing import describe_effect, import_transcript
from tablekeeper.records.roster import Roster
from tablekeeper.records.selection import EVERYTHING
from tablekeeper.records.store import Summary, UnreadableMatch
from tablekeeper.records.transcript import read_transcript

app = typer.Typer(
    name="matches", no_args_is_help=True, help="Stored matches.\n\nExample: tablekeeper matches list"
)
app.add_typer(match_players.app)

# Each may have come from another machine, or have been added to.
_TRANSCRIPT = OutputKind(exports.is_transcript, keeps_earlier=True, private=True)
_SHEET = OutputKind(exports.is_score_sheet, keeps_earlier=True)
_RESULTS = OutputKind(exports.is_results, keeps_earlier=True)


@app.command("list")
def list_matches(
    first_day: FromOption = None,
    last_day: ToOption = None,
    game: GameOption = None,
    player: PlayerOption = None,
    removed: Annotated[bool, typer.Option("--removed", help="List the removed matches instead.")] = False,
) -> None:
    """List the stored matches, newest first.

    Example: tablekeeper matches list
    """
    with opened_store() as store:
        selection = replace(selection_of(store, first_day, last_day, game, player), removed=removed)
        roster = Roster(store.database)
        summaries = [
            roster.as_known(each) if isinstance(each, Summary) else each
            for each in store.listing(selection=selection)
        ]
    if not summaries:
        tell(
            Text("No match has been played yet.")
            if selection == EVERYTHING
            else Text("No match fits these filters.")
        )
        return
    headings = (Text("Started"), Text("Game"), Text("Scores"), Text("State"))
    table = Table("ID", *map(say, headings), box=box.SIMPLE, show_edge=False)
    for summary in summaries:
        table.add_row(*map(cell, _row(summary)))
    print_table(table)


def _row(summary: Summary | UnreadableMatch) -> list[str]:
    if isinstance(summary, UnreadableMatch):
        return [summary.id, "", "", "", say(Text("unreadable"))]
    scores = zip(summary.header.players, summary.result["scores"], strict=True)
    marks = [Text("finished") if summary.result["finished"] else Text("unfinished")]
    chronicle = summary.header.game.chronicle
    if chronicle and summary.progress and not summary.result["finished"]:
        marks.append(chronicle.whereabouts(summary.progress))
    if summary.bench:
        marks.append(Text("bench match"))
    return [
        summary.id,
        f"{summary.started_at.astimezone():%Y-%m-%d %H:%M}",
        say(summary.header.game.title),
        ", ".join(f"{name} {score}" for name, score in scores),
        ", ".join(map(say, marks)),
    ]


@app.command()
def remove(
    match_id: IdArgument,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
) -> None:
    """Take a match out of the lists and figures. Its log is kept.

    Example: tablekeeper matches remove 3
    """
    with changed_store() as store:
        store.set_removed(match_id, removed=not undo)
    if undo:
        tell(Text("Match {id} is back.", id=match_id))
    else:
        tell(Text("Match {id} is removed. The same command with --undo brings it back.", id=match_id))


@app.command()
def export(
    match_id: IdArgument,
    as_csv: Annotated[bool, typer.Option("--csv", help="Give the score sheet as CSV instead.")] = False,
    out: OutOption = None,
) -> None:
    """Print a stored match as a transcript, secrets included.

    Example: tablekeeper matches export 3 > match.jsonl
    """
    with opened_store() as store:
        if as_csv:
            known_as = Roster(store.database).as_known(store.summary(match_id)).header.players
            deliver(
                exports.score_sheet_csv(store.load(match_id).match, terminal_translator(), known_as),
                out,
                _SHEET,
            )
        else:
            deliver(exports.transcript_of(store, store.summary(match_id)).encode(), out, _TRANSCRIPT)


@app.command()
def results(
    out: OutOption = None,
    first_day: FromOption = None,
    last_day: ToOption = None,
    game: GameOption = None,
    player: PlayerOption = None,
) -> None:
    """Print every match's results as CSV, with a row for each player.

    Example: tablekeeper matches results --out results.csv
    """
    with opened_store() as store:
        selection = selection_of(store, first_day, last_day, game, player)
        deliver(exports.results_csv(store, selection=selection), out, _RESULTS)
        if left_out := [found.id for found in store.listing() if isinstance(found, UnreadableMatch)]:
            tell(Text("These matches are unreadable, and are left out: {ids}.", ids=left_out))


@app.command("import")
def import_match(
    file: Annotated[Path, typer.Argument(help="A transcript in JSON Lines, of up to 5 MB.")],
    skip_refused: Annotated[
        bool, typer.Option("--skip-refused", help="Leave out the lines that the rules refuse.")
    ] = False,
) -> None:
    """Add a transcript to the history, unless it is there already, and print the match's ID.

    Example: tablekeeper matches import match.jsonl
    """
    transcript = read_transcript(file)
    with changed_store() as store:
        imported = import_transcript(store, transcript, file, skip_refused=skip_refused)
    tell(describe_effect(imported.effect, len(imported.skipped_lines)))
    print(imported.match_id)
