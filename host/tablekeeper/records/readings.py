"""How names are said aloud, since a voice guesses at kanji."""

import sqlite3
from collections.abc import Sequence

from tablekeeper.core.names import name_key
from tablekeeper.records import players
from tablekeeper.records.database import Database


def set_reading(connection: sqlite3.Connection, name: str, reading: str) -> None:
    """An empty one takes it away."""
    connection.execute("DELETE FROM readings WHERE key = ?", (name_key(name),))
    if reading.strip():
        connection.execute(
            "INSERT INTO readings VALUES (?, ?)", (name_key(name), players.checked_name(reading))
        )


def readings_of(database: Database, names: Sequence[str]) -> dict[str, str]:
    """By name, for those that have one. A reading belongs to a spelling, so a rename leaves it alone."""
    keys = [name_key(name) for name in names]
    rows = database.query(f"SELECT * FROM readings WHERE key IN ({', '.join('?' * len(keys))})", *keys)
    found = {row["key"]: str(row["reading"]) for row in rows}
    return {name: found[key] for name, key in zip(names, keys, strict=True) if key in found}
