"""The saved editions: a TOML file each, known by its stem. What is replaced or removed stays as `.bak`."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.locks import changing
from tablekeeper.core.names import folded
from tablekeeper.core.words import Text
from tablekeeper.editions.document import LIMIT_BYTES, Edition, read_edition

_LONGEST_STEM = 40


@dataclass(frozen=True)
class Saved:
    path: Path
    # One or the other.
    edition: Edition | None
    problem: Text | None = None

    @property
    def key(self) -> str:
        return self.path.stem

    def require_edition(self) -> Edition:
        return self.edition or read_edition(self.path)


def folder() -> Path:
    return home.data_folder() / "editions"


def saved_editions() -> list[Saved]:
    # A Mac leaves a hidden file beside each one that it copies to a memory stick.
    paths = (path for path in folder().glob("*") if path.suffix.lower() == ".toml" and path.name[0] != ".")
    return [_read(path) for path in sorted(paths)]


def _read(path: Path) -> Saved:
    try:
        return Saved(path, read_edition(path))
    except InputError as error:
        return Saved(path, None, error.text)


def _is_called(saved: Saved, name: str) -> bool:
    return saved.edition is not None and folded(saved.edition.name) == folded(name)


def find(wanted: str) -> Saved:
    """By its file's stem, or by its name."""
    shelf = saved_editions()
    matching = [saved for saved in shelf if saved.key == wanted] or [
        s for s in shelf if _is_called(s, wanted)
    ]
    if not matching:
        raise InputError(
            Text(
                'There is no edition "{name}". See the saved ones with: tablekeeper editions list',
                name=wanted,
            )
        )
    return matching[0]


def save(edition: Edition, text: str, replacing: str | None = None) -> Saved:
    """`text` is the edition as TOML, so that an imported file keeps its comments."""
    if not edition.name.strip() or folded(edition.name) == folded(edition.part.default.name):
        raise InputError(Text("The edition needs a name of its own. Give it one."))
    if len(text.encode()) > LIMIT_BYTES:
        raise InputError(Text("This edition is too large to save. Shorten its names."))
    with changing(home.data_folder()):
        old = find(replacing) if replacing else None
        for other in saved_editions():
            if other != old and _is_called(other, edition.name):
                if other.edition == edition and old is None:
                    return other
                raise InputError(
                    Text(
                        'An edition called "{name}" is saved already. Rename one of them.', name=edition.name
                    )
                )
        path = old.path if old else _free_path(edition.name)
        if old:
            files.write_atomically(_backup_of(path), files.read_bytes(path, LIMIT_BYTES))
        files.write_atomically(path, text.encode())
    return Saved(path, edition)


def remove(key: str) -> None:
    with changing(home.data_folder()):
        path = find(key).path
        try:
            path.replace(_backup_of(path))
        except OSError as error:
            text = Text(
                "Cannot remove {path}: {reason}. Check who owns it.", path=path, reason=error.strerror
            )
            raise TablekeeperError(text) from error


def _backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")


def file_stem(name: str) -> str:
    return "-".join(re.findall(r"\w+", folded(name)))[:_LONGEST_STEM].strip("-") or "edition"


def _free_path(name: str) -> Path:
    stem = file_stem(name)
    paths = (folder() / (f"{stem}-{number}.toml" if number > 1 else f"{stem}.toml") for number in count(1))
    return next(path for path in paths if not path.exists())
