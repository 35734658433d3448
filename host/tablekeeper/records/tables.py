"""The tables' names, and which match is on each."""

import sqlite3
import unicodedata

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.records.database import Database

MAIN_TABLE = "main"
MOST_TABLES = 20
LONGEST_TABLE_NAME = 30


def checked_table_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not (name.isprintable() and 0 < len(name) <= LONGEST_TABLE_NAME):
        raise InputError(
            Text("Give the table a name of 1 to {most} ordinary characters.", most=LONGEST_TABLE_NAME)
        )
    return name


def table_title(name: str) -> Text:
    if name == MAIN_TABLE:
        return Text("Main table")
    return Text("Table {number}", number=name) if name.isdecimal() else Text("{name}", name=name)


def stored_tables(database: Database) -> list[str]:
    """In the order in which they were added."""
    return [row["name"] for row in database.query("SELECT name FROM tables ORDER BY rowid")]


def store_table(database: Database, name: str) -> None:
    with database.transaction() as connection:
        connection.execute("INSERT OR IGNORE INTO tables (name) VALUES (?)", (name,))


def forget_table(database: Database, name: str) -> None:
    """Its match is set aside."""
    with database.transaction() as connection:
        connection.execute("DELETE FROM tables WHERE name = ?", (name,))


def table_of(connection: sqlite3.Connection, match_id: str) -> str | None:
    row = connection.execute("SELECT name FROM tables WHERE match_id = ?", (match_id,)).fetchone()
    return str(row["name"]) if row else None


def put_on_table(connection: sqlite3.Connection, match_id: str, table: str) -> None:
    connection.execute(
        "INSERT INTO tables VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET match_id = excluded.match_id",
        (table, match_id),
    )
