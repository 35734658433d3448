"""One picture from a camera. A JPEG is decoded in full only if it is judged, so watching costs little."""

import io
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[Any]
"""Rows by columns by (blue, green, red), in bytes."""

JPEG_START = b"\xff\xd8"
JPEG_END = b"\xff\xd9"
_HUFFMAN_TABLE = b"\xff\xc4"
_THUMBNAIL_WIDTH_PX = 160
_BLACK = 24


class Frame:
    def __init__(self, data: bytes | Picture, small: Picture, quarter_turns: int = 0) -> None:
        self._data = data
        self._quarter_turns = quarter_turns
        height = max(1, round(small.shape[0] * _THUMBNAIL_WIDTH_PX / small.shape[1]))
        self.thumbnail = cv2.resize(small, (_THUMBNAIL_WIDTH_PX, height), interpolation=cv2.INTER_AREA)

    @staticmethod
    def of_picture(picture: Picture) -> "Frame":
        return Frame(picture, picture)

    @staticmethod
    def of_jpeg(data: bytes, quarter_turns: int = 0) -> "Frame | None":
        """`None` for a damaged one, as a busy USB bus delivers now and then. The turns are anticlockwise."""
        if not data.startswith(JPEG_START) or data.rfind(JPEG_END) < 0:
            return None
        try:
            return Frame(data, _decoded(data, quarter_turns, times_smaller=4), quarter_turns)
        except OSError:
            return None

    @cached_property
    def picture(self) -> Picture:
        return _decoded(self._data, self._quarter_turns) if isinstance(self._data, bytes) else self._data

    @property
    def size_px(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    @cached_property
    def jpeg(self) -> bytes:
        # Some webcams leave out the standard Huffman tables, and not every browser supplies them.
        if isinstance(self._data, bytes) and _HUFFMAN_TABLE in self._data and not self._quarter_turns:
            return self._data
        return as_jpeg(self.picture)

    @property
    def is_black(self) -> bool:
        return float(np.mean(self.thumbnail > _BLACK)) < 0.01

    def repeats(self, other: "Frame") -> bool:
        if isinstance(self._data, bytes) and isinstance(other._data, bytes):
            return self._data == other._data
        return np.array_equal(self.picture, other.picture)


def _decoded(jpeg: bytes, quarter_turns: int, times_smaller: int = 1) -> Picture:
    """By Pillow, since OpenCV prints a warning for every frame that a webcam has padded."""
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        image.draft("RGB", (image.width // times_smaller or 1, image.height // times_smaller or 1))
        return cv2.cvtColor(np.rot90(np.asarray(image.convert("RGB")), quarter_turns), cv2.COLOR_RGB2BGR)


def as_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
