"""The floor view: the box seen from straight above, at a fixed size, with a margin for what leans out.

Every length in pixels in this package is in the floor view, so it scales with the box.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array, transform

MEAN_SIDE_PX = 400
MARGIN_PX = 72
_FOCAL_LENGTHS = np.geomspace(0.5, 2.5, 60)  # in picture widths


@dataclass(frozen=True)
class Floor:
    width_mm: float
    depth_mm: float

    @property
    def px_per_mm(self) -> float:
        return MEAN_SIDE_PX / float(np.sqrt(self.width_mm * self.depth_mm))

    @cached_property
    def corners(self) -> Array:
        unit = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        return (unit * [self.width_mm, self.depth_mm] * self.px_per_mm + MARGIN_PX).astype(np.float32)  # type: ignore[no-any-return]

    @cached_property
    def size(self) -> tuple[int, int]:
        """Width and height, in multiples of sixteen so that shrunken copies line up."""
        width, height = np.ceil((self.corners[2] + MARGIN_PX) / 16).astype(int) * 16
        return int(width), int(height)

    @cached_property
    def box(self) -> tuple[slice, slice]:
        """Its rows and columns."""
        right, bottom = self.corners[2].astype(int)
        return slice(MARGIN_PX, bottom), slice(MARGIN_PX, right)

    def inside(self, beyond_px: int = 0) -> Array:
        """A mask of the box, and so far beyond its walls."""
        mask = np.zeros(self.size[::-1], bool)
        start = MARGIN_PX - beyond_px
        right, bottom = self.corners[2].astype(int) + beyond_px
        mask[start:bottom, start:right] = True
        return mask

    def homography(self, corners_px: Array) -> Array:
        """From the floor view to a picture in which the box has these corners."""
        return cv2.getPerspectiveTransform(self.corners, np.asarray(corners_px, np.float32))


def _camera_axes(to_picture: Array, shape: tuple[int, ...], focal: float) -> Array:
    """The floor's x and y axes and its origin, as the camera sees them."""
    focal_px = focal * max(shape[:2])
    lens = np.array([[focal_px, 0, shape[1] / 2], [0, focal_px, shape[0] / 2], [0, 0, 1]])
    return np.linalg.solve(lens, to_picture)


def guess_focal(to_picture: Array, shape: tuple[int, ...]) -> float:
    """The focal length that makes the floor's axes square and equal.

    A camera that looks straight down reveals none, so a webcam's usual one breaks the tie.
    """

    def misfit(focal: float) -> float:
        x, y, _ = _camera_axes(to_picture, shape, focal).T
        skew, stretch = x @ y / (x @ x), np.log(x @ x / (y @ y)) / 2
        return float((skew**2 + stretch**2) / 0.006**2 + (np.log(focal) / 0.3) ** 2)

    return float(min(_FOCAL_LENGTHS, key=misfit))


def find_eye(to_picture: Array, shape: tuple[int, ...], focal: float) -> Array:
    """The point of the floor view straight below the camera, and the camera's height in the view's pixels."""
    x, y, origin = _camera_axes(to_picture, shape, focal).T
    upwards = np.cross(x, y) / np.sqrt(np.linalg.norm(np.cross(x, y)))
    left, top, height = np.linalg.solve(np.stack([x, y, upwards], axis=1), -origin)
    return np.array([left, top, abs(height)], np.float32)


def picture_scale(floor: Floor, to_picture: Array) -> float:
    """How many pixels of the picture make one of the floor view."""
    corners = transform(floor.corners, to_picture).astype(np.float32)
    return float(np.sqrt(cv2.contourArea(corners))) / MEAN_SIDE_PX
