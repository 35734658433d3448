"""Draws solids on and beside the box, under lamps, as seen from one point."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablekeeper.bench.render.lighting import Finish, Light, Shadows, reflection, sky_seen, towards
from tablekeeper.bench.render.raster import NOTHING, Grid, Sprite, sprite_of, thinned
from tablekeeper.bench.render.solids import Solid
from tablekeeper.vision.arrays import Array

_SHADOW_PX_PER_MM = 0.7
_SKY_PX_PER_MM = 0.25


@dataclass(frozen=True)
class Ground:
    """The colours of the printed floor and of the table round it, on a grid."""

    grid: Grid
    colours: Array
    box_mm: tuple[float, float]
    table_level_mm: float
    finish: Finish

    @property
    def box(self) -> tuple[slice, slice]:
        corners = self.grid.pixels(np.array([[0, 0], self.box_mm]).T)
        (left, right), (top, bottom) = np.ceil(corners).astype(int)
        return slice(top, bottom), slice(left, right)


@dataclass(frozen=True)
class Thing:
    solid: Solid
    finish: Finish = Finish()
    blur_mm: tuple[float, float] = (0, 0)
    """How far it moves during the exposure."""


@dataclass(frozen=True)
class Rendering:
    """On the ground's grid: the light, and at each pixel which thing (from 1) is seen, and how high it is."""

    grid: Grid
    radiance: Array
    things: Array
    heights_mm: Array


def render(ground: Ground, things: Sequence[Thing], light: Light, eye: Array) -> Rendering:
    solids = [thing.solid for thing in things]
    casters = thinned(solids, 0.7)
    shadow_grid = ground.grid.coarser(_SHADOW_PX_PER_MM, margin_mm=20)
    shadows = [Shadows(lamp, casters, ground.box_mm, shadow_grid) for lamp in light.lamps]
    radiance = _lit_ground(ground, thinned(solids, 2.4), light, shadows, eye)
    bounce = radiance[ground.box][::16, ::16].mean(axis=(0, 1))
    blank = np.zeros(radiance.shape[:2], np.uint8)
    rendering = Rendering(ground.grid, radiance, blank, np.full(blank.shape, NOTHING, np.float32))
    for number, thing in enumerate(things, start=1):
        sprite = sprite_of(thing.solid, eye)
        shaded = _lit_solid(sprite.seen, thing.finish, light, shadows, bounce, eye)
        _compose(rendering, sprite, shaded, number, thing.blur_mm)
    return rendering


def _lit_ground(ground: Ground, casters: Array, light: Light, shadows: list[Shadows], eye: Array) -> Array:
    rows, columns = ground.box
    left, top = np.array([columns.start, rows.start]) / ground.grid.px_per_mm + ground.grid.origin_mm
    box = replace(
        ground.grid, origin_mm=(left, top), size=(columns.stop - columns.start, rows.stop - rows.start)
    )
    radiance = np.empty_like(ground.colours)
    for grid, window, level_mm, px_per_mm in (
        (ground.grid, (slice(None), slice(None)), ground.table_level_mm, _SHADOW_PX_PER_MM / 2),
        (box, ground.box, 0, _SHADOW_PX_PER_MM),
    ):
        coarse = grid.coarser(px_per_mm)
        place = np.asarray(eye, np.float32)[:, None]
        xy = place[:2] + (coarse.millimetres() - place[:2]) * (1 - np.float32(level_mm) / place[2])
        points = np.vstack([xy, np.full_like(xy[0], level_mm)])
        sky_grid = grid.coarser(_SKY_PX_PER_MM, margin_mm=8)
        sky = sky_grid.resample(sky_seen(casters, level_mm, sky_grid), coarse).ravel()
        # What hides the sky also bounces a little of it back.
        scattered = np.outer(0.15 + 0.85 * sky, light.sky.astype(np.float32))
        mirrored = scattered * np.float32(ground.finish.sheen)
        upwards = np.broadcast_to(np.array([[0], [0], [1]], np.float32), points.shape)
        to_eye = towards(eye, points)
        for each in shadows:
            shares = reflection(each.lamp, points, upwards, to_eye, ground.finish) * each.on_ground(points)
            scattered += np.outer(shares[0], each.lamp.colour.astype(np.float32))
            mirrored += np.outer(shares[1], each.lamp.colour.astype(np.float32))
        shape = (*coarse.size[::-1], 3)
        scattered, mirrored = (coarse.resample(part.reshape(shape), grid) for part in (scattered, mirrored))
        radiance[window] = cv2.add(cv2.multiply(ground.colours[window], scattered), mirrored)
    return radiance


