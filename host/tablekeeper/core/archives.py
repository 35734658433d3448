"""Reads a ZIP archive from anywhere, in bounded memory, also after someone has unpacked or repacked it."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO

from tablekeeper.core import files
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text

# zipfile unpacks bzip2 and LZMA with no bound on the result, whatever size the archive states.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UTF8_NAME_FLAG = 0x800
_MADE_ON_WINDOWS = 0
_LONGEST_DIRECTORY_BYTES = 4 * files.MEGABYTE
# What zipfile raises for a cut, altered or encrypted archive.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError)


class BadArchive(ValueError):
    """Its argument is the reason. The caller words it, since it knows what the file should have been."""


class ArchiveTooLarge(BadArchive):
    def __init__(self) -> None:
        super().__init__("too large")


@dataclass(frozen=True)
class Member:
    size_bytes: int
    open: Callable[[], IO[bytes]]

    def chunks(self) -> Iterator[bytes]:
        """Checks the CRC. Only a read of a given length keeps zipfile from unpacking past the stated size."""
        with _as_bad_archive(), self.open() as file:
            while chunk := file.read(files.MEGABYTE):
                yield chunk


class Archive:
    """`members` goes by the names as their owner wrote them, without what file managers have added."""

    def __init__(self, listed: list[tuple[str, Member]]) -> None:
        self.file_count = len(listed)
        self.members = {plain_name(name): member for name, member in listed if not is_litter(PurePath(name))}

    def read(self, name: str, limit_bytes: int | None = None) -> bytes:
        if name not in self.members:
            raise BadArchive(Text("{name} is missing", name=name))
        if limit_bytes is not None and self.members[name].size_bytes > limit_bytes:
            raise BadArchive(Text("{name} is too large", name=name))
        return b"".join(self.members[name].chunks())


@contextmanager
def open_archive(path: Path, limit_bytes: int, limit_files: int = 10_000) -> Iterator[Archive]:
    """`path` is the archive, or the folder that it was unpacked into. The limits are of what is unpacked."""
    with ExitStack() as opened:
        try:
            found = _in_folder(path) if path.is_dir() else _in_zip(opened.enter_context(_ShortReads(path)))
            listed = list(islice(found, limit_files + 1))
        except OSError as error:
            raise InputError(
                Text("Cannot read {path}: {reason}. Check the path.", path=path, reason=error.strerror)
            ) from error
        if len(listed) > limit_files or sum(member.size_bytes for _, member in listed) > limit_bytes:
            raise ArchiveTooLarge
        yield Archive(listed)


def entry(name: str) -> zipfile.ZipInfo:
    """For writing. It has no date of its own, since a Pi's clock may show one that ZIP cannot hold."""
    info = zipfile.ZipInfo(name)
    info.compress_type = zipfile.ZIP_DEFLATED
    return info


def plain_name(name: str) -> str:
    """A Mac stores ビ as ヒ and a separate mark, which Linux would take for another name."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def is_litter(name: PurePath) -> bool:
    """What file managers leave behind."""
    is_listed = name.name in (".DS_Store", "Thumbs.db", "desktop.ini", ".directory")
    return is_listed or name.name.startswith("._") or "__MACOSX" in name.parts


class _ShortReads(io.FileIO):
    """zipfile reads the table of contents in one call, however long the archive says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _LONGEST_DIRECTORY_BYTES:
            raise ArchiveTooLarge
        return super().read(size)


def _in_zip(file: IO[bytes]) -> Iterator[tuple[str, Member]]:
    with _as_bad_archive():
        archive = zipfile.ZipFile(file)
        for info in archive.infolist():
            if info.compress_type not in _BOUNDED_METHODS:
                raise BadArchive(Text("it is packed by a method other than ZIP's usual one"))
            name = _name_of(info)
            if not name.endswith("/"):
                yield name, Member(info.file_size, partial(archive.open, info))


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not (info.flag_bits & _UTF8_NAME_FLAG or name.isascii()):
        # `zip` and Windows store a name in their system's encoding, and zipfile then takes it for CP437.
        name = files.decode_text(info.orig_filename.encode("cp437"), source=name).text
    return name.replace("\\", "/") if info.create_system == _MADE_ON_WINDOWS else name


def _in_folder(top: Path) -> Iterator[tuple[str, Member]]:
    for folder, _, names in os.walk(top):
        for path in filter(Path.is_file, (Path(folder, name) for name in names)):
            yield path.relative_to(top).as_posix(), Member(path.stat().st_size, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


@contextmanager
def _as_bad_archive() -> Iterator[None]:
    try:
        yield
    except BadArchive:
        raise
    except _DAMAGE as error:
        raise BadArchive(error) from error
