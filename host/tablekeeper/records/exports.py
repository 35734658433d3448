"""Stored matches as transcripts, and as CSV for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from uuid import UUID

from tablekeeper.core import cells
from tablekeeper.core.words import LANGUAGES, Text, Translator
from tablekeeper.games import all_games
from tablekeeper.records import figures, history
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Played
from tablekeeper.records.store import MatchStore, Summary
from tablekeeper.records.transcript import format_transcript

_RESULT_COLUMNS = (
    "match",
    "started",
    "game",
    "kind",
    "finished",
    "seat",
    "player",
    "score",
    "rank",
    "winner",
)


def transcript_of(store: MatchStore, summary: Summary) -> str:
    entries = store.entries(summary)
    played = Played(
        uuid=UUID(summary.uuid),
        started_at=summary.started_at,
        minutes=history.playing_minutes(summary, entries),
        bench=summary.bench,
    )
    return format_transcript(summary.header, [entry.event for entry in entries], played)


def score_sheet_csv(match: Match, translator: Translator) -> bytes:
    """A column for each player, and a row for each line of the sheet."""
    return _csv(
        [
            [translator.say(match.game.title), *match.header.players],
            *([translator.say(row.label), *row.points] for row in match.game.sheet(match.state)),
            [translator.say(Text("Total")), *match.outcome.scores],
        ]
    )


def results_csv(store: MatchStore) -> bytes:
    """A row for each player of each match, oldest first."""
    summaries = store.summaries()[::-1]
    shares = figures.by_match(store.database)
    names = sorted({name for _, _, name in shares})
    rows: list[Sequence[object]] = [
        [*_RESULT_COLUMNS, *(column for name in names for column in (name, f"{name}_of"))]
    ]
    for summary in summaries:
        for seat, row in enumerate(_result_rows(summary)):
            for name in names:
                share = shares.get((summary.id, seat, name))
                row += [share.hits, share.tries] if share else [None, None]
            rows.append(row)
    return _csv(rows)


def is_transcript(data: bytes) -> bool:
    """Only an export, as opposed to a transcript that someone has typed, has a UUID."""
    header = data.partition(b"\n")[0]
    return header.startswith(b'{"format": ') and b'"played": {"uuid": ' in header


def is_score_sheet(data: bytes) -> bool:
    titles = (Translator(language).say(game.title) for game in all_games().values() for language in LANGUAGES)
    return any(data.startswith(_csv([[title, None]]).rstrip()) for title in titles)


def is_results(data: bytes) -> bool:
    return data.startswith(_csv([_RESULT_COLUMNS]).rstrip())


def _result_rows(summary: Summary) -> Iterator[list[object]]:
    result = summary.result
    started = summary.started_at.astimezone().replace(tzinfo=None, microsecond=0)
    kind = "bench" if summary.bench else "real"
    shared = [int(summary.id), started, summary.header.game.name, kind, int(result["finished"])]
    for seat, (name, rank) in enumerate(zip(summary.header.players, history.ranks(summary), strict=True)):
        standing = [rank, int(seat in result["winners"])] if result["finished"] else [None, None]
        yield [*shared, seat, name, result["scores"][seat], *standing]


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [cells.as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig")
