"""`tablekeeper matches`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from tablekeeper.cli.console import say, tell, terminal_translator
from tablekeeper.cli.score_sheet import cell, print_table
from tablekeeper.core import home
from tablekeeper.core.locks import changing
from tablekeeper.core.outputs import OutputKind, write_output
from tablekeeper.core.words import Text
from tablekeeper.records import exports, figures
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.importing import describe_effect, import_transcript
from tablekeeper.records.store import MatchStore, Summary, UnreadableMatch
from tablekeeper.records.transcript import read_transcript

app = typer.Typer(
    name="matches", no_args_is_help=True, help="Stored matches.\n\nExample: tablekeeper matches list"
)

_OutOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file instead.")]
# Each may have come from another machine, or have been added to.
_TRANSCRIPT = OutputKind(exports.is_transcript, keeps_earlier=True, private=True)
_SHEET = OutputKind(exports.is_score_sheet, keeps_earlier=True)
_RESULTS = OutputKind(exports.is_results, keeps_earlier=True)


@contextmanager
def _opened_store() -> Iterator[MatchStore]:
    with closing(Database(database_path())) as database:
        yield MatchStore(database)


@app.command("list")
def list_matches() -> None:
    """List the stored matches, newest first.

    Example: tablekeeper matches list
    """
    with _opened_store() as store:
        summaries = store.listing()
    if not summaries:
        tell(Text("No match has been played yet."))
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
def players() -> None:
    """Show each player's wins and other figures. Bench matches do not count.

    Example: tablekeeper matches players
    """
    with _opened_store() as store:
        by_game = figures.of_all_games(store.database)
    if not by_game:
        tell(Text("No real match has been finished yet. Bench matches do not count."))
    for found in by_game:
        headings = [say(found.game.title), say(Text("Wins")), *map(say, found.labels)]
        table = Table(*headings, box=box.SIMPLE, show_edge=False)
        for player in found.players:
            table.add_row(cell(player.name), *map(_share, [player.wins, *player.tallies]))
        print_table(table)
        print()


def _share(share: figures.Share) -> str:
    return f"{share.hits}/{share.tries} ({share.percent}%)" if share.tries else "-"


@app.command()
def export(
    match_id: Annotated[str, typer.Argument(metavar="ID", help='From "matches list".')],
    as_csv: Annotated[bool, typer.Option("--csv", help="Give the score sheet as CSV instead.")] = False,
    out: _OutOption = None,
) -> None:
    """Print a stored match as a transcript, secrets included.

    Example: tablekeeper matches export 3 > match.jsonl
    """
    with _opened_store() as store:
        if as_csv:
            _deliver(exports.score_sheet_csv(store.load(match_id).match, terminal_translator()), out, _SHEET)
        else:
            _deliver(exports.transcript_of(store, store.summary(match_id)).encode(), out, _TRANSCRIPT)


@app.command()
def results(out: _OutOption = None) -> None:
    """Print every match's results as CSV, with a row for each player.

    Example: tablekeeper matches results --out results.csv
    """
    with _opened_store() as store:
        _deliver(exports.results_csv(store), out, _RESULTS)
        if left_out := [found.id for found in store.listing() if isinstance(found, UnreadableMatch)]:
            tell(Text("These matches are unreadable, and are left out: {ids}.", ids=left_out))


def _deliver(data: bytes, out: Path | None, kind: OutputKind) -> None:
    if out:
        write_output(out, data, kind)
    elif sys.stdout:
        sys.stdout.buffer.write(data)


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
    with changing(home.data_folder()), _opened_store() as store:
        imported = import_transcript(store, transcript, file, skip_refused=skip_refused)
    tell(describe_effect(imported.effect, len(imported.skipped_lines)))
    print(imported.match_id)
