"""Writes what follows from a match's log beside it, so that lists and figures need no replay."""

import json
import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

from tablekeeper.games.chronicle import Progress
from tablekeeper.records import players
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header
from tablekeeper.records.revisions import note_change


def progress_of(match: Match) -> Progress | None:
    return match.game.chronicle.progress(match.state) if match.game.chronicle else None


def ranks_in(header: Header, result: Mapping[str, Any]) -> list[int]:
    """By seat. Equal results share a rank, and the game's own winners come first."""
    sign = 1 if header.game.fewest_wins(header.options) else -1
    standings = [(seat not in result["winners"], sign * score) for seat, score in enumerate(result["scores"])]
    return [1 + sum(other < own for other in standings) for own in standings]


def record(connection: sqlite3.Connection, match_id: str, match: Match, *, bench: bool) -> None:
    """Replaces all of it, since an undo or a correction can come after the end."""
    progress = progress_of(match)
    # One that was finished early counts once something has been scored.
    counts = not bench and match.outcome.finished and (progress is None or progress.scored > 0)
    (counted,) = connection.execute("SELECT counts FROM matches WHERE id = ?", (match_id,)).fetchone()
    connection.execute(
        "UPDATE matches SET bench = ?, result = ?, game = ?, progress = ?, counts = ? WHERE id = ?",
        (
            bench,
            json.dumps(match.result()),
            match.game.name,
            progress and json.dumps(astuple(progress)),
            counts,
            match_id,
        ),
    )
    if bench:
        connection.execute("DELETE FROM seats WHERE match_id = ?", (match_id,))
    if counts or counted:
        for table in ("tallies", "partners"):
            connection.execute(f"DELETE FROM {table} WHERE match_id = ?", (match_id,))
        note_change(connection, match_id)
    if counts:
        record_ranks(connection, match_id, match.header, match.result())
        _record_tallies(connection, match_id, match)
        _record_partners(connection, match_id, match)


def record_ranks(
    connection: sqlite3.Connection, match_id: str, header: Header, result: Mapping[str, Any]
) -> None:
    connection.executemany(
        "UPDATE seats SET rank = ?, won = ? WHERE match_id = ? AND seat = ?",
        [
            (rank, seat in result["winners"], match_id, seat)
            for seat, rank in enumerate(ranks_in(header, result))
        ],
    )
    players.follow_spelling(connection, match_id, header.players)


def _record_tallies(connection: sqlite3.Connection, match_id: str, match: Match) -> None:
    rows = [
        (match_id, seat, tally.name, hits, tally.tries[seat])
        for tally in match.game.tallies(match.state)
        for seat, hits in enumerate(tally.hits)
    ]
    connection.executemany("INSERT INTO tallies VALUES (?, ?, ?, ?, ?)", rows)


def _record_partners(connection: sqlite3.Connection, match_id: str, match: Match) -> None:
    hits: Counter[tuple[int, int]] = Counter()
    tries: Counter[tuple[int, int]] = Counter()
    for partnership in match.game.chronicle.partnerships(match.state) if match.game.chronicle else ():
        first, second = partnership.seats
        for pair in ((first, second), (second, first)):
            hits[pair] += partnership.ok
            tries[pair] += 1
    rows = [(match_id, *pair, hits[pair], tries[pair]) for pair in tries]
    connection.executemany("INSERT INTO partners VALUES (?, ?, ?, ?, ?)", rows)
