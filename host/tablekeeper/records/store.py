"""Matches and their logs, in the database.

A match that is on a table is held in memory by that table's loop, and only that loop may add to it.
Every write checks this inside its transaction, so that it also binds a command in another process.
"""

import json
import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.chronicle import Progress
from tablekeeper.games.values import Event, Refusal
from tablekeeper.records import parsing, players, results
from tablekeeper.records.database import Database
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header
from tablekeeper.records.revisions import note_change
from tablekeeper.records.selection import EVERYTHING, Selection
from tablekeeper.records.tables import MAIN_TABLE, put_on_table, table_of
from tablekeeper.records.timestamps import Timestamps

# A long match has about 1,500. One with more than this could not be imported again.
MOST_EVENTS = 20_000
_LARGEST_ID = 2**63 - 1
_DAMAGE = (InputError, ValueError, TypeError, LookupError, AttributeError, OverflowError)
_LAST_SEQ = "SELECT coalesce(max(seq), 0) FROM entries WHERE match_id = {}"


class UnknownMatch(InputError):
    def __init__(self, match_id: str) -> None:
        super().__init__(
            Text('There is no match {id}. "tablekeeper matches list" shows them.', id=match_id[:40])
        )


class UnreadableMatch(InputError):
    """Its record is damaged. It stays as it is, in the database and in backups, and spoils no other."""

    def __init__(self, match_id: str, reason: object) -> None:
        super().__init__(
            Text(
                "Match {id} cannot be read, because its record is damaged. It is kept as it is, and the "
                "other matches are not affected. An earlier backup may hold it whole. ({reason})",
                id=match_id,
                reason=getattr(reason, "text", reason),
            )
        )
        self.id = match_id


@dataclass(frozen=True)
class Source:
    """Who or what supplied an event."""

    name: str
    simulated: bool = False

    def __str__(self) -> str:
        return f"bench {self.name}" if self.simulated else self.name


@dataclass(frozen=True)
class Entry:
    seq: int
    event: Event
    source: str
    at: datetime


@dataclass(frozen=True)
class Summary:
    """What is known of a match without replaying it."""

    id: str
    uuid: str
    header: Header
    started_at: datetime
    bench: bool
    result: dict[str, Any]
    imported_minutes: int = 0
    progress: Progress | None = None
    # Whether it is in the players' figures, unless it is removed.
    counts: bool = False
    removed: bool = False


@dataclass(frozen=True)
class StoredMatch:
    id: str
    uuid: str
    match: Match
    bench: bool = False


