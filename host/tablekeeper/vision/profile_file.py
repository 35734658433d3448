"""The profile file: a ZIP of the lesson's pictures, and of what was learnt from them as plain arrays."""

import io
import json
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tablekeeper.core.archives import Archive, entry, open_archive
from tablekeeper.core.errors import InputError
from tablekeeper.core.files import MEGABYTE
from tablekeeper.core.outputs import OutputKind, write_output
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Array
from tablekeeper.vision.carpet import Carpet
from tablekeeper.vision.door import Door
from tablekeeper.vision.lesson import LIMIT_LESSON_BYTES, Layout, Lesson, is_picture_name
from tablekeeper.vision.piece import Piece
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.shape import Shape
from tablekeeper.vision.teaching import teach

FORMAT = 1
LEARNER = 4
"""Raise it when `teach` learns anything differently: older profiles are then learnt again on loading."""

LIMIT_BYTES = LIMIT_LESSON_BYTES + 50 * MEGABYTE
_RECORDS: dict[str, type] = {record.__name__: record for record in (Carpet, Door, Piece, Shape)}
_DAMAGE = (EOFError, LookupError, ValueError, TypeError, RuntimeError)
# A ZIP archive names its first member after a header of 30 bytes.
_PROFILE = OutputKind(lambda data: data.startswith(b"profile.json", 30), keeps_earlier=True, private=True)


def save_profile(profile: Profile, path: Path) -> None:
    """Writes the whole file, or leaves what was there."""
    pictures = {name: f"pictures/{name}.jpg" for name in profile.lesson.files}
    arrays: dict[str, Array] = {}
    learnt = _pack([profile.carpet, list(profile.pieces.values()), profile.grey], arrays)
    index = {"format": FORMAT, "room": profile.lesson.layout.model_dump(), "pictures": pictures}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            entry("profile.json"), json.dumps(index | {"learner": LEARNER}, ensure_ascii=False, indent=1)
        )
        for name, member in pictures.items():
            archive.writestr(entry(member), profile.lesson.files[name], zipfile.ZIP_STORED)
        archive.writestr(entry("learnt/index.json"), json.dumps(learnt))
        for member, array in arrays.items():
            with archive.open(member, "w") as file:
                np.save(file, array, allow_pickle=False)
    write_output(path, buffer.getvalue(), _PROFILE)


def load_profile(path: Path) -> Profile:
    """Raises InputError if the file is no profile. One from another release is learnt again, in memory."""
    try:
        with open_archive(path, LIMIT_BYTES) as archive:
            lesson, learner = _read_lesson(archive, path)
            if learner == LEARNER:
                carpet, pieces, grey = _unpack(
                    json.loads(archive.read("learnt/index.json", MEGABYTE)), archive
                )
                return Profile(lesson, carpet, dict(zip(lesson.layout.pieces, pieces, strict=True)), grey)
    except _DAMAGE as error:
        text = Text(
            "{path} is not a room profile, or it is damaged. Make one with: tablekeeper room teach", path=path
        )
        raise InputError(text) from error
    return teach(lesson)


def _read_lesson(archive: Archive, path: Path) -> tuple[Lesson, object]:
    index = json.loads(archive.read("profile.json", MEGABYTE))
    if index["format"] != FORMAT:
        text = Text(
            "{path} has profile format {found}, and this release reads format {known}. Update tablekeeper.",
            path=path,
            found=int(index["format"]),
            known=FORMAT,
        )
        raise InputError(text)
    layout = Layout.model_validate(index["room"])
    members = dict(index["pictures"]).items()
    lesson = Lesson(
        layout, {name: archive.read(member) for name, member in members if is_picture_name(name, layout)}
    )
    if lesson.missing():
        raise ValueError("pictures are missing")
    return lesson, index.get("learner")


def _pack(value: object, arrays: dict[str, Array]) -> object:
    if isinstance(value, np.ndarray):
        member = f"learnt/{len(arrays)}.npy"
        arrays[member] = value
        return member
    if isinstance(value, list):
        return [_pack(item, arrays) for item in value]
    if is_dataclass(value):
        packed = {field.name: _pack(getattr(value, field.name), arrays) for field in fields(value)}
        return {"record": type(value).__name__, "fields": packed}
    return value


def _unpack(value: Any, archive: Archive) -> Any:
    if isinstance(value, str):
        return np.load(io.BytesIO(archive.read(value)), allow_pickle=False)
    if isinstance(value, list):
        return [_unpack(item, archive) for item in value]
    if isinstance(value, dict):
        return _RECORDS[value["record"]](
            **{name: _unpack(item, archive) for name, item in value["fields"].items()}
        )
    return value
