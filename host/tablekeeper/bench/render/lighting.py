"""Lamps, the shadows that they cast, and how surfaces give their light back."""

from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from tablekeeper.bench.render.raster import NOTHING, Grid, height_map, project
from tablekeeper.vision.arrays import Array

_HEIGHT_BANDS_MM = ((-1, 14), (14, 50), (50, 400))
_SKY = [
    np.array([np.cos(2.4 * n) * reach, np.sin(2.4 * n) * reach, 1]) * 1e5
    for n, reach in enumerate(np.tan(np.arcsin(np.sqrt((np.arange(14) + 0.5) / 14))))
]


@dataclass(frozen=True)
class Lamp:
    place: Array
    colour: Array
    """What a white floor gives back when the lamp is straight above it."""
    radius_mm: float = 70
    onlookers: tuple[Array, ...] = ()
    """The outlines, on the floor, of shadows of things out of view."""
    onlooker_blur_mm: float = 20


@dataclass(frozen=True)
class Light:
    lamps: tuple[Lamp, ...]
    sky: Array = field(default_factory=lambda: np.full(3, 0.45))


class Finish(NamedTuple):
    roughness: float = 0.3
    sheen: float = 0.04
    """The share of the light that is mirrored."""


def _blurred(values: Array, sigma_px: float) -> Array:
    """Two box filters, whose cost does not grow with the radius."""
    width = 2 * round(1.2 * sigma_px) + 1
    return cv2.blur(cv2.blur(values, (width, width)), (width, width))


class Shadows:
    """What one lamp cannot reach."""

    def __init__(self, lamp: Lamp, points: Array, box_mm: tuple[float, float], grid: Grid) -> None:
        self.lamp = lamp
        self._grid = grid
        self._heights = height_map(points, lamp.place, grid)
        (left, right), (top, bottom) = grid.pixels(np.array([[0, 0], box_mm]).T).round().astype(int)
        box = self._heights[top : bottom + 1, left : right + 1]
        np.maximum(box, -0.01, out=box)
        hidden = np.zeros_like(self._heights)
        for outline in lamp.onlookers:
            cv2.fillPoly(hidden, [np.rint(grid.pixels(outline.T).T).astype(np.int32)], 1)
        self._clear = 1 - _blurred(hidden, lamp.onlooker_blur_mm * grid.px_per_mm)

    def on_ground(self, points: Array) -> Array:
        """The share of the lamp that level points see. A higher thing casts a softer shadow."""
        above = self._heights - points[2, 0]
        hidden = np.zeros_like(above)
        for low, high in _HEIGHT_BANDS_MM:
            band = ((above > max(low, 0.5)) & (above <= high)).astype(np.float32)
            blur_mm = 0.4 + 0.55 * self.lamp.radius_mm * min(high * 0.6, 70) / self.lamp.place[2]
            hidden += _blurred(band, blur_mm * self._grid.px_per_mm)
        return self._look_up((1 - hidden).clip(0, 1) * self._clear, points, cv2.INTER_LINEAR)

    def on_solid(self, points: Array, facing: Array) -> Array:
        """`facing` is the cosine between each normal and the lamp: a grazed face needs more slack."""
        slack_mm = 0.8 + 1.7 / np.maximum(facing, 0.2)
        above = self._look_up(self._heights, points, cv2.INTER_NEAREST) - points[2] - slack_mm
        softness_mm = 1 + self.lamp.radius_mm / 20
        return np.asarray((1 - above / softness_mm).clip(0, 1) * self._look_up(self._clear, points, 1))

    def _look_up(self, values: Array, points: Array, interpolation: int) -> Array:
        pixels = self._grid.pixels(project(points, self.lamp.place))
        # OpenCV takes no row longer than 32,767.
        x, y = np.hstack([pixels, np.zeros((2, -pixels.shape[1] % 256), np.float32)]).reshape(2, -1, 256)
        found = cv2.remap(values, x, y, interpolation, borderMode=cv2.BORDER_REPLICATE)
        return found.ravel()[: pixels.shape[1]]


def sky_seen(points: Array, level_mm: float, grid: Grid) -> Array:
    """The share of the sky that these points leave to each pixel of level ground."""
    above = points.compress(points[2] > level_mm, axis=1) - np.array([[0], [0], [level_mm]], np.float32)
    hidden = np.mean([height_map(above, way, grid) > NOTHING for way in _SKY], axis=0, dtype=np.float32)
    return 1 - cv2.GaussianBlur(np.asarray(hidden), (0, 0), 1)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(np.einsum("ij,ij->j", vectors, vectors)))


def towards(place: Array, points: Array) -> Array:
    return _unit(np.asarray(place, np.float32)[:, None] - points)


def reflection(lamp: Lamp, points: Array, normals: Array, to_eye: Array, finish: Finish) -> Array:
    """Two rows: how much of the lamp a white surface scatters to the eye, and how much it mirrors (GGX)."""
    to_lamp = towards(lamp.place, points)
    facing = np.maximum(np.einsum("ij,ij->j", normals, to_lamp), 0)
    halfway = np.einsum("ij,ij->j", normals, _unit(to_lamp + to_eye))
    spread = np.float32(finish.roughness**2 + (lamp.radius_mm / lamp.place[2] / 3) ** 2)
    lobe = spread / (halfway**2 * (spread - 1) + 1) ** 2
    mirrored = finish.sheen * lobe / 4 * np.minimum(4 * facing, 1)
    return np.asarray(np.array([facing, mirrored], np.float32) * to_lamp[2] ** 2)
