"""What the networks are given. Training cuts its samples with these same functions."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array, Picture, blur, rotation, shrink

CELL_PX = 4
"""The detector answers once for each square of this side, and masks have one value for each."""
SPOT_CROP_PX = 80
RING_ANGLES = 64
RING_RADII = 32
RING_REACH_PX = 84
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 10) * 1.5


def level_of(floor: Picture) -> Array:
    """The brightness of each colour, which exposure and white balance shift."""
    return np.asarray(_LOGARITHMS[floor[::4, ::4]].mean(axis=(0, 1), dtype=np.float64), np.float32)


def tones(picture: Picture, level: Array) -> Array:
    """A plane for each colour. In logarithms a shadow only subtracts, which a network can undo."""
    return np.asarray(cv2.LUT(picture, _LOGARITHMS).transpose(2, 0, 1) - level[:, None, None])


def lean_at(points: Array, eye: Array) -> Array:
    """How far a thing at these (x, y) is seen shifted for each unit of its height."""
    return np.asarray((points - eye[:2]) / eye[2], np.float32)


def detector_planes(seen: Array, background: Array, inside: Array, eye: Array) -> Array:
    """From the tones of a view and of its background, and the box's mask, all at half size."""
    rows, columns = 2 * np.indices(inside.shape, np.float32) + 0.5
    leans = 3 * lean_at(np.dstack([columns, rows]), eye).transpose(2, 0, 1)
    return np.concatenate([seen, seen - background, inside[None], leans], dtype=np.float32)


@dataclass(frozen=True)
class Frame:
    """A square of the floor view, turned clockwise about its middle."""

    middle: Array
    angle_rad: float
    side_px: float

    @property
    def zoom(self) -> float:
        """The view's pixels for one of the crop's."""
        return self.side_px / SPOT_CROP_PX

    @cached_property
    def to_view(self) -> Array:
        linear = self.zoom * rotation(self.angle_rad).T
        return np.column_stack([linear, self.middle - linear.sum(axis=1) * (SPOT_CROP_PX - 1) / 2])

    def cut(self, picture: Array) -> Array:
        return warp(picture, self.to_view, SPOT_CROP_PX)

    def cut_mask(self, mask: Array) -> Array:
        """From a mask of cells, one with a value for each cell of the crop."""
        to_cells = np.array([[1, 0, 0.5 - CELL_PX / 2], [0, 1, 0.5 - CELL_PX / 2]]) / CELL_PX
        return shrink(warp(mask, to_cells @ np.vstack([self.to_view, [0, 0, 1]]), SPOT_CROP_PX), CELL_PX)

    def lean(self, eye: Array) -> Array:
        """In the crop's axes."""
        return np.asarray(lean_at(self.middle, eye) @ rotation(-self.angle_rad))


def warp(picture: Array, to_view: Array, side_px: int) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_view, (side_px, side_px), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def cell_points(mask: Array) -> Array:
    """The middles, in the floor view, of a mask's cells."""
    return np.argwhere(mask > 0.5)[:, ::-1] * CELL_PX + (CELL_PX - 1) / 2


def frame_round(mask: Array) -> Frame:
    """It holds the piece, with room for a shift or an open door."""
    points = cell_points(mask)
    low = points.min(axis=0)
    high = points.max(axis=0)
    return Frame((low + high) / 2, 0, float(np.clip((high - low).max() + 56, 92, 260)))


def ring_planes(picture: Picture, level: Array, mask: Array, eye: Array) -> Array:
    """A thing unrolled round its middle, clockwise, a row for each angle: a turn only shifts the rows."""
    middle = cell_points(mask).mean(axis=0)
    angles = (np.arange(2 * RING_ANGLES) - 0.5) * np.pi / RING_ANGLES
    radii = RING_REACH_PX * ((np.arange(2 * RING_RADII) + 0.5) / (2 * RING_RADII)) ** 1.35
    x = (middle[0] + np.outer(np.cos(angles), radii)).astype(np.float32)
    y = (middle[1] + np.outer(np.sin(angles), radii)).astype(np.float32)
    colours = tones(shrink(cv2.remap(picture, x, y, cv2.INTER_LINEAR), 2), level)
    columns, rows = ((shrink(each, 2) + 0.5) / CELL_PX - 0.5 for each in (x, y))
    own, near = (cv2.remap(each, columns, rows, cv2.INTER_LINEAR) for each in (mask, blur(mask, 1)))
    outwards = complex(*3 * lean_at(middle, eye)) * np.exp(-1j * angles.reshape(-1, 2).mean(axis=1))
    leans = [np.broadcast_to(part[:, None], own.shape) for part in (outwards.real, outwards.imag)]
    return np.concatenate([colours * np.minimum(4 * near, 1), [own, *leans]], dtype=np.float32)
