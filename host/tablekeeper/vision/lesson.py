"""What a room is taught from: the box's size and corners, and named pictures."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.files import MEGABYTE, read_bytes, read_text
from tablekeeper.core.validation import BrokenRule, explain
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Picture, shrink
from tablekeeper.vision.pictures import LIMIT_BYTES, SUFFIXES, decode_picture, encode_picture

MOST_PIECES = 24
LIMIT_LESSON_BYTES = 200 * MEGABYTE
_LONGEST_SIDE_PX = 2100
_UNREADABLE_SUFFIXES = (".heic", ".heif", ".avif", ".jxl", ".gif", ".dng", ".cr2", ".cr3", ".nef", ".arw")
_PIECE_VIEW = re.compile(r"spot|open|(standing|lying)-[1-9]")
_PIECE_NAME = re.compile(r"(?![. ])[^/\\,\x00-\x1f\x7f-\x9f]{1,60}(?<! )")
_Side = Annotated[float, Field(ge=50, le=2000)]
_Pixel = Annotated[float, Field(ge=-20_000, le=20_000)]


def plain_name(name: str) -> str:
    """One spelling for a name, although macOS stores が as two characters."""
    return unicodedata.normalize("NFC", name)


class Layout(BaseModel):
    """The contents of room.json. The corners are in the picture `empty`: top left first, clockwise."""

    model_config = ConfigDict(frozen=True)

    width_mm: _Side
    depth_mm: _Side
    corners_px: Annotated[list[tuple[_Pixel, _Pixel]], Field(min_length=4, max_length=4)]
    pieces: Annotated[list[str], Field(min_length=1, max_length=MOST_PIECES)]

    @field_validator("corners_px")
    @classmethod
    def _clockwise(cls, corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
        points = np.array(corners, np.float32)
        if not cv2.isContourConvex(points) or cv2.contourArea(points, oriented=True) < 80 * 80:
            raise BrokenRule(Text("give the box's four corners in pixels, top left first, then clockwise."))
        return corners

    @field_validator("pieces")
    @classmethod
    def _distinct_names(cls, pieces: list[str]) -> list[str]:
        names = [plain_name(name) for name in pieces]
        for name in names:
            if not _PIECE_NAME.fullmatch(name):
                rule = Text(
                    "{name!r} cannot name a piece. Use up to 60 characters, with no comma or slash.",
                    name=name,
                )
                raise BrokenRule(rule)
            if names.count(name) > 1:
                raise BrokenRule(Text("{name!r} is there twice. Give each piece its own name.", name=name))
        return names

    @model_validator(mode="after")
    def _proportions_agree(self) -> Self:
        corners = np.array(self.corners_px)
        top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
        seen, given = (top + bottom) / (left + right), self.width_mm / self.depth_mm
        if not 0.7 < seen / given < 1.45 or not 0.2 < given < 5:
            raise BrokenRule(
                Text(
                    "The corners do not fit the box's size. "
                    "The width runs from the first corner to the second."
                )
            )
        return self


@dataclass(frozen=True)
class Lesson:
    """A layout and its pictures, each kept as the bytes of a JPEG file.

    A picture's name is its path in a teaching folder, without the suffix: `empty`, `carpet`, and for each
    piece `PIECE/spot`, `PIECE/standing-1` to `-9`, `PIECE/lying-1` to `-9` and `PIECE/open`. Only `empty`
    and the spots are required. A lesson never changes: its methods return a new one.
    """

    layout: Layout
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    def picture(self, name: str) -> Picture:
        return decode_picture(self.files[name], source=name)

    def with_picture(self, name: str, picture: Picture) -> "Lesson":
        """Adds or replaces one picture. A very large `empty` is reduced, and the corners with it."""
        if not is_picture_name(name, self.layout):
            raise ValueError(f"{name!r} is not the name of a picture in this lesson")
        times, layout = _excess(picture), self.layout
        if times > 1 and name == "empty":
            corners = [((x + 0.5) / times - 0.5, (y + 0.5) / times - 0.5) for x, y in layout.corners_px]
            layout = layout.model_copy(update={"corners_px": corners})
        return Lesson(layout, {**self.files, name: encode_picture(shrink(picture, times))})

    def without_pictures_of(self, piece: str) -> "Lesson":
        """Forgets one piece's pictures, so that it can be taught again."""
        kept = {name: data for name, data in self.files.items() if not name.startswith(f"{piece}/")}
        return replace(self, files=kept)

    def views(self, piece: str, kind: str) -> list[str]:
        """The names of a piece's pictures of one kind: spot, standing, lying or open."""
        return sorted(name for name in self.files if name.startswith(f"{piece}/{kind}"))

    def missing(self) -> list[str]:
        """The required pictures that it does not have yet."""
        required = ["empty", *(f"{piece}/spot" for piece in self.layout.pieces)]
        return [name for name in required if name not in self.files]


