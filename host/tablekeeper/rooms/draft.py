"""A lesson that is under way, and its copy on disk, so that a restart costs no picture."""

import hashlib
import logging
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from tablekeeper.core import files
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.vision import Layout, Lesson, Picture
from tablekeeper.vision.pictures import LIMIT_BYTES

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    lesson: Lesson
    # The views still to be shown, and those that have been taken or skipped, in order.
    wanted: tuple[str, ...]
    done: tuple[str, ...] = ()

    def after(self, picture: Picture | None) -> "Draft":
        """With the next view taken, or skipped."""
        view = self.wanted[0]
        lesson = self.lesson if picture is None else self.lesson.with_picture(view, picture)
        return Draft(lesson, self.wanted[1:], (*self.done, view))

    def asking_again(self, view: str) -> "Draft":
        kept = {name: data for name, data in self.lesson.files.items() if name != view}
        done = tuple(other for other in self.done if other != view)
        return Draft(replace(self.lesson, files=kept), (view, *self.wanted), done)


class _Index(BaseModel):
    format: Literal[1] = 1
    layout: Layout
    # By view, the checksum that names its file.
    pictures: dict[str, str]
    wanted: tuple[str, ...]
    done: tuple[str, ...]


class DraftFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index = folder / "lesson.json"

    def read(self) -> Draft | None:
        """A picture that is lost or damaged is asked for again."""
        try:
            index = _Index.model_validate_json(files.read_bytes(self._index, files.MEGABYTE))
        except (TablekeeperError, ValidationError):
            return None
        stored = {path.stem: files.read_bytes(path, LIMIT_BYTES) for path in self._folder.glob("*.jpg")}
        sound = {name: data for name, data in stored.items() if name == _checksum(data)}
        pictures = {view: sound[name] for view, name in index.pictures.items() if name in sound}
        draft = Draft(Lesson(index.layout, pictures), index.wanted, index.done)
        for view in reversed(index.pictures):
            if view not in pictures:
                draft = draft.asking_again(view)
        return draft

    def write(self, draft: Draft) -> None:
        """On a full disk the lesson goes on from memory."""
        names = {view: _checksum(data) for view, data in draft.lesson.files.items()}
        index = _Index(layout=draft.lesson.layout, pictures=names, wanted=draft.wanted, done=draft.done)
        sizes = {path.stem: path.stat().st_size for path in self._folder.glob("*.jpg")}
        try:
            for view, data in draft.lesson.files.items():
                if sizes.get(names[view]) != len(data):
                    files.write_atomically(self._folder / f"{names[view]}.jpg", data)
            files.write_atomically(self._index, index.model_dump_json().encode())
        except TablekeeperError as error:
            _log.error("%s", error)

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
