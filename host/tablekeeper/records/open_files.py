"""Notices when the database's files are no longer the ones that a connection has open.

SQLite goes on committing to a file that was deleted or replaced, and would play that file's log into
whichever database has its name next.
"""

from contextlib import suppress
from pathlib import Path


class OpenFiles:
    """It only ever calls stat: closing a second descriptor of these files would drop SQLite's locks."""

    def __init__(self, path: Path) -> None:
        target = path.resolve()
        self._path = path.absolute()
        self._log = target.with_name(f"{target.name}-wal")
        self._index = target.with_name(f"{target.name}-shm")
        self._opened = {file: identity_of(file) for file in (self._path, self._log, self._index)}
        self._at_rest: tuple[object, ...] | None = None

    @property
    def are_in_place(self) -> bool:
        return all(identity_of(file) == identity for file, identity in self._opened.items())

    def note_rest(self, data_version: int) -> None:
        self._at_rest = self._rest(data_version)

    def was_overwritten(self, data_version: int) -> bool:
        """As by `cp`. With an empty log and no new commit, SQLite has no cause to touch the file."""
        noted = self._at_rest
        now = self._rest(data_version)
        return noted is not None and now is not None and now[0] == noted[0] and now != noted

    def remove_logs(self) -> None:
        for file in (self._log, self._index):
            if identity_of(file) == self._opened[file]:
                with suppress(OSError):
                    file.unlink()

    def _rest(self, data_version: int) -> tuple[object, ...] | None:
        with suppress(OSError):
            if not self._log.stat().st_size:
                status = self._path.stat()
                return data_version, status.st_size, status.st_mtime_ns
        return None


def identity_of(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