class MatchStore:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.timestamps = Timestamps(database)

    def create(self, header: Header, table: str = MAIN_TABLE, *, bench: bool = False) -> StoredMatch:
        """Starts a match and puts it on the table."""
        match = Match.begin(header)
        unique = str(uuid.uuid4())
        with self.timestamps.transaction() as (connection, now):
            players.refuse_namesakes(connection, header.players)
            cursor = connection.execute(
                "INSERT INTO matches (uuid, header, started_at, result) VALUES (?, ?, ?, '')",
                (unique, parsing.json_line(header.as_json()), now),
            )
            match_id = str(cursor.lastrowid)
            if not bench:
                players.seat(connection, match_id, header.players)
            results.record(connection, match_id, match, bench=bench)
            put_on_table(connection, match_id, table)
        self.timestamps.note(match_id, 0)
        return StoredMatch(match_id, unique, match, bench)

    def check_players(self, header: Header) -> None:
        """Raises what `create` would, for a caller that has something to prepare first."""
        with self.database.reading() as connection:
            players.refuse_namesakes(connection, header.players)

    def append(
        self,
        stored: StoredMatch,
        events: Sequence[Event],
        source: Source | Sequence[Source],
        picture: bytes | None = None,
        *,
        table: str | None = MAIN_TABLE,
    ) -> StoredMatch:
        """Applies the events and commits them, all or none.

        `source` is that of all, or of each. A picture is kept with the last.
        `table` is the one whose loop is writing, if any. Raises `Refusal` if `stored` is out of date.
        """
        sources = [source] * len(events) if isinstance(source, Source) else source
        match = stored.match
        rows = []
        for event, origin in zip(events, sources, strict=True):
            match = match.after(event)
            rows.append((stored.id, match.seq, parsing.json_line(parsing.event_as_json(event)), str(origin)))
        changed = replace(
            stored, match=match, bench=stored.bench or any(origin.simulated for origin in sources)
        )
        if match.seq > MOST_EVENTS:
            raise Refusal("too_long")
        with self.timestamps.transaction() as (connection, now):
            is_ours = table_of(connection, stored.id) in (None, table)
            if not is_ours or _last_seq(connection, stored.id) != stored.match.seq:
                raise Refusal("stale")
            connection.executemany(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?)", [(*row, now) for row in rows]
            )
            if picture is not None:
                connection.execute("INSERT INTO pictures VALUES (?, ?, ?)", (stored.id, match.seq, picture))
            if match.outcome.finished or _standing(changed) != _standing(stored):
                results.record(connection, stored.id, match, bench=changed.bench)
        self.timestamps.note(stored.id, stored.match.seq + 1)
        return changed

    def make_current(self, stored: StoredMatch, table: str = MAIN_TABLE) -> StoredMatch:
        """Puts an earlier match on the table, with whatever has been added to it since it was loaded."""
        with self.database.transaction() as connection:
            if table_of(connection, stored.id) not in (None, table):
                raise Refusal("on_another_table")
            put_on_table(connection, stored.id, table)
            has_grown = _last_seq(connection, stored.id) != stored.match.seq
        return self.load(stored.id) if has_grown else stored

    def set_removed(self, match_id: str, *, removed: bool) -> None:
        """Its log stays whole, and so does its place on a table. Even a damaged match can be removed."""
        self._row(match_id)
        with self.database.transaction() as connection:
            connection.execute("UPDATE matches SET removed = ? WHERE id = ?", (removed, match_id))
            note_change(connection, match_id)

    def current_id(self, table: str = MAIN_TABLE) -> str | None:
        rows = self.database.query("SELECT match_id FROM tables WHERE name = ? AND match_id", table)
        return str(rows[0]["match_id"]) if rows else None

    def summary(self, match_id: str) -> Summary:
        return summary_of(self._row(match_id))

    def result(self, match_id: str) -> dict[str, Any]:
        """The public result with its `seq`. It needs no replay."""
        row = self._row(match_id)
        return {**summary_of(row).result, "seq": row["seq"]}

    def summaries(self, limit: int = -1, selection: Selection = EVERYTHING) -> list[Summary]:
        """Those of `listing` that can be read."""
        return [found for found in self.listing(limit, selection) if isinstance(found, Summary)]

    def listing(
        self, limit: int = -1, selection: Selection = EVERYTHING, *, up_to: int | None = None
    ) -> list[Summary | UnreadableMatch]:
        """The newest first. Paging by `up_to`, an ID, costs the same however long the history is."""
        condition, parameters = selection.condition()
        rows = self.database.query(
            f"SELECT * FROM matches WHERE {condition} AND id <= ? ORDER BY id DESC LIMIT ?",
            *parameters,
            _LARGEST_ID if up_to is None else up_to,
            limit,
        )
        return [_listed(row) for row in rows]

    def last_played(self, game: str) -> Summary | None:
        """The latest real match of that game that can be read, however long ago."""
        rows = self.database.query(
            "SELECT * FROM matches WHERE NOT bench AND NOT removed AND CASE WHEN json_valid(header)"
            " THEN json_extract(header, '$.game') = ? END ORDER BY id DESC LIMIT 5",
            game,
        )
        return next((found for row in rows if isinstance(found := _listed(row), Summary)), None)

    def entries(self, summary: Summary) -> list[Entry]:
        rows = self.database.query("SELECT * FROM entries WHERE match_id = ? ORDER BY seq", summary.id)
        try:
            return [_entry(summary.header, row, seq) for seq, row in enumerate(rows, 1)]
        except _DAMAGE as error:
            raise UnreadableMatch(summary.id, error) from error

    def load(self, match_id: str) -> StoredMatch:
        summary = self.summary(match_id)
        match = Match.begin(summary.header)
        for entry in self.entries(summary):
            try:
                match = match.after(entry.event)
            except Refusal as refusal:
                raise UnreadableMatch(match_id, f"entry {entry.seq}: {refusal}") from refusal
        return StoredMatch(summary.id, summary.uuid, match, summary.bench)

    def picture_seqs(self, match_id: str) -> list[int]:
        rows = self.database.query("SELECT seq FROM pictures WHERE match_id = ? ORDER BY seq", match_id)
        return [row["seq"] for row in rows]

    def picture(self, match_id: str, seq: int) -> bytes | None:
        rows = self.database.query("SELECT jpeg FROM pictures WHERE match_id = ? AND seq = ?", match_id, seq)
        return bytes(rows[0]["jpeg"]) if rows else None

    def _row(self, match_id: str) -> sqlite3.Row:
        query = f"SELECT *, ({_LAST_SEQ.format('matches.id')}) AS seq FROM matches WHERE id = ?"
        rows = self.database.query(query, match_id) if match_id.isascii() else []
        if not rows or str(rows[0]["id"]) != match_id:
            raise UnknownMatch(match_id)
        return rows[0]


def summary_of(row: sqlite3.Row) -> Summary:
    """Raises UnreadableMatch, so that whoever has a summary can rely on every part of it."""
    match_id = str(row["id"])
    try:
        header = parsing.parse_header(parsing.parse_json(row["header"]))
        result = parsing.parse_json(row["result"])
        if not _is_a_result(result, len(header.players)):
            raise ValueError("result")
        return Summary(
            match_id,
            str(uuid.UUID(row["uuid"])),
            header,
            _moment(row["started_at"]),
            bool(row["bench"]),
            result,
            int(row["imported_minutes"]),
            Progress(*map(int, json.loads(row["progress"]))) if row["progress"] else None,
            bool(row["counts"]),
            bool(row["removed"]),
        )
    except _DAMAGE as error:
        raise UnreadableMatch(match_id, error) from error


def _standing(stored: StoredMatch) -> tuple[object, ...]:
    return stored.bench, stored.match.outcome, results.progress_of(stored.match)


def _listed(row: sqlite3.Row) -> Summary | UnreadableMatch:
    try:
        return summary_of(row)
    except UnreadableMatch as unreadable:
        return unreadable


def _is_a_result(result: dict[str, Any], seats: int) -> bool:
    has_scores = [type(score) for score in result["scores"]] == [int] * seats
    has_winners = all(type(seat) is int and 0 <= seat < seats for seat in result["winners"])
    return has_scores and has_winners and isinstance(result["finished"], bool)


def _last_seq(connection: sqlite3.Connection, match_id: str) -> int:
    return int(connection.execute(_LAST_SEQ.format("?"), (match_id,)).fetchone()[0])


def _entry(header: Header, row: sqlite3.Row, seq: int) -> Entry:
    if row["seq"] != seq:
        raise ValueError(f"entry {seq} is missing")
    event = parsing.parse_event(header.game, parsing.parse_json(row["event"]))
    return Entry(seq, event, str(row["source"]), _moment(row["at"]))


def _moment(stored: str) -> datetime:
    moment = datetime.fromisoformat(stored).astimezone(UTC)
    if not 1900 < moment.year < 9999:
        raise ValueError(stored)
    return moment
