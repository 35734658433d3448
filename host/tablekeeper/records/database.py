"""Opens the SQLite file without ever harming it, and words its failures."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.locks import cannot_write, changing
from tablekeeper.core.words import Text
from tablekeeper.records.read_only import connect_read_only
from tablekeeper.records.schema import APPLICATION_ID, MIGRATIONS

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# The check reads the whole file, and years of pictures would hold up every start from an SD card.
CHECK_AT_ONCE_BYTES = 20 * files.MEGABYTE
# In place of a path, for what need not outlive the program.
IN_MEMORY = Path(":memory:")

_log = logging.getLogger(__name__)


class StorageError(TablekeeperError):
    """Nothing was saved, and nothing that was saved before is lost."""


class NewerFormat(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            Text("{path} was saved by a newer tablekeeper, and is untouched. Upgrade to open it.", path=path)
        )


def database_path() -> Path:
    return home.data_folder() / "tablekeeper.db"


class Database:
    """One connection for writing, which threads take in turns, and one for each read that is under way.

    So no read waits for another, or for a commit to reach the disk.
    Nothing is written until the whole file has been checked. A large file can be read meanwhile.
    """

    def __init__(self, path: Path, *, check_first: bool = False) -> None:
        self.path = path
        self._writing = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._idle_readers: list[sqlite3.Connection] = []
        self._check: _BackgroundCheck | None = None
        self._is_closed = False
        with worded_failures(path), nullcontext() if path == IN_MEMORY else changing(path.parent):
            is_large = path.exists() and path.stat().st_size > CHECK_AT_ONCE_BYTES
            if is_large and not check_first and inspect_file(path, every_page=False) == len(MIGRATIONS):
                self._check = _BackgroundCheck(path)
            else:
                self._writer = _open_for_writing(path, inspect_file(path))

    def query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        """Sees what has been committed."""
        with worded_failures(self.path), self._reader() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk when the block ends, or none of it."""
        if self._check and (problem := self._check.wait()):
            raise StorageError(problem.text)
        with self._writing, worded_failures(self.path):
            self._writer = self._writer or _open_for_writing(self.path, len(MIGRATIONS))
            self._writer.execute("BEGIN IMMEDIATE")
            try:
                yield self._writer
                self._writer.execute("COMMIT")
            finally:
                self._writer.rollback()

    def close(self) -> None:
        self._is_closed = True
        self._close_readers()
        # Last, since only a writer that is alone folds the log into the file.
        with self._writing:
            if self._writer:
                self._writer.close()

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        if self.path == IN_MEMORY and self._writer:
            # No other connection could see it.
            with self._writing:
                yield self._writer
            return
        try:
            connection = self._idle_readers.pop()
        except IndexError:
            connection = _connect(self.path, "ro")
        try:
            yield connection
        finally:
            self._idle_readers.append(connection)
            if self._is_closed:
                self._close_readers()

    def _close_readers(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle_readers.pop().close()


def _open_for_writing(path: Path, version: int) -> sqlite3.Connection:
    if path != IN_MEMORY:
        _make_private(path)
    connection = _connect(path, "rwc")
    connection.execute("PRAGMA synchronous = FULL")
    for number, script in list(enumerate(MIGRATIONS, 1))[version:]:
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
        connection.executescript(f"BEGIN IMMEDIATE; {script} {marks} COMMIT;")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    # A read opens the log. Only a writer that has done so removes it when it closes.
    connection.execute("PRAGMA schema_version")
    return connection


class _BackgroundCheck:
    """It only reads, on a connection of its own, so the program may end without waiting for it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection = _connect(path, "ro")
        # Until the check has passed, so that no unforeseen failure counts as a pass.
        self._problem: TablekeeperError | None = damaged(path, "it could not be checked")
        self._thread = threading.Thread(target=self._run, name="database check", daemon=True)
        self._thread.start()

    def wait(self) -> TablekeeperError | None:
        self._thread.join()
        return self._problem

    def _run(self) -> None:
        try:
            with worded_failures(self._path), closing(self._connection):
                _check_every_page(self._connection, self._path)
            self._problem = None
        except TablekeeperError as problem:
            self._problem = problem
            _log.error("%s", problem)


def _make_private(path: Path) -> None:
    """It holds the pairing key and the players' hands. SQLite gives its logs the mode of the file."""
    if not path.exists():
        path.touch(mode=0o600)
    for file in path.parent.glob(f"{path.name}*"):
        # FAT has no modes.
        with suppress(OSError):
            file.chmod(file.stat().st_mode & 0o700)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = ":memory:" if path == IN_MEMORY else f"{path.resolve().as_uri()}?mode={mode}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection


def inspect_file(path: Path, *, every_page: bool = True) -> int:
    """The file's format version, found without writing to it. Refuses a damaged or newer file."""
    if path == IN_MEMORY or not path.exists() or not path.stat().st_size:
        log = path.with_name(f"{path.name}-wal")
        # SQLite would take this for a new database, and delete the log that holds the last events.
        if log.exists() and log.stat().st_size:
            raise damaged(path, "the file is empty, but its log is not")
        return 0
    # A power cut during the very first start leaves a journal, which only a writer can roll back.
    has_journal = path.with_name(f"{path.name}-journal").exists()
    with closing(_connect(path, "rw") if has_journal else connect_read_only(path)) as connection:
        owner = connection.execute("PRAGMA application_id").fetchone()[0]
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise NewerFormat(path)
        if every_page:
            _check_every_page(connection, path)
    # By size, since SQLite counts no pages in a file of one byte. The roll-back may have emptied it.
    if path.stat().st_size and owner != APPLICATION_ID:
        raise damaged(path, "not a tablekeeper database")
    return int(version)


def _check_every_page(connection: sqlite3.Connection, path: Path) -> None:
    verdict = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
    if verdict != "ok":
        raise damaged(path, " ".join(verdict.split()))


def damaged(path: Path, reason: object) -> InputError:
    return InputError(
        Text(
            "{path} is damaged ({reason}), and is untouched. "
            "Restore a backup, or move it away to start afresh.",
            path=path,
            reason=reason,
        )
    )


@contextmanager
def worded_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        if isinstance(error, UnicodeDecodeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            raise damaged(path, error) from error
        raise StorageError(cannot_write(path.parent, getattr(error, "strerror", None) or error)) from error
