"""Copies of the database that have no name on disk, so that not even a kill leaves one behind."""

import os
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tablekeeper.records.connections import connect_read_only
from tablekeeper.records.database import inspect_file, worded_failures
from tablekeeper.records.schema import APPLICATION_ID, MIGRATIONS
from tablekeeper.records.upgrade import upgrade


@dataclass(frozen=True)
class Scratch:
    connection: sqlite3.Connection
    # The same database, as bytes.
    file: IO[bytes]


@contextmanager
def snapshot(path: Path, folder: Path) -> Iterator[Scratch]:
    """The database at one moment, in today's format. Its secrets are never written. The server may go on."""
    with worded_failures(path):
        version = inspect_file(path)
    with worded_failures(folder / path.name), ExitStack() as opened:
        scratch, name = opened.enter_context(_new(folder))
        _drop_journal(scratch.connection, "main")
        for script in MIGRATIONS[:version]:
            scratch.connection.executescript(script)
        if version:
            _copy_rows(path, scratch.connection, name)
        else:
            _remove(name)
        upgrade(scratch.connection, version)
        scratch.connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        scratch.connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        kept = opened.pop_all()
    with kept:
        yield scratch


@contextmanager
def unpacked(chunks: Iterable[bytes], folder: Path) -> Iterator[sqlite3.Connection]:
    """A database out of an archive, for reading."""
    with _new(folder) as (scratch, name):
        _remove(name)
        scratch.file.writelines(chunks)
        scratch.file.flush()
        yield scratch.connection


@contextmanager
def _new(folder: Path) -> Iterator[tuple[Scratch, Path]]:
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=".scratch-")
    try:
        with (
            os.fdopen(descriptor, "r+b") as file,
            closing(sqlite3.connect(name, isolation_level=None)) as connection,
        ):
            yield Scratch(connection, file), Path(name)
    finally:
        _remove(Path(name))


def _copy_rows(path: Path, scratch: sqlite3.Connection, name: Path) -> None:
    # An earlier format's triggers would count again what the copied totals hold already.
    triggers = scratch.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for trigger, _ in triggers:
        scratch.execute(f"DROP TRIGGER {trigger}")
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'secrets' ORDER BY name = ?"
    tables = [table for (table,) in scratch.execute(listing, ["sqlite_sequence"])]
    with closing(connect_read_only(path)) as source:
        source.execute("ATTACH ? AS copy", [f"{name.resolve().as_uri()}?mode=rw"])
        _remove(name)
        _drop_journal(source, "copy")
        source.execute("BEGIN")
        for table in tables:
            source.execute(f"DELETE FROM copy.{table}")
            source.execute(f"INSERT INTO copy.{table} SELECT * FROM main.{table}")
        source.execute("COMMIT")
    for _, definition in triggers:
        scratch.execute(definition)


def _drop_journal(connection: sqlite3.Connection, schema: str) -> None:
    """SQLite refuses to keep a journal for a file that has lost its name."""
    connection.execute(f"PRAGMA {schema}.journal_mode = OFF")
    connection.execute(f"PRAGMA {schema}.synchronous = OFF")


def _remove(name: Path) -> None:
    # Windows cannot remove an open file, so there it goes once it is closed.
    with suppress(FileNotFoundError, PermissionError):
        name.unlink()
