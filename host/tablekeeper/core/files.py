"""Reading text however it was saved, and writing files so that a power cut loses nothing."""

import codecs
import os
import re
import tempfile
from pathlib import Path

from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.words import Text

MEGABYTE = 1_000_000
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Western text misread as Shift-JIS has stray kanji inside Latin words, and no kana.
_JAPANESE = re.compile(r"[\u3041-\u30ff\uff01-\uff5e]|(?<![A-Za-z])[^\x00-\x7f]++(?![A-Za-z])")
_PRIVATE_USE = re.compile(r"[\ue000-\uf8ff]")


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
    return decode_text(read_bytes(path, limit_bytes), source=path)


def decode_text(data: bytes, source: object) -> str:
    """UTF-8, UTF-16, UTF-32, Shift-JIS or Windows-1252, with any line ends, as text with `\\n`."""
    try:
        text = data.decode(_encoding_of(data))
    except UnicodeDecodeError:
        text = None
    if text is None or "\x00" in text:
        raise InputError(Text("{source} is not a text file. Save it as UTF-8 text.", source=source))
    return text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) // 10:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    if data.startswith(codecs.BOM_UTF8) or _decoded(data, "utf-8") is not None:
        return "utf-8"
    japanese = _decoded(data, "cp932")
    if japanese and _JAPANESE.search(japanese) and not _PRIVATE_USE.search(japanese):
        return "cp932"
    return "cp1252"


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards `path` holds either all of `data` or what it held before."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise TablekeeperError(
            Text(
                "Cannot write {path}: {reason}. Free some space, or choose a folder that you can write to.",
                path=path,
                reason=error.strerror,
            )
        ) from error
