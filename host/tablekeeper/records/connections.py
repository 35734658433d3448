"""Connects to the database, also where nothing can be written: on a full disk, or in a read-only folder."""

import sqlite3
import sys
from functools import partial
from pathlib import Path

# In place of a path, for what need not outlive the program.
IN_MEMORY = Path(":memory:")
_WITHOUT_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"
_NO_INDEX = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


def connect_read_only(path: Path) -> sqlite3.Connection:
    """SQLite's readers share an index of the log, in a file. Where it cannot be made, nobody is writing."""
    connection = connect(path, "mode=ro")
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode & 0xFF not in _NO_INDEX:
            raise
        return connect_alone(path)
    return connection


def connect_alone(path: Path) -> sqlite3.Connection:
    """Takes no lock and makes no file, so nothing else may be changing the database."""
    if not log_of(path).exists():
        return connect(path, "mode=ro&immutable=1")
    connection = connect(path, f"mode=ro&vfs={_WITHOUT_LOCKS}")
    # In this mode the log's index is kept in memory.
    connection.execute("PRAGMA main.locking_mode = EXCLUSIVE")
    return connection


def log_of(path: Path) -> Path:
    target = path.resolve()
    return target.with_name(f"{target.name}-wal")


def connect(path: Path, options: str) -> sqlite3.Connection:
    address = ":memory:" if path == IN_MEMORY else f"{path.resolve().as_uri()}?{options}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    # One damaged text must not fail a query over many rows.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")
    return connection
