"""Puts a backup in place. It is unpacked and checked first, and what it replaces is kept."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path, PurePosixPath

from tablekeeper.core import files, home, moves
from tablekeeper.core.archives import Archive, ArchiveTooLarge, BadArchive, Member, open_archive
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.locks import changing, sole_server
from tablekeeper.core.words import Text
from tablekeeper.records import backup
from tablekeeper.records.backup import DATABASE, FOLDERS, MANIFEST, SETTINGS, Contents
from tablekeeper.records.connections import connect_alone, log_of
from tablekeeper.records.database import Database, NewerFormat, database_path
from tablekeeper.records.schema import MIGRATIONS

_MANIFEST_LIMIT_BYTES = 10_000
_STAGING = ".restoring"


@dataclass(frozen=True)
class Restored:
    contents: Contents
    # `None` if there was nothing to replace.
    kept_in: Path | None
    # A backup holds no pairing key. This machine's own stays in use, if it has one.
    kept_pairing: bool


def restore_backup(path: Path) -> Restored:
    data = home.data_folder()
    try:
        with ExitStack() as stack:
            archive = stack.enter_context(open_archive(path, backup.LIMIT_BYTES, backup.LIMIT_FILES))
            members = _members(archive, path)
            stack.enter_context(changing(data))
            stack.enter_context(sole_server(data))
            staging = stack.enter_context(_staging(data))
            _unpack(members, staging, path)
            secrets = _present_secrets(staging)
            contents = _prepare_database(staging / DATABASE, secrets, path, other_files=len(members) - 1)
            return Restored(contents, _swap_in(staging), kept_pairing=bool(secrets))
    except ArchiveTooLarge as error:
        raise backup.too_large(path) from error
    except BadArchive as error:
        raise InputError(
            Text(
                "{path} is not a whole tablekeeper backup ({reason}). Nothing was changed. "
                'Choose a file that "tablekeeper backup" made.',
                path=path,
                reason=error.args[0],
            )
        ) from error
    except OSError as error:
        raise TablekeeperError(
            Text(
                "Nothing was restored: {path}: {reason}. Check that path, and the free space.",
                path=error.filename or path,
                reason=error.strerror or error,
            )
        ) from error


def take_back_a_cut_restore() -> bool:
    """Puts the old data back if a restore was killed half-way. It waits for one that is still running."""
    data = home.data_folder()
    with changing(data):
        was_cut = moves.take_back(data)
        _clear_up(data)
    return was_cut


@contextmanager
def _staging(data: Path) -> Iterator[Path]:
    take_back_a_cut_restore()
    try:
        (data / _STAGING).mkdir(mode=0o700)
        yield data / _STAGING
    finally:
        take_back_a_cut_restore()


def _clear_up(data: Path) -> None:
    shutil.rmtree(data / _STAGING, ignore_errors=True)
    for folder in [*(data / "replaced").glob("*"), data / "replaced"]:
        # Only an empty folder can be removed in this way.
        with suppress(OSError):
            folder.rmdir()


def _members(archive: Archive, path: Path) -> dict[PurePosixPath, Member]:
    """By their place in the data folder. An archive that was zipped again may have a folder on top."""
    named = {PurePosixPath(name): member for name, member in archive.members.items()}
    manifests = [name for name in named if name.name == MANIFEST]
    if not manifests:
        raise BadArchive(Text("{name} is missing", name=MANIFEST))
    manifest = min(manifests, key=lambda name: len(name.parts))
    file_count = _stated_file_count(named.pop(manifest), path)
    for name in named:
        if not (name.is_relative_to(manifest.parent) and _belongs(name.relative_to(manifest.parent))):
            raise BadArchive(Text("{name} does not belong in one", name=str(name)[:100]))
    members = {name.relative_to(manifest.parent): member for name, member in named.items()}
    database = members.get(PurePosixPath(DATABASE))
    if not database or not database.size_bytes:
        raise BadArchive(Text("{name} is missing", name=DATABASE))
    # No CRC covers a ZIP's table of contents, where one wrong bit can hide files.
    if archive.file_count - 1 < file_count:
        raise BadArchive(Text("some of its files are missing"))
    return members


def _belongs(name: PurePosixPath) -> bool:
    # On Windows a backslash or a drive's colon would lead out of the folder as well.
    stays_inside = ".." not in name.parts and Path(name).parts == name.parts
    stays_inside &= not any(Path(part).drive for part in name.parts)
    in_a_folder = len(name.parts) > 1 and name.parts[0] in FOLDERS
    return str(name) in (DATABASE, SETTINGS) or (in_a_folder and stays_inside)


def _stated_file_count(member: Member, path: Path) -> int:
    if member.size_bytes > _MANIFEST_LIMIT_BYTES:
        raise BadArchive(Text("{name} is too large", name=MANIFEST))
    try:
        manifest = json.loads(b"".join(member.chunks()))
    except (ValueError, RecursionError) as error:
        raise BadArchive(error) from error
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if type(version) is not int or version < 1:
        raise BadArchive(Text("{name} is missing", name='"format"'))
    if version > backup.FORMAT:
        raise NewerFormat(path)
    if type(manifest.get("files")) is not int:
        raise BadArchive(Text("{name} is missing", name='"files"'))
    return int(manifest["files"])


def _unpack(members: dict[PurePosixPath, Member], staging: Path, path: Path) -> None:
    needed_bytes = sum(member.size_bytes for member in members.values())
    if needed_bytes > shutil.disk_usage(staging).free:
        raise TablekeeperError(
            Text(
                "Nothing was restored: {path} needs {megabytes:,} MB in {folder}. Free some space there.",
                path=path,
                megabytes=needed_bytes // files.MEGABYTE + 1,
                folder=staging.parent,
            )
        )
    for name, member in members.items():
        (staging / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with files.drafted(staging / name, private=True) as draft:
            draft.file.writelines(member.chunks())


def _present_secrets(staging: Path) -> list[sqlite3.Row]:
    """Nothing if the database is missing or damaged, which is often why it is being restored."""
    # Under other names, since SQLite deletes a log that it cannot use.
    alias = staging / "present.db"
    with suppress(sqlite3.Error, OSError, UnicodeDecodeError):
        alias.hardlink_to(database_path().resolve())
        if log_of(database_path()).exists():
            log_of(alias).hardlink_to(log_of(database_path()))
        with closing(connect_alone(alias)) as connection:
            return connection.execute("SELECT name, value FROM secrets").fetchall()
    return []


def _prepare_database(staged: Path, secrets: list[sqlite3.Row], path: Path, other_files: int) -> Contents:
    """Checks every page and table. A match that cannot be read is restored as it is, like the others."""
    try:
        with closing(Database(staged, check_first=True)) as database, database.transaction() as connection:
            for table, columns in _columns_by_table().items():
                connection.execute(f"SELECT {columns} FROM {table} LIMIT 1")
            connection.execute("DELETE FROM secrets")
            connection.executemany("INSERT INTO secrets VALUES (?, ?)", secrets)
            return backup.contents_of(connection, other_files)
    except NewerFormat as error:
        raise NewerFormat(path) from error
    except TablekeeperError as error:
        reason = error.text.facts.get("reason")
        raise BadArchive(Text("{name}: {reason}", name=DATABASE, reason=reason)) from error


def _columns_by_table() -> dict[str, str]:
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript("".join(MIGRATIONS))
        return dict(
            blank.execute(
                "SELECT tables.name, group_concat(columns.name)"
                " FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns GROUP BY 1"
            )
        )


def _swap_in(staging: Path) -> Path | None:
    data = home.data_folder()
    database = database_path()
    logs = [database.with_name(f"{database.name}-{kind}") for kind in ("wal", "shm", "journal")]
    places = {DATABASE: database, SETTINGS: home.settings_path(), **{name: data / name for name in FOLDERS}}
    present = [place for place in (*places.values(), *logs) if os.path.lexists(place)]
    kept_in = _new_keeping_folder(data)
    leaving = [(place, kept_in / place.name) for place in present]
    arriving = [(staging / name, place) for name, place in places.items() if (staging / name).exists()]
    moves.move_all(data, [*leaving, *arriving])
    return kept_in if present else None


def _new_keeping_folder(data: Path) -> Path:
    # Numbered, since the clock may repeat itself.
    taken = {path.name.partition("-")[0] for path in (data / "replaced").glob("*")}
    number = next(f"{number:03}" for number in count(1) if f"{number:03}" not in taken)
    return data / "replaced" / f"{number}-{datetime.now():%Y-%m-%d}"
