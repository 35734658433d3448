"""What was learnt from a lesson, as bytes. They only save time: the lesson can always be learnt again."""

import io
import zlib
from dataclasses import fields
from functools import partial

import numpy as np

from tablekeeper.vision import networks
from tablekeeper.vision.arrays import Array
from tablekeeper.vision.carpet import Carpet
from tablekeeper.vision.crops import Frame
from tablekeeper.vision.lesson import Lesson
from tablekeeper.vision.piece import Piece
from tablekeeper.vision.profile import Profile

_METHOD = 5
"""Raise it when `teach` learns anything differently with the same weights."""
_PIECE_ARRAYS = [field.name for field in fields(Piece) if field.name != "frame"]


def seal_of(lesson: Lesson, learnt: bytes) -> str:
    """Changes with the method, the weights, the lesson or the bytes: they are used only under their seal."""
    checksum = networks.checksum()
    for part in (
        lesson.layout.model_dump_json().encode(),
        *(lesson.files[n] for n in sorted(lesson.files)),
        learnt,
    ):
        checksum = zlib.crc32(part, checksum)
    return f"{_METHOD}-{checksum:08x}"


def pack(profile: Profile) -> bytes:
    """NumPy files, one after another."""
    arrays: list[Array] = [np.array([profile.grey, profile.has_carpet])]
    if profile.carpet:
        arrays += [profile.carpet.picture, profile.carpet.mask]
    for piece in profile.pieces.values():
        arrays.append(np.array([*piece.frame.middle, piece.frame.side_px]))
        arrays += [getattr(piece, name) for name in _PIECE_ARRAYS]
    stream = io.BytesIO()
    for array in arrays:
        np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def unpack(lesson: Lesson, learnt: bytes) -> Profile:
    read = partial(np.lib.format.read_array, io.BytesIO(learnt), allow_pickle=False)
    grey, has_carpet = read()
    carpet = Carpet(read(), read()) if has_carpet else None
    pieces = {}
    for piece in lesson.layout.pieces:
        *middle, side_px = read()
        frame = Frame(np.array(middle), 0, float(side_px))
        pieces[piece] = Piece(frame=frame, **{name: read() for name in _PIECE_ARRAYS})
    return Profile(lesson, carpet, pieces, bool(grey))
