"""Writes all that the owner would miss into one ZIP archive, also while a server runs."""

import json
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path, PurePath

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.records.database import Database, database_path, inspect_file, worded_failures

FORMAT = 1
MANIFEST = "tablekeeper-backup.json"
DATABASE = "tablekeeper.db"
SETTINGS = "settings.toml"
FOLDERS = ("editions", "rooms")
# Unpacked. It also keeps an archive within what a FAT32 memory stick takes.
LIMIT_BYTES = 4000 * files.MEGABYTE
LIMIT_FILES = 10_000
_DRAFT_PREFIX = ".saving-"


@dataclass(frozen=True)
class Contents:
    matches: int
    pictures: int
    tags: int
    other_files: int

    def describe(self) -> Text:
        return Text(
            "matches: {matches}, pictures: {pictures}, tags: {tags}, "
            "files of editions, rooms and settings: {other_files}",
            **vars(self),
        )


def default_name() -> str:
    return f"tablekeeper-{datetime.now():%Y-%m-%d-%H%M%S}.zip"


def write_backup(target: Path) -> Contents:
    """Afterwards `target` is either a whole backup or what it was before."""
    try:
        _check_target(target)
        members = {
            name: path
            for name, path in _other_files()
            if path.resolve() != target.resolve() and not is_litter(PurePath(name))
        }
        if not members and not database_path().exists():
            raise TablekeeperError(
                Text(
                    "There is nothing to back up in {folder}. Run this as the user who runs the table.",
                    folder=home.data_folder(),
                )
            )
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=_DRAFT_PREFIX) as folder:
            snapshot, draft = Path(folder, DATABASE), Path(folder, "draft")
            _take_snapshot(snapshot)
            contents = contents_of(snapshot, len(members))
            _pack(draft, {DATABASE: snapshot, **members})
            draft.replace(target)
    except OSError as error:
        raise TablekeeperError(
            Text(
                "No backup was made: {path}: {reason}. Check that path, and the free space.",
                path=error.filename or target,
                reason=error.strerror or error,
            )
        ) from error
    return contents


def check_limits(source: object, sizes_bytes: list[int]) -> None:
    if len(sizes_bytes) > LIMIT_FILES or sum(sizes_bytes) > LIMIT_BYTES:
        raise InputError(
            Text(
                "{source} holds more than a backup may: {files:,} files and {megabytes:,} MB. "
                "Take out what is not tablekeeper's.",
                source=source,
                files=LIMIT_FILES,
                megabytes=LIMIT_BYTES // files.MEGABYTE,
            )
        )


def is_litter(name: PurePath) -> bool:
    """What file managers leave behind."""
    return "__MACOSX" in name.parts or name.name in (".DS_Store", "Thumbs.db")


def forget_secrets(path: Path) -> None:
    with worded_failures(path), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA journal_mode = MEMORY")
        # Otherwise the tokens would linger in the file's free space.
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("DELETE FROM secrets")


def contents_of(path: Path, other_files: int) -> Contents:
    with worded_failures(path), closing(sqlite3.connect(path)) as connection:
        matches, pictures, tags = (
            connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
            for table in ("matches", "pictures", "tags")
        )
    return Contents(matches, pictures, tags, other_files)


def _check_target(target: Path) -> None:
    # Making the folder would put the backup on the Pi's own card when the stick is not mounted.
    if not target.parent.is_dir():
        raise InputError(
            Text("There is no folder {folder}. Make it, or plug in its drive.", folder=target.parent)
        )
    if not target.exists():
        return
    try:
        with zipfile.ZipFile(target) as archive:
            archive.getinfo(MANIFEST)
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(
            Text("{path} exists and is not a backup, so it is untouched. Choose another name.", path=target)
        ) from error


def _other_files() -> Iterator[tuple[str, Path]]:
    def fail(error: OSError) -> None:
        raise error

    if home.settings_path().exists():
        yield SETTINGS, home.settings_path()
    data = home.data_folder()
    for top in filter(Path.is_dir, (data / name for name in FOLDERS)):
        for folder, subfolders, names in os.walk(top, onerror=fail, followlinks=True):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith(_DRAFT_PREFIX))
            for path in filter(Path.is_file, (Path(folder, name) for name in sorted(names))):
                yield path.relative_to(data).as_posix(), path


def _take_snapshot(snapshot: Path) -> None:
    """One read transaction, so the copy is of one moment and the server never waits for it."""
    source = database_path()
    with worded_failures(source):
        has_tables = inspect_file(source) > 0
    if has_tables:
        check_limits(source, [source.stat().st_size])
        address = f"{source.resolve().as_uri()}?mode=ro"
        with worded_failures(snapshot), closing(sqlite3.connect(address, uri=True)) as connection:
            connection.execute("VACUUM INTO ?", (str(snapshot.resolve()),))
    # This brings the copy to today's format.
    Database(snapshot, check_first=True).close()
    forget_secrets(snapshot)


def _pack(draft: Path, members: dict[str, Path]) -> None:
    made_at = datetime.now(UTC).isoformat(timespec="seconds")
    release = version("tablekeeper")
    manifest = json.dumps({"format": FORMAT, "files": len(members), "made_at": made_at, "release": release})
    check_limits(home.data_folder(), [len(manifest), *(path.stat().st_size for path in members.values())])
    with draft.open("wb") as file:
        # A Pi without a clock battery may date its files before 1980, which ZIP cannot hold.
        with zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            archive.writestr(MANIFEST, manifest)
            for name, path in members.items():
                archive.write(path, name)
        file.flush()
        os.fsync(file.fileno())
