"""Reads the database where nothing can be written: on a full disk, or in a read-only folder."""

import sqlite3
from pathlib import Path

_NO_INDEX = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


def connect_read_only(path: Path) -> sqlite3.Connection:
    """SQLite's readers share an index of the log, in a file. Where it cannot be made, nobody is writing."""
    connection = _connect(path, "mode=ro")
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
        return _connect(path, "mode=ro&immutable=1")
    connection = _connect(path, "mode=ro&vfs=unix-none")
    # In this mode the log's index is kept in memory.
    connection.execute("PRAGMA main.locking_mode = EXCLUSIVE")
    return connection


def log_of(path: Path) -> Path:
    target = path.resolve()
    return target.with_name(f"{target.name}-wal")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?{options}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection
