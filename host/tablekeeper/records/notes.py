"""What the players have written about a match."""

import sqlite3
from collections.abc import Iterable

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.records.database import Database
from tablekeeper.records.parsing import LONGEST_NOTE, MOST_NOTES


def notes_of(database: Database, match_id: str) -> dict[int, str]:
    """By ID, the oldest first."""
    rows = database.query("SELECT id, text FROM notes WHERE match_id = ? ORDER BY id", match_id)
    return {row["id"]: str(row["text"]) for row in rows}


def add_notes(connection: sqlite3.Connection, match_id: str, texts: Iterable[str]) -> None:
    """One that is there already is not added again, so neither a double tap nor an import repeats it."""
    present = [
        text for (text,) in connection.execute("SELECT text FROM notes WHERE match_id = ?", (match_id,))
    ]
    for text in (typed.strip() for typed in texts):
        if text in present:
            continue
        if not 0 < len(text) <= LONGEST_NOTE:
            raise InputError(Text("Write a note of 1 to {most:,} characters.", most=LONGEST_NOTE))
        if len(present) >= MOST_NOTES:
            raise InputError(Text("A match has at most {most} notes. Delete one first.", most=MOST_NOTES))
        connection.execute("INSERT INTO notes (match_id, text) VALUES (?, ?)", (match_id, text))
        present.append(text)


def delete_note(connection: sqlite3.Connection, match_id: str, note_id: int) -> None:
    connection.execute("DELETE FROM notes WHERE match_id = ? AND id = ?", (match_id, note_id))
