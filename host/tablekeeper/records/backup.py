"""Writes all that the owner would miss into one ZIP archive, also while a server runs.

It writes nothing into the data folder, which may be full or read-only just when a backup is needed.
"""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import IO

from tablekeeper.core import archives, files, home, outputs
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.locks import changing
from tablekeeper.core.words import Text
from tablekeeper.records import scratch
from tablekeeper.records.database import database_path

FORMAT = 1
MANIFEST = "tablekeeper-backup.json"
DATABASE = "tablekeeper.db"
SETTINGS = "settings.toml"
FOLDERS = ("editions", "rooms", "jig")
# Unpacked. It also keeps an archive within what a FAT32 memory stick takes.
LIMIT_BYTES = 4000 * files.MEGABYTE
LIMIT_FILES = 10_000


@dataclass(frozen=True)
class Contents:
    matches: int
    pictures: int
    tags: int
    other_files: int

    def describe(self) -> Text:
        return Text(
            "matches: {matches}, pictures: {pictures}, tags: {tags}, "
            "files of editions, rooms, jig runs and settings: {other_files}",
            **vars(self),
        )


@dataclass(frozen=True)
class _Data:
    """The data folder at one moment. `others` goes by the name in the archive."""

    database: scratch.Scratch
    others: dict[str, Path]


def default_name() -> str:
    return f"tablekeeper-{datetime.now():%Y-%m-%d-%H%M%S}.zip"


def write_backup(target: Path) -> Contents:
    """Afterwards `target` is either a whole backup or what it was before."""
    # Making the folder would put the backup on the Pi's own card when the stick is not mounted.
    if not os.path.isdir(target.parent):  # noqa: PTH112 (this one never raises)
        raise InputError(
            Text("There is no folder {folder}. Make it, or plug in its drive.", folder=target.parent)
        )
    with _worded(target), _data_now(target.resolve().parent, leaving_out=target) as data:
        must_keep = outputs.holds_something(target) and not _supersedes(data, target)
        with files.drafted(target, private=True) as draft:
            _pack(draft.file, data)
            draft.keep_as = files.name_for_old_copy(target) if must_keep else None
        outputs.tell_what_was_kept(draft)
        return contents_of(data.database.connection, len(data.others))


def open_backup() -> IO[bytes]:
    """A backup in a file with no name, so that a download that breaks off leaves nothing behind."""
    # The data folder comes first, since on a Pi the others may be in memory.
    places = [home.data_folder(), Path(os.environ.get("TMPDIR", "/tmp")), Path("/dev/shm")]
    for folder in filter(Path.is_dir, places):
        try:
            with ExitStack() as on_failure, _worded(folder), _data_now(folder) as data:
                file = on_failure.enter_context(tempfile.TemporaryFile(dir=folder))
                _pack(file, data)
                file.seek(0)
                on_failure.pop_all()
                return file
        except InputError:
            raise
        except TablekeeperError as error:
            failure = error
    raise failure


def too_large(source: object) -> InputError:
    return InputError(
        Text(
            "{source} holds more than a backup may: {files:,} files and {megabytes:,} MB. "
            "Take out what is not tablekeeper's.",
            source=source,
            files=LIMIT_FILES,
            megabytes=LIMIT_BYTES // files.MEGABYTE,
        )
    )


def contents_of(connection: sqlite3.Connection, other_files: int) -> Contents:
    matches, pictures, tags = (
        connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        for table in ("matches", "pictures", "tags")
    )
    return Contents(matches, pictures, tags, other_files)


@contextmanager
def _data_now(scratch_folder: Path, leaving_out: Path | None = None) -> Iterator[_Data]:
    folder = home.data_folder()
    if not (database_path().exists() or any(_other_files())):
        raise TablekeeperError(
            Text(
                "There is nothing to back up in {folder}. Run this as the user who runs the table.",
                folder=folder,
            )
        )
    with changing(folder), scratch.snapshot(database_path(), scratch_folder) as database:
        others = {
            archives.plain_name(name): path
            for name, path in _other_files()
            if not (
                archives.is_litter(PurePath(name))
                or (leaving_out and path.resolve() == leaving_out.resolve())
            )
        }
        yield _Data(database, others)


