"""Puts a backup in place. It is unpacked and checked first, and what it replaces is kept."""

import json
import lzma
import os
import shutil
import tempfile
import zipfile
import zlib
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path, PurePosixPath

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.records import backup, figures
from tablekeeper.records.backup import DATABASE, FOLDERS, MANIFEST, SETTINGS, Contents
from tablekeeper.records.database import Database, NewerFormat, database_path, sole_server
from tablekeeper.records.store import MatchStore

_MANIFEST_LIMIT_BYTES = 10_000
# What zipfile raises for a cut, altered or encrypted archive.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Restored:
    contents: Contents
    # `None` if there was nothing to replace.
    kept_in: Path | None


def restore_backup(path: Path) -> Restored:
    data = home.data_folder()
    try:
        with ExitStack() as stack:
            archive = stack.enter_context(_opened(path))
            members = _members(archive, path)
            stack.enter_context(sole_server(data))
            staging = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=data, prefix=".restoring-")))
            _unpack(archive, members, staging, path)
            contents = _checked_database(staging / DATABASE, path, other_files=len(members) - 1)
            return Restored(contents, _swap_in(staging))
    except _UNREADABLE as error:
        raise _unusable(path, error) from error
    except OSError as error:
        raise TablekeeperError(
            Text(
                "Nothing was restored: {path}: {reason}. Check that path, and the free space.",
                path=error.filename or path,
                reason=error.strerror or error,
            )
        ) from error


def _unusable(path: Path, reason: object) -> InputError:
    return InputError(
        Text(
            "{path} is not a whole tablekeeper backup ({reason}). Nothing was changed. "
            'Choose a file that "tablekeeper backup" made.',
            path=path,
            reason=reason,
        )
    )


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        backup.check_limits(path, [path.stat().st_size])
        return zipfile.ZipFile(path)
    except OSError as error:
        raise InputError(
            Text("Cannot read {path}: {reason}. Check the path.", path=path, reason=error.strerror)
        ) from error


def _members(archive: zipfile.ZipFile, path: Path) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """By their place in the data folder. An archive that was unpacked and zipped again will do."""
    backup.check_limits(path, [info.file_size for info in archive.infolist()])
    packed = {PurePosixPath(info.filename): info for info in archive.infolist() if not info.is_dir()}
    named = {name: info for name, info in packed.items() if not backup.is_litter(name)}
    manifests = [name for name in named if name.name == MANIFEST]
    if not manifests:
        raise _unusable(path, Text("{name} is missing", name=MANIFEST))
    manifest = min(manifests, key=lambda name: len(name.parts))
    file_count = _read_manifest(archive, named.pop(manifest), path)
    for name in named:
        if not (name.is_relative_to(manifest.parent) and _belongs(name.relative_to(manifest.parent))):
            raise _unusable(path, Text("{name} does not belong in one", name=str(name)[:100]))
    members = {name.relative_to(manifest.parent): info for name, info in named.items()}
    database = members.get(PurePosixPath(DATABASE))
    if not database or not database.file_size:
        raise _unusable(path, Text("{name} is missing", name=DATABASE))
    # No CRC covers a ZIP's table of contents, where one wrong bit can hide files.
    if len(members) < file_count:
        raise _unusable(path, Text("some of its files are missing"))
    return members


def _belongs(name: PurePosixPath) -> bool:
    # On Windows a backslash or a drive's colon would lead out of the folder as well.
    stays_inside = ".." not in name.parts and Path(name).parts == name.parts
    stays_inside &= not any(Path(part).drive for part in name.parts)
    in_a_folder = len(name.parts) > 1 and name.parts[0] in FOLDERS
    return str(name) in (DATABASE, SETTINGS) or (in_a_folder and stays_inside)


def _read_manifest(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: Path) -> int:
    """The number of other files that were packed."""
    with archive.open(info) as file:
        manifest = json.loads(file.read(_MANIFEST_LIMIT_BYTES))
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if type(version) is not int or version < 1:
        raise _unusable(path, Text("{name} is missing", name='"format"'))
    if version > backup.FORMAT:
        raise NewerFormat(path)
    if type(manifest.get("files")) is not int:
        raise _unusable(path, Text("{name} is missing", name='"files"'))
    return int(manifest["files"])


def _unpack(
    archive: zipfile.ZipFile, members: dict[PurePosixPath, zipfile.ZipInfo], staging: Path, path: Path
) -> None:
    """zipfile checks each file's CRC, and never reads past its stated size."""
    needed_bytes = sum(info.file_size for info in members.values())
    if needed_bytes > shutil.disk_usage(staging).free:
        raise TablekeeperError(
            Text(
                "Nothing was restored: {path} needs {megabytes:,} MB in {folder}. Free some space there.",
                path=path,
                megabytes=needed_bytes // files.MEGABYTE + 1,
                folder=staging.parent,
            )
        )
    for name, info in members.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(info) as packed, (staging / name).open("wb") as file:
            shutil.copyfileobj(packed, file)
            file.flush()
            os.fsync(file.fileno())


def _checked_database(staged: Path, path: Path, other_files: int) -> Contents:
    """Reads it as a starting server and the history would."""
    try:
        with closing(Database(staged, check_first=True)) as database:
            store = MatchStore(database)
            store.summaries()
            figures.of_all_games(database)
            if current := store.current_id():
                store.load(current)
        backup.forget_secrets(staged)
        return backup.contents_of(staged, other_files)
    except NewerFormat as error:
        raise NewerFormat(path) from error
    except TablekeeperError as error:
        raise _unusable(
            path, Text("{name}: {reason}", name=DATABASE, reason=error.text.facts.get("reason"))
        ) from error


def _swap_in(staging: Path) -> Path | None:
    data, database = home.data_folder(), database_path()
    # The database leaves before its log and arrives last. So after a power cut half-way, no log
    # meets the wrong database, and restoring again finishes the job.
    logs = [database.with_name(f"{database.name}-{kind}") for kind in ("wal", "shm", "journal")]
    places = {SETTINGS: home.settings_path(), **{name: data / name for name in FOLDERS}}
    present = [place for place in (database, *logs, *places.values()) if os.path.lexists(place)]
    kept_in = _new_keeping_folder(data) if present else None
    moves = [(place, kept_in / place.name) for place in present] if kept_in else []
    arriving = {**places, DATABASE: database}
    _move_all([*moves, *((staging / name, to) for name, to in arriving.items() if (staging / name).exists())])
    return kept_in


def _new_keeping_folder(data: Path) -> Path:
    # Numbered, since the clock may repeat itself.
    taken = {path.name.partition("-")[0] for path in (data / "replaced").glob("*")}
    number = next(f"{number:03}" for number in count(1) if f"{number:03}" not in taken)
    folder = data / "replaced" / f"{number}-{datetime.now():%Y-%m-%d}"
    folder.mkdir(parents=True)
    return folder


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """All of them, or after a failure or Ctrl-C none."""
    with ExitStack() as way_back:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            # Not rename(): the settings may be on another file system.
            shutil.move(source, target)
            way_back.callback(shutil.move, target, source)
        way_back.pop_all()
    if os.name == "posix":
        for folder in {target.parent for _, target in moves}:
            _flush(folder)


def _flush(folder: Path) -> None:
    # The files are in place, so a file system that cannot flush a folder is no reason to report failure.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
