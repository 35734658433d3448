"""The one way in which a command writes a file that a person has named.

It replaces an earlier output of the same kind, and refuses any other file.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError
from tablekeeper.core.notices import notify
from tablekeeper.core.words import Text

# Larger than any output but a backup, which is never read whole.
_LIMIT_BYTES = 300 * files.MEGABYTE


@dataclass(frozen=True)
class OutputKind:
    recognises: Callable[[bytes], bool]
    # For what cannot simply be made again. The earlier file stays as NAME.bak, unless the new one holds it.
    keeps_earlier: bool = False
    # For what holds a secret. Only its owner may read it.
    private: bool = False


def write_output(path: Path, data: bytes, kind: OutputKind) -> None:
    if _is_stream(path):
        path.write_bytes(data)
        return
    earlier = earlier_output(path, kind)
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.drafted(path, private=kind.private) as draft:
        draft.file.write(data)
        if kind.keeps_earlier and not data.startswith(earlier):
            draft.keep_as = files.name_for_old_copy(path)
    tell_what_was_kept(draft)


def earlier_output(path: Path, kind: OutputKind) -> bytes:
    """What writing to `path` would replace. Raises InputError if that is anything else."""
    if _is_stream(path) or not holds_something(path):
        return b""
    if path.stat().st_size <= _LIMIT_BYTES and kind.recognises(
        earlier := files.read_bytes(path, _LIMIT_BYTES)
    ):
        return earlier
    raise not_ours(path)


def holds_something(path: Path) -> bool:
    """Refuses what no output may take the place of, even where it is empty or not there yet."""
    target = Path(os.path.realpath(path))
    in_data_folder = target.parent == Path(os.path.realpath(home.data_folder()))
    is_reserved = in_data_folder and (target.name.startswith("tablekeeper.db") or target.suffix == ".lock")
    if is_reserved or target == Path(os.path.realpath(home.settings_path())):
        raise InputError(Text("{path} is one of the table's own files. Choose another name.", path=path))
    if not os.path.lexists(target):
        return False
    if not target.is_file():
        raise not_ours(path)
    if not target.stat().st_mode & 0o222:
        raise InputError(
            Text("{path} is write-protected, so it is untouched. Choose another name.", path=path)
        )
    return target.stat().st_size > 0


def not_ours(path: Path) -> InputError:
    return InputError(
        Text(
            "{path} exists already, and this command did not make it, so it is untouched. "
            "Choose another name.",
            path=path,
        )
    )


def tell_what_was_kept(draft: files.Draft) -> None:
    if draft.keep_as:
        notify(Text("The earlier file is kept as {path}", path=draft.keep_as))


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, which must be written to and not replaced."""
    return path.is_char_device() or path.is_fifo()
