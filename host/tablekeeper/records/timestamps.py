"""Dates the matches and entries that this process writes, and moves those dates when the clock is set right.

All of them move by the same amount, so the time between two entries is always that of a monotonic clock.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from tablekeeper.core.clock import WallClock, uptime_s
from tablekeeper.records.database import Database, StorageError
from tablekeeper.records.revisions import note_change

_LOOK_EVERY_S = 1.0
_MOVED = "coalesce(strftime('%Y-%m-%dT%H:%M:%S+00:00', {0}, ?), {0})"


class Timestamps:
    def __init__(self, database: Database) -> None:
        self.clock = WallClock()
        self._database = database
        self._lock = threading.Lock()
        self._offset_s = self.clock.offset_s()
        # By match, the first entry that was dated here. 0 stands for the match's start.
        self._first_seq: dict[str, int] = {}

    @contextmanager
    def transaction(self) -> Iterator[tuple[sqlite3.Connection, str]]:
        """With the present time, which agrees with all that was dated before."""
        with self._lock:
            offset_s = self.clock.offset_s()
            with self._database.transaction() as connection:
                if offset_s != self._offset_s:
                    self._move(connection, round(offset_s - self._offset_s))
                yield connection, as_stored(datetime.fromtimestamp(uptime_s() + offset_s, UTC))
            self._offset_s = offset_s

    def note(self, match_id: str, seq: int) -> None:
        with self._lock:
            self._first_seq.setdefault(match_id, seq)

    def follow_clock(self) -> None:
        """For a correction that comes after the last entry. On a full disk it waits for the next call."""
        if self._first_seq and self.clock.offset_s() != self._offset_s:
            with suppress(StorageError), self.transaction():
                pass

    def keep_following(self, stop: threading.Event) -> None:
        while not stop.wait(_LOOK_EVERY_S):
            self.follow_clock()
        self.follow_clock()

    def _move(self, connection: sqlite3.Connection, by_s: int) -> None:
        shift = f"{by_s} seconds"
        note_change(connection)
        for match_id, seq in self._first_seq.items():
            if seq == 0:
                start = _MOVED.format("started_at")
                connection.execute(f"UPDATE matches SET started_at = {start} WHERE id = ?", (shift, match_id))
            connection.execute(
                f"UPDATE entries SET at = {_MOVED.format('at')} WHERE match_id = ? AND seq >= ?",
                (shift, match_id, seq),
            )


def as_stored(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
