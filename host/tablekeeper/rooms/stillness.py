"""Tells from thumbnails whether anything in or near the box has moved."""

import cv2
import numpy as np

from tablekeeper.devices.camera.frames import Frame
from tablekeeper.vision.arrays import Array, Outline

_CHANGED_LEVELS = 12
_CHANGED_PIXELS = 3
_TIMES_THE_GRAIN = 8
_OTHER_LIGHT = 1.3
# Tall pieces lean out over the walls.
_SURROUNDINGS = 1.2


class Stillness:
    """Each frame is compared with the first of its scene, so a slow creep counts too."""

    def __init__(self) -> None:
        self._first: Array | None = None
        self._since_s = 0.0
        self._window = (slice(None), slice(None))

    def forget(self) -> None:
        self._first = None

    def look_at(self, corners_px: Outline, frame: Frame) -> None:
        """Ignores what is far from these corners, where people lean on the table. With none, nothing."""
        self._window = (slice(None), slice(None))
        if corners_px:
            corners = np.array(corners_px) * frame.thumbnail.shape[1] / frame.picture.shape[1]
            wider = corners.mean(axis=0) + (corners - corners.mean(axis=0)) * _SURROUNDINGS
            (left, top), (right, bottom) = np.maximum([wider.min(axis=0), wider.max(axis=0)], 0).astype(int)
            if frame.thumbnail[top:bottom, left:right].size:
                self._window = (slice(top, bottom + 1), slice(left, right + 1))

    def still_for_s(self, frame: Frame, now_s: float) -> float | None:
        """`None` if this frame begins a new scene."""
        thumbnail = frame.thumbnail.astype(np.float32)
        if self._first is None or self._differs(self._first, thumbnail):
            self._first = thumbnail
            self._since_s = now_s
            return None
        return now_s - self._since_s

    def _differs(self, first: Array, now: Array) -> bool:
        if first.shape != now.shape:
            return True
        first = first[self._window]
        now = now[self._window]
        gain = (float(first.mean()) + 1) / (float(now.mean()) + 1)
        if not 1 / _OTHER_LIGHT < gain < _OTHER_LIGHT:
            return True
        # Things have edges. The exposure's hunting, a lamp's flicker and soft shadows have none.
        change = now * gain - first
        edges = np.abs(change - cv2.blur(change, (9, 9)))
        # In poor light the grain alone would never let the scene be still.
        sharp = edges > max(_CHANGED_LEVELS, _TIMES_THE_GRAIN * float(np.median(edges[::4, ::4])))
        return int(np.count_nonzero(sharp[..., 0] | sharp[..., 1] | sharp[..., 2])) >= _CHANGED_PIXELS
