"""Opens the SQLite file without ever harming it, and words its failures."""

import errno
import logging
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.locks import cannot_write, changing
from tablekeeper.core.words import Text
from tablekeeper.records.connections import IN_MEMORY, connect, connect_read_only
from tablekeeper.records.open_files import OpenFiles, identity_of
from tablekeeper.records.schema import APPLICATION_ID, MIGRATIONS
from tablekeeper.records.upgrade import upgrade

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# The check reads the whole file, and years of pictures would hold up every start from an SD card.
CHECK_AT_ONCE_BYTES = 20 * files.MEGABYTE
IDLE_AFTER_S = 5.0
_LOOK_EVERY_S = 0.25
# An import of the longest match holds the write lock for seconds on a Pi.
_PATIENCE_MS = 15_000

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
    On a full disk it opens for reading, `problem` says why, and each write tries again.
    """

    def __init__(self, path: Path, *, check_first: bool = False, read_only: bool = False) -> None:
        self.path = path
        self._problem: Text | None = None
        self._writing = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._files: OpenFiles | None = None
        # An older format that cannot be brought up to date on disk is read from a copy in memory.
        self._copy: sqlite3.Connection | None = None
        self._idle_readers: list[sqlite3.Connection] = []
        self._check: _BackgroundCheck | None = None
        self._checkpoint_timer: threading.Timer | None = None
        self._committed_s = 0.0
        self._is_closed = False
        with (
            worded_failures(path),
            nullcontext() if read_only or path == IN_MEMORY else changing(path.parent),
        ):
            self._identity = identity_of(path)
            is_large = path.exists() and path.stat().st_size > CHECK_AT_ONCE_BYTES
            in_background = is_large and not (check_first or read_only)
            if in_background and inspect_file(path, every_page=False) == len(MIGRATIONS):
                self._check = _BackgroundCheck(path)
                return
            version = inspect_file(path)
            if not read_only:
                self._try_to_open_writer()
            if self._writer is None and version < len(MIGRATIONS):
                self._copy = _migrated_copy(path, version)

    @property
    def problem(self) -> Text | None:
        """Why the next entry is likely to be refused."""
        if self._files and not self._files.are_in_place:
            return _replaced(self.path).text
        with suppress(OSError):
            if self.path != IN_MEMORY and not shutil.disk_usage(self.path.parent).free:
                return cannot_write(self.path.parent, os.strerror(errno.ENOSPC))
        return self._problem

    def query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        """Sees what has been committed."""
        with self.reading() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with worded_failures(self.path), self._reader() as connection:
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on disk when the block ends, or none of it."""
        if self._check and (problem := self._check.wait()):
            raise StorageError(problem.text)
        with self._writing, worded_failures(self.path):
            writer = self._writer or self._open_writer()
            self._require_own_files(writer)
            writer.execute("BEGIN IMMEDIATE")
            try:
                yield writer
                writer.execute("COMMIT")
            finally:
                writer.rollback()
            self._require_own_files(writer)
            self._committed_s = time.monotonic()
            self._checkpoint_when_idle()

    def close(self) -> None:
        self._is_closed = True
        self._close_readers()
        # Last, since only a writer that is alone folds the log into the file.
        with self._writing:
            if self._checkpoint_timer:
                self._checkpoint_timer.cancel()
            if self._writer:
                with suppress(StorageError, sqlite3.Error):
                    self._require_own_files(self._writer)
            for connection in filter(None, (self._writer, self._copy)):
                connection.close()

    def _try_to_open_writer(self) -> None:
        try:
            with worded_failures(self.path):
                self._open_writer()
        except StorageError as error:
            if not self.path.parent.is_dir():
                raise
            self._problem = error.text

    def _open_writer(self) -> sqlite3.Connection:
        if self._identity not in (None, identity_of(self.path)):
            raise _replaced(self.path)
        self._writer = _open_for_writing(self.path)
        self._problem = None
        if self.path != IN_MEMORY:
            self._files = OpenFiles(self.path)
            self._files.note_rest(_data_version(self._writer))
        return self._writer

    def _require_own_files(self, writer: sqlite3.Connection) -> None:
        if self._files is None:
            return
        if not self._files.are_in_place:
            # The log goes into the file that it belongs to, wherever that is now, and so spoils no other.
            with suppress(sqlite3.Error):
                writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        elif not self._files.was_overwritten(_data_version(writer)):
            return
        self._files.remove_logs()
        raise _replaced(self.path)

    def _checkpoint_when_idle(self) -> None:
        """At rest the log is empty, so the file can be copied, and another can take its place.

        Not sooner, since the first commit into an empty log waits for the disk twice.
        """
        if self._checkpoint_timer is None:
            self._checkpoint_timer = threading.Timer(_LOOK_EVERY_S, self._checkpoint)
            self._checkpoint_timer.daemon = True
            self._checkpoint_timer.start()

    def _checkpoint(self) -> None:
        # What fails here stays safely in the log, and the next entry reports the cause.
        with self._writing, suppress(StorageError, sqlite3.Error):
            self._checkpoint_timer = None
            if self._writer and self._files and not self._is_closed:
                self._require_own_files(self._writer)
                if time.monotonic() - self._committed_s < IDLE_AFTER_S:
                    self._checkpoint_when_idle()
                    return
                # Waiting for a backup to finish reading would hold up the next entry.
                self._writer.execute("PRAGMA busy_timeout = 0")
                try:
                    self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    self._writer.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
                self._files.note_rest(_data_version(self._writer))

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        is_on_disk = self._files.are_in_place if self._files else self._writer is None and self._copy is None
        if not is_on_disk and (only := self._writer or self._copy):
            # No new connection could see this data.
            with self._writing:
                yield only
        elif self._writer is None:
            # Not kept, since it may be of the kind that never sees a later write.
            with closing(connect_read_only(self.path)) as connection:
                yield connection
        else:
            with self._pooled_reader() as connection:
                yield connection

    @contextmanager
    def _pooled_reader(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._idle_readers.pop()
        except IndexError:
            connection = connect(self.path, "mode=ro")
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


def _open_for_writing(path: Path) -> sqlite3.Connection:
    if path != IN_MEMORY:
        _make_private(path)
    with ExitStack() as on_failure:
        connection = on_failure.enter_context(closing(connect(path, "mode=rwc")))
        connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        connection.execute("PRAGMA synchronous = FULL")
        _migrate(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        # A read opens the log. Only a writer that has done so removes it when it closes.
        connection.execute("PRAGMA schema_version")
        on_failure.pop_all()
    return connection


def _migrate(connection: sqlite3.Connection) -> None:
    upgrade(connection, connection.execute("PRAGMA user_version").fetchone()[0])


def _migrated_copy(path: Path, version: int) -> sqlite3.Connection:
    copy = connect(IN_MEMORY, "")
    if version:
        with closing(connect_read_only(path)) as stored:
            stored.backup(copy)
    _migrate(copy)
    return copy


def _data_version(connection: sqlite3.Connection) -> int:
    """It changes when another connection commits."""
    return int(connection.execute("PRAGMA data_version").fetchone()[0])


def _replaced(path: Path) -> StorageError:
    return StorageError(
        Text(
            "Nothing was saved: {path} was deleted or replaced while it was in use. "
            "Restart tablekeeper to go on with what is there now.",
            path=path,
        )
    )


class _BackgroundCheck:
    """It only reads, on a connection of its own, so the program may end without waiting for it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection = connect_read_only(path)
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
    with closing(connect(path, "mode=rw") if has_journal else connect_read_only(path)) as connection:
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
