"""Solids as clouds of surface points, close enough together to leave no gaps in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array

SPACING_MM = 0.38
Span = tuple[float, float]
_BAKING_DIRECTIONS = 12


class Paint(NamedTuple):
    colour: Array
    grain: float = 0.0
    """How much wood grain or weave varies the colour."""


@dataclass(frozen=True)
class Solid:
    """Each array has a column for each point."""

    points: Array
    normals: Array
    colours: Array
    openness: Array
    """The share of the sky that the solid itself leaves to each point."""
    spacing_mm: float

    def moved(self, turn: Array | None = None, by: Sequence[float] | Array = (0, 0, 0)) -> "Solid":
        turn = np.asarray(np.eye(3) if turn is None else turn, np.float32)
        points = turn @ self.points + np.asarray(by, np.float32)[:, None]
        return replace(self, points=points, normals=turn @ self.normals)

    def subset(self, kept: Array) -> "Solid":
        arrays = (self.points, self.normals, self.colours, self.openness)
        points, normals, colours, openness = (array.take(kept, axis=-1) for array in arrays)
        return Solid(points, normals, colours, openness, self.spacing_mm)


def about(axis: int, degrees: float) -> Array:
    """A rotation. About z, positive is clockwise as the camera sees it."""
    return np.asarray(cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0].astype(np.float32))


def joined(solids: Sequence[Solid]) -> Solid:
    points, normals, colours, openness = (
        np.concatenate([getattr(solid, name) for solid in solids], axis=-1)
        for name in ("points", "normals", "colours", "openness")
    )
    return Solid(points, normals, colours, openness, max(solid.spacing_mm for solid in solids))


@cache
def _streaks() -> Array:
    noise = np.random.default_rng(1).standard_normal((256, 256), np.float32)
    layers = [cv2.GaussianBlur(noise, (0, 0), sigmaX=14 * size, sigmaY=size) for size in (1, 4)]
    return np.asarray(sum(layer / layer.std() for layer in layers) / 1.5)


def grain_at(points: Array, along: int = 0) -> Array:
    """Streaks that run along one axis, with a spread of about 1."""
    across = points.sum(axis=0) - points[along]
    return np.asarray(_streaks()[(2 * across).astype(int) & 255, (2 * points[along]).astype(int) & 255])


def _painted(points: Array, normals: Array, paint: Paint, spacing_mm: float) -> Solid:
    points = points.astype(np.float32)
    along = int(np.ptp(points, axis=1).argmax())
    shades = 1 + paint.grain * grain_at(points + points[:, :1] * 7, along)
    colours = np.outer(paint.colour, shades).astype(np.float32)
    return Solid(points, normals.astype(np.float32), colours, np.ones_like(points[0]), spacing_mm)


def block(
    x: Span, y: Span, z: Span, paint: Paint, radius_mm: float = 0, spacing_mm: float = SPACING_MM
) -> Solid:
    """A cuboid, with its edges rounded to the radius."""
    low, high = np.sort(np.array([x, y, z], np.float32), axis=1).T
    steps = [
        np.linspace(start, end, int((end - start) / spacing_mm) + 2, dtype=np.float32)
        for start, end in zip(low, high, strict=True)
    ]
    faces = []
    facing = []
    for axis in range(3):
        for side in (0, -1):
            grid = [steps[other][[side]] if other == axis else steps[other] for other in range(3)]
            faces.append(np.array(np.meshgrid(*grid, copy=False)).reshape(3, -1))
            facing.append(np.broadcast_to(np.eye(3, dtype=np.float32)[axis, :, None], faces[-1].shape))
    points = np.concatenate(faces, axis=1)
    normals = np.concatenate(facing, axis=1)
    radius_mm = min(radius_mm, float((high - low).min()) / 2)
    if radius_mm > spacing_mm:
        core = np.clip(points, (low + radius_mm)[:, None], (high - radius_mm)[:, None])
        normals = (points - core) / np.linalg.norm(points - core, axis=0)
        points = core + radius_mm * normals
    return _painted(points, normals, paint, spacing_mm)


def turned(profile: Sequence[Span], paint: Paint, spacing_mm: float = SPACING_MM) -> Solid:
    """What a lathe makes of (radius, z) pairs, round the z axis. Its ends are closed."""
    outline = np.array([(0, profile[0][1]), *profile, (0, profile[-1][1])], float)
    lengths = np.cumsum([0, *np.linalg.norm(np.diff(outline, axis=0), axis=1) + 1e-6])
    along = np.linspace(0, lengths[-1], int(lengths[-1] / spacing_mm) + 3)
    radii, heights = (np.interp(along, lengths, outline[:, column]) for column in (0, 1))
    slopes = np.arctan2(np.gradient(heights), np.gradient(radii))
    counts = (2 * np.pi * radii / spacing_mm).astype(int) + 1
    ring = np.repeat(np.arange(len(along)), counts)
    angles = 2 * np.pi * np.arange(len(ring)) / counts[ring]
    around = np.array([np.cos(angles), np.sin(angles)])
    points = np.vstack([around * radii[ring], heights[ring]])
    normals = np.vstack([around * np.sin(slopes)[ring], -np.cos(slopes)[ring]])
    return _painted(points, normals, paint, spacing_mm)


def rod(
    start: Sequence[float] | Array,
    end: Sequence[float] | Array,
    radii_mm: Span,
    paint: Paint,
    spacing_mm: float = SPACING_MM,
) -> Solid:
    """A round bar with domed ends, whose radius runs from the first to the second."""
    axis = np.subtract(end, start, dtype=float)
    length = float(np.linalg.norm(axis))
    first, last = radii_mm
    dome = np.linspace(0.3, np.pi / 2, 4)
    profile = [(first * np.sin(angle), -first * np.cos(angle)) for angle in dome]
    profile += [(last * np.sin(angle), length + last * np.cos(angle)) for angle in dome[::-1]]
    tilt = about(1, np.degrees(np.arccos(axis[2] / length)))
    heading = about(2, np.degrees(np.arctan2(axis[1], axis[0])))
    return turned(profile, paint, spacing_mm).moved(heading @ tilt, start)


def baked(solid: Solid) -> Solid:
    """With each point's openness worked out, and without the points that nothing can see."""
    heights = np.linspace(-0.85, 0.85, _BAKING_DIRECTIONS - 3) / 2 + 0.45
    views = [about(0, np.degrees(np.arccos(z))) @ about(2, 137.5 * n + 20) for n, z in enumerate(heights)]
    views += [np.roll(np.eye(3, dtype=np.float32), axis, axis=1) for axis in range(3)]
    cell_mm = 2 * solid.spacing_mm
    seen = np.zeros_like(solid.openness)
    possible = np.zeros_like(solid.openness)
    for view in views:
        x, y, depth = (view / np.float32(cell_mm)) @ solid.points
        columns = (x - x.min()).astype(np.intp)
        cells = (y - y.min()).astype(np.intp) * (columns.max() + 1) + columns
        facing = np.abs(view[2] @ solid.normals)
        slack = 1.2 / np.maximum(facing, 0.3)
        possible += facing
        for towards in (depth, -depth):
            nearest = np.full(cells.max() + 1, -np.inf, np.float32)
            np.maximum.at(nearest, cells, towards)
            seen += facing * (towards > nearest[cells] - slack)
    openness = np.minimum(seen / possible, 1)
    return replace(solid, openness=openness).subset(np.flatnonzero(openness > 0.02))
