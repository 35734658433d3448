"""Draws solids with a depth buffer, so that pictures need no graphics card."""

from collections.abc import Sequence
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold
from PIL import Image

from hardware.parts.stl import Floats, normals, triangles

Colour = tuple[int, int, int]

OVERSAMPLING = 2
MARGIN = 0.05
LIGHT = np.array([-0.35, 0.55, 0.76])
FAR = -1e9


class View(NamedTuple):
    caption: str
    solids: Sequence[tuple[Manifold, Colour]]
    turn_deg: float = -25
    tilt_deg: float = 40


def render(view: View, size: tuple[int, int]) -> Image.Image:
    width, height = (OVERSAMPLING * side for side in size)
    meshes = [triangles(solid) @ _camera(view).T for solid, _ in view.solids]
    corners = np.concatenate(meshes)
    colours = np.repeat([colour for _, colour in view.solids], [len(mesh) for mesh in meshes], axis=0)
    facing = normals(corners)
    low = corners.min(axis=(0, 1))
    high = corners.max(axis=(0, 1))
    scale = (1 - 2 * MARGIN) * min(width / (high[0] - low[0]), height / (high[1] - low[1]))
    on_screen = (corners - (low + high) / 2) * (scale, -scale, scale) + (width / 2, height / 2, 0)

    depth = np.full((height, width), FAR)
    owner = np.full((height, width), -1)
    for index in np.flatnonzero(facing[:, 2] > 1e-6):
        _fill(on_screen[index], int(index), depth, owner)
    shaded = colours * (0.55 + 0.45 * (facing @ LIGHT).clip(0))[:, None]
    pixels = np.vstack([shaded, (255, 255, 255)])[owner]
    pixels[_edges(depth, np.vstack([facing, (0, 0, 1)])[owner])] = (45, 50, 60)
    return Image.fromarray(pixels.astype(np.uint8)).resize(size, Image.Resampling.BOX)


def _camera(view: View) -> Floats:
    """Rows: right, up, and towards the viewer."""
    turn = radians(view.turn_deg)
    tilt = radians(view.tilt_deg)
    right = np.array([cos(turn), sin(turn), 0])
    towards = np.array([sin(turn) * cos(tilt), -cos(turn) * cos(tilt), sin(tilt)])
    return np.array([right, np.cross(towards, right), towards])


def _fill(triangle: Floats, index: int, depth: Floats, owner: np.typing.NDArray[np.int_]) -> None:
    (left, top, _) = triangle.min(axis=0).astype(int)
    (right, bottom, _) = triangle.max(axis=0).astype(int)
    window = np.s_[top : bottom + 1, left : right + 1]
    y, x = np.ogrid[window]
    a, b, c = triangle
    area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
    if abs(area) < 1e-9:
        return
    u = ((x - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (y - a[1])) / area
    v = ((b[0] - a[0]) * (y - a[1]) - (x - a[0]) * (b[1] - a[1])) / area
    z = a[2] + u * (b[2] - a[2]) + v * (c[2] - a[2])
    nearer = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (z > depth[window])
    depth[window][nearer] = z[nearer]
    owner[window][nearer] = index


def _edges(depth: Floats, facing: Floats) -> np.typing.NDArray[np.bool_]:
    """Where a surface folds, or steps behind another."""
    found = np.zeros(depth.shape, bool)
    for axis in (0, 1):
        found |= (facing * np.roll(facing, 1, axis)).sum(axis=2) < 0.85
        bend = np.abs(np.roll(depth, 1, axis) + np.roll(depth, -1, axis) - 2 * depth)
        found |= bend > 3
    return found
