"""Brings a database of an earlier format up to date, all or nothing."""

import sqlite3
from contextlib import suppress

from tablekeeper.core.errors import InputError
from tablekeeper.games.values import Refusal
from tablekeeper.records import parsing, players, results
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header
from tablekeeper.records.schema import APPLICATION_ID, MIGRATIONS

_DAMAGE = (InputError, Refusal, ValueError, TypeError, LookupError)


def upgrade(connection: sqlite3.Connection, version: int) -> None:
    if version == len(MIGRATIONS):
        return
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)};"
    connection.executescript(f"BEGIN IMMEDIATE; {''.join(MIGRATIONS[version:])} {marks}")
    # After every script, since this is today's code and knows today's format alone.
    _make_missing_results(connection)
    connection.execute("COMMIT")


def _make_missing_results(connection: sqlite3.Connection) -> None:
    # As bytes, since damaged text need not be UTF-8.
    rows = connection.execute(
        "SELECT id, CAST(header AS BLOB), CAST(result AS BLOB), bench FROM matches"
        " WHERE game IS NULL ORDER BY id"
    )
    for number, header_line, result_line, bench in rows.fetchall():
        # A damaged match stays as it is, and is listed as unreadable.
        with suppress(*_DAMAGE):
            header = parsing.parse_header(parsing.parse_json(header_line))
            _make_results(connection, str(number), header, result_line, bench=bool(bench))


def _make_results(
    connection: sqlite3.Connection, match_id: str, header: Header, result_line: bytes, *, bench: bool
) -> None:
    connection.execute("UPDATE matches SET game = ? WHERE id = ?", (header.game.name, match_id))
    if not bench:
        players.seat(connection, match_id, header.players)
    result = parsing.parse_json(result_line)
    # From what is stored, so that a match whose log is damaged counts as it did.
    counts = (
        connection.execute("SELECT 1 FROM tallies WHERE match_id = ?", (match_id,)).fetchone() is not None
    )
    if counts:
        results.record_ranks(connection, match_id, header, result)
        connection.execute("UPDATE matches SET counts = 1 WHERE id = ?", (match_id,))
    # Replaying years of matches would take minutes on a Pi, so only those that have more to tell are.
    chronicle = header.game.chronicle
    if not result["finished"] or not (counts or bench) or (counts and chronicle and chronicle.has_partners):
        match = _replayed(connection, match_id, header)
        # A log that has lost its end would replay, but to another result.
        if (match.outcome.finished, list(match.outcome.scores)) == (result["finished"], result["scores"]):
            results.record(connection, match_id, match, bench=bench)


def _replayed(connection: sqlite3.Connection, match_id: str, header: Header) -> Match:
    match = Match.begin(header)
    log = connection.execute(
        "SELECT seq, CAST(event AS BLOB) FROM entries WHERE match_id = ? ORDER BY seq", (match_id,)
    )
    for seq, line in log.fetchall():
        match = match.after(parsing.parse_event(header.game, parsing.parse_json(line)))
        if match.seq != seq:
            raise ValueError(f"entry {match.seq} is missing")
    return match
