"""Locks on the data folder, between processes and between threads. Each dies with its process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text

_SERVER_LOCK = "server.lock"
# Long enough for `is_serving` to let go again.
_SERVER_PATIENCE_S = 0.3
_CHANGE_PATIENCE_S = 600


@contextmanager
def sole_server(folder: Path) -> Iterator[None]:
    """Holds the folder for one server, or for a restore."""
    with ExitStack() as held:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(folder / _SERVER_LOCK, _SERVER_PATIENCE_S, thread_local=False))
        except Timeout as error:
            text = Text(
                "Another tablekeeper is already serving {folder}. Use its page, or stop it first.",
                folder=folder,
            )
            raise TablekeeperError(text) from error
        except OSError as error:
            raise TablekeeperError(cannot_write(folder, error.strerror or error)) from error
        yield


def is_serving(folder: Path) -> bool:
    """Makes no file."""
    try:
        if (folder / _SERVER_LOCK).exists():
            with FileLock(folder / _SERVER_LOCK, blocking=False):
                return False
    except OSError as error:
        return isinstance(error, Timeout)
    return False


@contextmanager
def changing(folder: Path) -> Iterator[None]:
    """Whatever reads the folder and then changes it takes turns here. A thread may nest it."""
    with ExitStack() as held:
        # A folder that cannot be written needs no lock, and must still be read.
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                held.enter_context(FileLock(folder / "change.lock", _CHANGE_PATIENCE_S, is_singleton=True))
            except Timeout as error:
                text = Text(
                    "Another command is still changing {folder}. Let it end, or stop it.", folder=folder
                )
                raise TablekeeperError(text) from error
        yield


def cannot_write(folder: Path, reason: object) -> Text:
    return Text(
        "Nothing was saved: {folder} cannot be written ({reason}). "
        "Free some disk space, or make that folder writable, then try again.",
        folder=folder,
        reason=reason,
    )
