"""One picture from a camera. A JPEG is decoded in full only if it is judged, so watching costs little."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""Rows by columns by (blue, green, red), in bytes."""

JPEG_START = b"\xff\xd8"
JPEG_END = b"\xff\xd9"
_HUFFMAN_TABLE = b"\xff\xc4"
_THUMBNAIL_WIDTH_PX = 160
_BLACK = 24


class Frame:
    def __init__(self, data: bytes | Picture, small: Picture) -> None:
        self._data = data
        height = max(1, round(small.shape[0] * _THUMBNAIL_WIDTH_PX / small.shape[1]))
        self.thumbnail = cv2.resize(small, (_THUMBNAIL_WIDTH_PX, height), interpolation=cv2.INTER_AREA)

    @staticmethod
    def of_picture(picture: Picture) -> "Frame":
        return Frame(picture, picture)

    @staticmethod
    def of_jpeg(data: bytes) -> "Frame | None":
        """`None` for a damaged one, as a busy USB bus delivers now and then."""
        if not data.startswith(JPEG_START) or data.rfind(JPEG_END) < 0:
            return None
        small = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_REDUCED_COLOR_4)
        return None if small is None else Frame(data, small)

    @cached_property
    def picture(self) -> Picture:
        if isinstance(self._data, bytes):
            return np.asarray(cv2.imdecode(np.frombuffer(self._data, np.uint8), cv2.IMREAD_COLOR))
        return self._data

    @cached_property
    def jpeg(self) -> bytes:
        # Some webcams leave out the standard Huffman tables, and not every browser supplies them.
        if isinstance(self._data, bytes) and _HUFFMAN_TABLE in self._data:
            return self._data
        return as_jpeg(self.picture)

    @property
    def is_black(self) -> bool:
        return float(np.mean(self.thumbnail > _BLACK)) < 0.01

    def repeats(self, other: "Frame") -> bool:
        if isinstance(self._data, bytes) and isinstance(other._data, bytes):
            return self._data == other._data
        return np.array_equal(self.picture, other.picture)


def as_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
