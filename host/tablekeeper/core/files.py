"""Reading text however it was saved, and writing files so that a power cut loses nothing.

A file is written as a draft beside its place, and renamed once it is whole. A file that a person names
on the command line goes through `outputs`, which first asks whether it may be replaced.
"""

import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO

from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.notices import notify
from tablekeeper.core.words import Text

MEGABYTE = 1_000_000
DRAFT_PREFIX = ".saving-"
# Windows neither renames nor removes a file that anyone has open.
_MOVES_OPEN_FILES = sys.platform != "win32"
_WAITS_FOR_A_READER_S = (0.01, 0.05, 0.2, 0.5, 1.0)
_ABANDONED_AFTER_S = 60
# The first bytes of .xlsx, .ods, .numbers and .docx, which are ZIP archives, and of the older .xls.
_OFFICE_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY_ENCODINGS = {"cp932": "Shift-JIS", "cp1252": "Windows-1252"}
# The second byte of a Shift-JIS character may be any from 40 up.
_NOT_ASCII_WORD = re.compile(rb"(?<!\w)\w*+[\x80-\xff][\x40-\xff]*")


@dataclass(frozen=True)
class Decoded:
    text: str
    # Set unless the file was Unicode, since a short name can read as sense in two encodings.
    encoding: str | None


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError(
            Text("Cannot read {path}: {reason}. Check the path.", path=path, reason=error.strerror)
        ) from error
    if len(data) > limit_bytes:
        raise InputError(
            Text(
                "{path} is larger than the limit of {limit:g} MB. Check that it is the right file.",
                path=path,
                limit=limit_bytes / MEGABYTE,
            )
        )
    return data


def read_text(path: Path, limit_bytes: int) -> str:
    decoded = decode_text(read_bytes(path, limit_bytes), source=path)
    if decoded.encoding:
        notify(encoding_notice(path, decoded.encoding))
    return decoded.text


def decode_text(data: bytes, source: object) -> Decoded:
    """UTF-8, UTF-16, UTF-32, Shift-JIS or Windows-1252, with any line ends, as text with `\\n`."""
    import chardet

    if data.startswith(_OFFICE_MARKS):
        raise InputError(
            Text(
                "{source} is not a text file, but a workbook or another packed file. "
                "Save a table as CSV, and anything else as UTF-8 text.",
                source=source,
            )
        )
    # Our files are mostly English keywords, which would outvote one Japanese name. UTF-16 has no bare words.
    sample = data if b"\0" in data else b" ".join(_NOT_ASCII_WORD.findall(data))
    found = chardet.detect(sample, include_encodings=(*_UNICODE, *LEGACY_ENCODINGS), compat_names=False)
    encoding = found["encoding"]
    text = None
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding) if encoding else None
    if text is None or "\0" in text:
        raise InputError(Text("{source} is not a text file. Save it as UTF-8 text.", source=source))
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, LEGACY_ENCODINGS.get(encoding or ""))


def encoding_notice(source: object, encoding: str) -> Text:
    return Text(
        "{source} was read as {encoding}. If a name looks wrong, save the file as UTF-8.",
        source=source,
        encoding=encoding,
    )


def write_atomically(path: Path, data: bytes) -> None:
    """For the program's own files, which only their owner may read."""
    with _worded(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with drafted(path, private=True) as draft:
        draft.file.write(data)


@dataclass
class Draft:
    file: IO[bytes]
    # Where to keep the file that is replaced, if it is to be kept.
    keep_as: Path | None = None


@contextmanager
def drafted(path: Path, *, private: bool) -> Iterator[Draft]:
    """Afterwards `path`, or what it links to, holds either all that was written or what it held before."""
    from filelock import lock_descriptor

    target = Path(os.path.realpath(path))
    name = target.with_name(DRAFT_PREFIX + secrets.token_hex(6))
    mode = 0o600 if private else 0o666
    with _worded(path):
        _sweep_drafts(target.parent)
        try:
            with open(name, "x+b", opener=lambda file, flags: os.open(file, flags, mode)) as file:
                # Some network drives have no locks.
                with suppress(OSError):
                    lock_descriptor(file.fileno())
                _inherit_access(name, target, private)
                draft = Draft(file)
                yield draft
                file.flush()
                os.fsync(file.fileno())
                # Elsewhere it stays open, so that its lock keeps the sweep away.
                if not _MOVES_OPEN_FILES:
                    file.close()
                if draft.keep_as:
                    _replace(target, draft.keep_as)
                _replace(name, target)
        finally:
            name.unlink(missing_ok=True)
    flush_folder(target.parent)


def name_for_old_copy(path: Path) -> Path:
    """NAME.bak, or NAME.bak2 and so on, so that keeping one file never costs another."""
    target = Path(os.path.realpath(path))
    names = (target.with_name(f"{target.name}.bak{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def flush_folder(folder: Path) -> None:
    # The files are in place, so a file system that cannot flush a folder is no reason to report failure.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _replace(source: Path, target: Path) -> None:
    """A page or a virus scanner may have either open for a moment."""
    for wait_s in () if _MOVES_OPEN_FILES else _WAITS_FOR_A_READER_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait_s)
    source.replace(target)


def _inherit_access(draft: Path, target: Path, private: bool) -> None:
    # The target may be new, FAT has no modes, and only root may give a file away.
    with suppress(OSError):
        status = target.stat()
        draft.chmod(stat.S_IMODE(status.st_mode) & (0o700 if private else 0o777))
        if os.name == "posix":
            os.chown(draft, status.st_uid, status.st_gid)


def _sweep_drafts(folder: Path) -> None:
    """Those that a kill or a power cut left. A live writer locks its draft before it writes a byte."""
    from filelock import lock_descriptor

    for draft in folder.glob(DRAFT_PREFIX + "[0-9a-f]" * 12):
        with suppress(OSError):
            if _MOVES_OPEN_FILES:
                with draft.open("r+b") as file:
                    if draft.stat().st_size and lock_descriptor(file.fileno(), blocking=False):
                        draft.unlink()
            elif time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_S:
                draft.unlink()


@contextmanager
def _worded(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TablekeeperError(
            Text(
                "Cannot write {path}: {reason}. Free some space, or choose a folder that you can write to.",
                path=path,
                reason=error.strerror,
            )
        ) from error
