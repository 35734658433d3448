"""Projects solids onto the plane of the floor, as a camera or a lamp at some place sees them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tablekeeper.bench.render.solids import Solid
from tablekeeper.vision.arrays import Array

NOTHING = -1000.0
"""The height where no solid is."""


@dataclass(frozen=True)
class Grid:
    """Pixels on the plane of the floor. `origin_mm` is the middle of the first."""

    origin_mm: tuple[float, float]
    px_per_mm: float
    size: tuple[int, int]

    def pixels(self, xy_mm: Array) -> Array:
        return (xy_mm - np.array(self.origin_mm, np.float32)[:, None]) * np.float32(self.px_per_mm)

    def millimetres(self) -> Array:
        """The x and y of every pixel, in two rows."""
        pixels = np.indices(self.size[::-1], np.float32)[::-1].reshape(2, -1)
        return pixels / np.float32(self.px_per_mm) + np.array(self.origin_mm, np.float32)[:, None]

    def coarser(self, px_per_mm: float, margin_mm: float = 0) -> "Grid":
        width, height = (int((side / self.px_per_mm + 2 * margin_mm) * px_per_mm) + 2 for side in self.size)
        return Grid(
            (self.origin_mm[0] - margin_mm, self.origin_mm[1] - margin_mm), px_per_mm, (width, height)
        )

    def resample(self, values: Array, onto: "Grid", border: int = cv2.BORDER_REPLICATE) -> Array:
        zoom = self.px_per_mm / onto.px_per_mm
        x, y = np.subtract(onto.origin_mm, self.origin_mm) * self.px_per_mm
        matrix = np.array([[zoom, 0, x], [0, zoom, y]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(values, matrix, onto.size, flags=flags, borderMode=border)


@dataclass(frozen=True)
class Sprite:
    """The points of a solid that are seen, one for each of the `cells` of its grid."""

    grid: Grid
    cells: Array
    seen: Solid

    def layer(self, values: Array) -> Array:
        """A picture with a channel for each row of values, and zero where the solid is not."""
        width, height = self.grid.size
        picture = np.zeros((height * width, len(values)), np.float32)
        picture[self.cells] = values.T
        return picture.reshape(height, width, -1)


def project(points: Array, eye: Array) -> Array:
    """Where the rays from the eye through the points meet the floor."""
    place = np.asarray(eye, np.float32)[:, None]
    return np.asarray(place[:2] + (points[:2] - place[:2]) * (place[2] / (place[2] - points[2])))


def sprite_of(solid: Solid, eye: Array) -> Sprite:
    """On as fine a grid as its points can fill."""
    xy = project(solid.points, eye)
    heights = solid.points[2]
    px_per_mm = float(1 - heights.max() / eye[2]) / (1.42 * solid.spacing_mm)
    left, top = xy.min(axis=1) - 2 / px_per_mm
    width, height = (np.ptp(xy, axis=1) * px_per_mm).astype(int) + 6
    grid = Grid((float(left), float(top)), px_per_mm, (int(width), int(height)))
    columns, rows = (grid.pixels(xy) + 0.5).astype(np.intp)
    # One number holds a point's height above its index, so that one maximum finds the nearest point.
    keys = ((heights - NOTHING) * 32).astype(np.int64) << 32 | np.arange(len(heights))
    nearest = np.zeros(width * height, np.int64)
    np.maximum.at(nearest, rows * width + columns, keys)
    cells = np.flatnonzero(nearest)
    return Sprite(grid, cells, solid.subset(nearest[cells] & 0xFFFFFFFF))


def thinned(solids: Sequence[Solid], spacing_mm: float) -> Array:
    """Their points, about so far apart. A prime stride does not fall in step with the rows of a face."""
    parts = [np.empty((3, 0), np.float32)]
    for solid in solids:
        most = (spacing_mm / solid.spacing_mm) ** 2
        parts.append(solid.points[:, :: max(step for step in (1, 2, 3, 5, 13, 37) if step <= max(most, 1))])
    return np.concatenate(parts, axis=1)


def height_map(points: Array, eye: Array, grid: Grid) -> Array:
    """The height of the first point on each ray from the eye."""
    width, height = grid.size
    columns, rows = (grid.pixels(project(points, eye)) + 0.5).astype(np.intp)
    heights = np.full(width * height, NOTHING, np.float32)
    np.maximum.at(heights, rows.clip(0, height - 1) * width + columns.clip(0, width - 1), points[2])
    return heights.reshape(height, width)