def _lit_solid(
    seen: Solid, finish: Finish, light: Light, shadows: list[Shadows], bounce: Array, eye: Array
) -> Array:
    to_eye = towards(eye, seen.points)
    normals = seen.normals * np.sign(np.einsum("ij,ij->j", seen.normals, to_eye))
    upward = 0.5 + 0.5 * normals[2]
    around = np.outer(light.sky, upward) + np.outer(0.75 * bounce, 1 - upward)
    # Where the solid hides the surroundings, it shows its own colour instead.
    scattered = around * (seen.openness + 0.8 * (1 - seen.openness) * seen.colours)
    mirrored = finish.sheen * around * seen.openness
    for each in shadows:
        shares = reflection(each.lamp, seen.points, normals, to_eye, finish)
        shares *= each.on_solid(seen.points, shares[0])
        scattered += np.outer(each.lamp.colour, shares[0])
        mirrored += np.outer(each.lamp.colour, shares[1])
    return np.asarray(seen.colours * scattered + mirrored)


def _compose(
    rendering: Rendering, sprite: Sprite, shaded: Array, number: int, blur_mm: tuple[float, float]
) -> None:
    grid = rendering.grid
    first = np.array(sprite.grid.origin_mm)
    last = first + np.array(sprite.grid.size) / sprite.grid.px_per_mm
    reach = np.abs(blur_mm)
    corners = grid.pixels(np.array([first - reach, last + reach]).T)
    (left, right), (top, bottom) = corners.astype(int).clip(0, np.array(grid.size)[:, None])
    if left == right or top == bottom:
        return
    x_mm, y_mm = np.array([left, top]) / grid.px_per_mm + grid.origin_mm
    window = Grid((x_mm, y_mm), grid.px_per_mm, (right - left, bottom - top))
    covered = np.ones_like(shaded[:1])
    colour, place = (
        _smeared(sprite.grid.resample(sprite.layer(rows), window, cv2.BORDER_CONSTANT), blur_mm, grid)
        for rows in (np.vstack([shaded, covered]), np.vstack([sprite.seen.points[2:], covered]))
    )
    opacity = place[..., 1]
    heights_mm = place[..., 0] / np.maximum(opacity, 1e-4)
    within = np.s_[top:bottom, left:right]
    nearer = (heights_mm > rendering.heights_mm[within]) & (opacity > 1e-3)
    behind = rendering.radiance[within]
    np.copyto(behind, colour[..., :3] + behind * (1 - colour[..., 3:]), where=nearer[..., None])
    shown = nearer & (opacity > 0.45)
    rendering.things[within][shown] = number
    rendering.heights_mm[within][shown] = heights_mm[shown]


def _smeared(layer: Array, blur_mm: tuple[float, float], grid: Grid) -> Array:
    x, y = (round(part * grid.px_per_mm / 2) for part in blur_mm)
    if not (x or y):
        return layer
    kernel = np.zeros((2 * abs(y) + 1, 2 * abs(x) + 1), np.float32)
    cv2.line(kernel, (abs(x) - x, abs(y) - y), (abs(x) + x, abs(y) + y), 1)
    return cv2.filter2D(layer, -1, kernel / kernel.sum())