def _excess(picture: Picture) -> int:
    return math.ceil(int(max(picture.shape[:2])) / _LONGEST_SIDE_PX)


def is_picture_name(name: str, layout: Layout) -> bool:
    piece, _, view = name.partition("/")
    return name in ("empty", "carpet") or (piece in layout.pieces and bool(_PIECE_VIEW.fullmatch(view)))


def make_layout(fields: object, source: object = None) -> Layout:
    """A layout from the fields of room.json. Raises InputError, which names `source` if it is given."""
    try:
        return Layout.model_validate(fields)
    except ValidationError as error:
        problem = explain(error)
        if not isinstance(fields, dict):
            problem = Text("Give one JSON object, in curly brackets.")
        text = Text("{source}: {problem}", source=source, problem=problem) if source else problem
        raise InputError(text) from error


def read_lesson(folder: Path) -> Lesson:
    """The lesson in a teaching folder. Raises InputError if it cannot be used."""
    lesson = Lesson(_read_layout(folder / "room.json"))
    for path in _unreadable_pictures(folder):
        # Skipping it could leave a piece without its open view, unnoticed.
        text = Text(
            "{path} is in a format that cannot be read. Save it as JPEG. "
            "On an iPhone, choose Settings, Camera, Formats, Most Compatible.",
            path=path,
        )
        raise InputError(text)
    for name, path in _picture_files(folder).items():
        if not is_picture_name(name, lesson.layout):
            continue
        data = read_bytes(path, LIMIT_BYTES)
        picture = decode_picture(data, source=path)
        if _excess(picture) == 1 and data.startswith(b"\xff\xd8"):
            lesson = replace(lesson, files={**lesson.files, name: data})
        else:
            lesson = lesson.with_picture(name, picture)
        if sum(map(len, lesson.files.values())) > LIMIT_LESSON_BYTES:
            raise InputError(
                Text(
                    "The pictures in {folder} take more than {limit:g} MB. Save them at a smaller size.",
                    folder=folder,
                    limit=LIMIT_LESSON_BYTES / MEGABYTE,
                )
            )
    return lesson


def unused_pictures(folder: Path, lesson: Lesson) -> list[Path]:
    """Pictures in a teaching folder that the lesson has not taken, probably because of their names."""
    return [path for name, path in _picture_files(folder).items() if name not in lesson.files]


def _unreadable_pictures(folder: Path) -> list[Path]:
    """Pictures in a teaching folder in a camera's own format, with no usable copy beside them."""
    usable = {path.with_suffix("") for path in _picture_files(folder).values()}
    found = (path for path in _files_in(folder) if path.suffix.lower() in _UNREADABLE_SUFFIXES)
    return [path for path in found if path.with_suffix("") not in usable]


def _read_layout(path: Path) -> Layout:
    try:
        return make_layout(json.loads(read_text(path, MEGABYTE)), source=path)
    except (ValueError, RecursionError) as error:
        problem = Text("This is not valid JSON. Check its quotes, commas and brackets.")
        raise at_line(path, getattr(error, "lineno", 1), problem) from error


def _files_in(folder: Path) -> list[Path]:
    return sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")])


def _picture_files(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in _files_in(folder):
        if path.suffix.lower() in SUFFIXES and path.is_file():
            name = plain_name(path.relative_to(folder).with_name(path.stem.lower()).as_posix())
            if name in found:
                raise InputError(
                    Text("{one} and {other} are the same view. Remove one.", one=found[name], other=path)
                )
            found[name] = path
    return found
