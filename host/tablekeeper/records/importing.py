"""Stores a transcript as a match: whole or not at all, and never twice."""

import json
import sqlite3
import uuid
from dataclasses import dataclass
from typing import Literal

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Refusal
from tablekeeper.records import parsing, players, results
from tablekeeper.records.history import IMPORT_SOURCE
from tablekeeper.records.match import Match
from tablekeeper.records.notes import add_notes
from tablekeeper.records.parsing import Played
from tablekeeper.records.store import MOST_EVENTS, MatchStore, UnreadableMatch, summary_of
from tablekeeper.records.tables import table_of
from tablekeeper.records.timestamps import as_stored
from tablekeeper.records.transcript import Transcript, replay

# A transcript with no UUID of its own gets one made from its contents, in this namespace.
_CONTENTS = uuid.UUID("6d0c1f52-7a0e-4b5c-9c57-3f4de1b6a8d4")

Effect = Literal["added", "continued", "known"]


class RefusedLines(InputError):
    """The transcript is well formed, but the rules refuse some of it."""

    exit_code = 1


@dataclass(frozen=True)
class Imported:
    match_id: str
    effect: Effect
    skipped_lines: tuple[int, ...]


@dataclass(frozen=True)
class _Incoming:
    match: Match
    played: Played
    header_line: str
    event_lines: list[str]
    now: str

    @property
    def lines(self) -> list[str]:
        return [self.header_line, *self.event_lines]

    @property
    def stated_start(self) -> str | None:
        return as_stored(self.played.started_at) if self.played.started_at else None

    @property
    def uuid(self) -> str:
        contents = "\n".join(filter(None, [*self.lines, self.stated_start]))
        return str(self.played.uuid or uuid.uuid5(_CONTENTS, contents))


def import_transcript(
    store: MatchStore, transcript: Transcript, source: object, *, skip_refused: bool = False
) -> Imported:
    """The match on the table stays there."""
    if len(transcript.events) > MOST_EVENTS:
        raise InputError(
            Text(
                "{source} has more than the limit of {most:,} events. Check that it is one match.",
                source=source,
                most=MOST_EVENTS,
            )
        )
    match, refused = replay(transcript)
    if refused and not skip_refused:
        raise _refused_lines(source, match, refused)
    accepted = [event for line, event in transcript.events.items() if line not in refused]
    event_lines = [parsing.json_line(parsing.event_as_json(event)) for event in accepted]
    header_line = parsing.json_line(match.header.as_json())
    with store.timestamps.transaction() as (connection, now):
        incoming = _Incoming(match, transcript.played, header_line, event_lines, now)
        twin = _twin(connection, incoming)
        if twin is None:
            return Imported(_add(connection, incoming), "added", tuple(refused))
        grew = _continue(connection, twin, incoming, on_table=table_of(connection, twin["id"]) is not None)
        return Imported(str(twin["id"]), "continued" if grew else "known", tuple(refused))


def describe_effect(effect: Effect, skipped_count: int) -> Text:
    said = {
        "added": Text("The match was imported."),
        "continued": Text("This match was here already. Its newer entries were added."),
        "known": Text("This match was here already, so nothing was added."),
    }[effect]
    if skipped_count and effect != "known":
        return Text("{said} Refused lines that were skipped: {count}.", said=said, count=skipped_count)
    return said


def _refused_lines(source: object, match: Match, refused: dict[int, Refusal]) -> RefusedLines:
    line, refusal = next(iter(refused.items()))
    return RefusedLines(
        Text(
            "{source}, line {line}: {why} Nothing was imported. Lines that the rules refuse: {count}. "
            "Correct them, or choose to skip refused lines.",
            source=source,
            line=line,
            why=match.explain(refusal),
            count=len(refused),
        )
    )


def _twin(connection: sqlite3.Connection, incoming: _Incoming) -> sqlite3.Row | None:
    """The stored match that this one is: by its UUID, or without one by what happened in it, and when."""
    twin: sqlite3.Row | None = connection.execute(
        "SELECT * FROM matches WHERE uuid = ?", (incoming.uuid,)
    ).fetchone()
    if twin or incoming.played.uuid:
        return twin
    alike = connection.execute(
        "SELECT * FROM matches WHERE started_at = ? OR (? IS NULL AND result = ?)",
        (incoming.stated_start, incoming.stated_start, json.dumps(incoming.match.result())),
    )
    return next((row for row in alike.fetchall() if _has_lines(connection, row, incoming.lines)), None)


def _has_lines(connection: sqlite3.Connection, row: sqlite3.Row, lines: list[str]) -> bool:
    try:
        return _stored_lines(connection, row) == lines
    except UnreadableMatch:
        return False


def _stored_lines(connection: sqlite3.Connection, row: sqlite3.Row) -> list[str]:
    """With the header as this release writes it, since an older one may have had fewer options."""
    header = summary_of(row).header
    entries = connection.execute("SELECT event FROM entries WHERE match_id = ? ORDER BY seq", (row["id"],))
    return [parsing.json_line(header.as_json()), *(entry["event"] for entry in entries)]


def _add(connection: sqlite3.Connection, incoming: _Incoming) -> str:
    cursor = connection.execute(
        "INSERT INTO matches (uuid, header, started_at, removed, result) VALUES (?, ?, ?, ?, '')",
        (incoming.uuid, incoming.header_line, incoming.stated_start or incoming.now, incoming.played.removed),
    )
    match_id = str(cursor.lastrowid)
    if not incoming.played.bench:
        players.seat(connection, match_id, incoming.match.header.players, incoming.played.known_as)
    _write(connection, match_id, incoming, after_seq=0)
    return match_id


def _continue(
    connection: sqlite3.Connection, twin: sqlite3.Row, incoming: _Incoming, *, on_table: bool
) -> bool:
    """Adds what was played elsewhere since this match was exported, if anything was."""
    stored = _stored_lines(connection, twin)
    arrived = incoming.lines
    if any(ours != theirs for ours, theirs in zip(stored, arrived, strict=False)):
        raise InputError(
            Text(
                "This is match {id}, but the two differ, so nothing was imported. "
                'To keep both, remove "uuid" from the first line of the file.',
                id=twin["id"],
            )
        )
    if len(arrived) <= len(stored):
        return False
    if on_table:
        # A running server holds that match in memory, and would not see the new entries.
        raise InputError(
            Text(
                "This continues match {id}, which is on the table, so nothing was imported. "
                "Start or resume another match, then import it again.",
                id=twin["id"],
            )
        )
    _write(connection, str(twin["id"]), incoming, after_seq=len(stored) - 1)
    return True


def _write(connection: sqlite3.Connection, match_id: str, incoming: _Incoming, after_seq: int) -> None:
    played = incoming.played
    lines = enumerate(incoming.event_lines[after_seq:], after_seq + 1)
    connection.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
        [(match_id, seq, line, IMPORT_SOURCE, incoming.now) for seq, line in lines],
    )
    connection.execute("UPDATE matches SET imported_minutes = ? WHERE id = ?", (played.minutes, match_id))
    (bench,) = connection.execute("SELECT bench FROM matches WHERE id = ?", (match_id,)).fetchone()
    results.record(connection, match_id, incoming.match, bench=bool(bench) or played.bench)
    add_notes(connection, match_id, played.notes)