def _other_files() -> Iterator[tuple[str, Path]]:
    def fail(error: OSError) -> None:
        raise error

    def finished(names: list[str]) -> list[str]:
        return sorted(name for name in names if not name.startswith(files.DRAFT_PREFIX))

    if home.settings_path().exists():
        yield SETTINGS, home.settings_path()
    data = home.data_folder()
    for top in filter(Path.is_dir, (data / name for name in FOLDERS)):
        for folder, subfolders, names in os.walk(top, onerror=fail, followlinks=True):
            subfolders[:] = finished(subfolders)
            for path in filter(Path.is_file, (Path(folder, name) for name in finished(names))):
                yield path.relative_to(data).as_posix(), path


def _supersedes(data: _Data, target: Path) -> bool:
    """Whether the backup at `target` is an earlier one of this data, so that nothing is lost with it.

    It refuses a backup with matches that are not here: the owner most likely meant to restore it.
    """
    with ExitStack() as opened:
        try:
            archive = opened.enter_context(archives.open_archive(target, LIMIT_BYTES, LIMIT_FILES))
        except archives.ArchiveTooLarge as error:
            raise too_large(target) from error
        except archives.BadArchive as error:
            raise outputs.not_ours(target) from error
        if MANIFEST not in archive.members:
            raise outputs.not_ours(target)
        try:
            earlier = opened.enter_context(
                scratch.unpacked(archive.members[DATABASE].chunks(), target.resolve().parent)
            )
            now = data.database.connection
            if absent := _rows(earlier, "SELECT uuid FROM matches") - _rows(now, "SELECT uuid FROM matches"):
                raise InputError(
                    Text(
                        "{path} holds matches that are not here (matches: {count}), so it is untouched. "
                        "Restore it, or choose another name.",
                        path=target,
                        count=len(absent),
                    )
                )
            return _holds_all_of(data, earlier, archive)
        except (archives.BadArchive, sqlite3.Error, KeyError):
            return False


def _holds_all_of(data: _Data, earlier: sqlite3.Connection, archive: archives.Archive) -> bool:
    now = data.database.connection
    matches = _rows(earlier, "SELECT uuid FROM matches")
    # As bytes, since damaged text need not be UTF-8.
    header = "SELECT CAST(header AS BLOB) FROM matches WHERE uuid = ?"
    log = "SELECT seq, CAST(event AS BLOB) FROM matches JOIN entries ON match_id = id WHERE uuid = ?"
    if any(
        _rows(earlier, sql, *match) - _rows(now, sql, *match) for match in matches for sql in (header, log)
    ):
        return False
    names = set(archive.members) - {MANIFEST, DATABASE}
    if names - set(data.others) or _rows(earlier, "SELECT uid FROM tags") - _rows(
        now, "SELECT uid FROM tags"
    ):
        return False
    # With no match in common, a file that differs may be another machine's rather than a later version.
    return bool(matches) or all(
        archive.members[name].size_bytes == data.others[name].stat().st_size
        and archive.read(name) == data.others[name].read_bytes()
        for name in names
    )


def _rows(connection: sqlite3.Connection, sql: str, *parameters: object) -> set[tuple[object, ...]]:
    return set(connection.execute(sql, parameters))


def _pack(file: IO[bytes], data: _Data) -> None:
    made_at = datetime.now(UTC).isoformat(timespec="seconds")
    count = len(data.others) + 1
    manifest = json.dumps(
        {"format": FORMAT, "files": count, "made_at": made_at, "release": version("tablekeeper")}
    )
    database_bytes = data.database.file.seek(0, os.SEEK_END)
    other_bytes = sum(path.stat().st_size for path in data.others.values())
    if count + 1 > LIMIT_FILES or len(manifest) + database_bytes + other_bytes > LIMIT_BYTES:
        raise too_large(home.data_folder())
    # A Pi without a clock battery may date its files before 1980, which ZIP cannot hold.
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.writestr(archives.entry(MANIFEST), manifest)
        data.database.file.seek(0)
        with archive.open(DATABASE, "w", force_zip64=database_bytes > 2000 * files.MEGABYTE) as packed:
            shutil.copyfileobj(data.database.file, packed)
        for name, path in data.others.items():
            archive.write(path, name)


@contextmanager
def _worded(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TablekeeperError(
            Text(
                "No backup was made: {path}: {reason}. Check that path, and the free space.",
                path=error.filename or target,
                reason=error.strerror or error,
            )
        ) from error
