"""Invents what lies flat: the printed floor with its drawings, the carpet, and the table round the box."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from tablekeeper.bench.render import colours
from tablekeeper.bench.render.put import Put
from tablekeeper.bench.render.raster import Grid, sprite_of
from tablekeeper.bench.render.scene import Ground
from tablekeeper.bench.render.solids import Solid
from tablekeeper.vision.arrays import Array, Picture

PRINT_PX_PER_MM = 3
_FAR_ABOVE = np.array([0, 0, 1e6])


@dataclass(frozen=True)
class Carpet:
    picture: Picture
    opacity: Array

    @property
    def size_mm(self) -> Array:
        return np.asarray(np.array(self.opacity.shape[::-1]) / PRINT_PX_PER_MM)

    def motion(self, put: Put, grid: Grid) -> Array:
        """From its own pixels to the grid's."""
        middle = (np.array(self.opacity.shape[::-1]) - 1) / 2
        matrix = cv2.getRotationMatrix2D(
            middle.tolist(), -put.clockwise_deg, grid.px_per_mm / PRINT_PX_PER_MM
        )
        matrix[:, 2] += grid.pixels(np.array([[put.x], [put.y]]))[:, 0] - middle
        return matrix

    def laid_on(self, ground: Ground, put: Put) -> Ground:
        motion = self.motion(put, ground.grid)
        smooth = colours.linear(
            cv2.GaussianBlur(self.picture, (0, 0), 0.35 * PRINT_PX_PER_MM / ground.grid.px_per_mm)
        )
        pattern = cv2.warpAffine(smooth, motion, ground.grid.size, borderMode=cv2.BORDER_REPLICATE)
        opacity = cv2.warpAffine(self.opacity, motion, ground.grid.size)
        return replace(ground, colours=cv2.blendLinear(pattern, ground.colours, opacity, 1 - opacity))


def _pixels(size_mm: Iterable[float]) -> tuple[int, int]:
    width, height = (round(side * PRINT_PX_PER_MM) for side in size_mm)
    return width, height


def _motif(rng: Generator, picture: Picture, middle: Array, reach_px: float, colour: Array) -> None:
    """One small shape: an ellipse, a polygon, a bar or some letters."""
    x, y = middle.astype(int).tolist()
    ink = colour.tolist()
    filled = rng.random() < 0.6
    kind = rng.integers(4)
    if kind == 0:
        axes = (reach_px * rng.uniform(0.4, 1, 2) + 1).astype(int).tolist()
        cv2.ellipse(picture, (x, y), axes, rng.uniform(0, 180), 0, 360, ink, -1 if filled else 2, cv2.LINE_AA)
    elif kind == 1:
        corners = cv2.convexHull((middle + reach_px * rng.uniform(-1, 1, (6, 2))).astype(np.int32))
        cv2.drawContours(picture, [corners], 0, ink, -1 if filled else 2, cv2.LINE_AA)
    elif kind == 2:
        half = (reach_px * rng.permutation([1, rng.uniform(0.08, 0.7)])).astype(int)
        cv2.rectangle(
            picture, (x - half[0], y - half[1]), (x + half[0], y + half[1]), ink, -1 if filled else 2
        )
    else:
        letters = "".join(rng.choice(list("ABEGKMRSZ2357"), 3))
        cv2.putText(picture, letters, (x, y), cv2.FONT_HERSHEY_SIMPLEX, reach_px / 40, ink, 2, cv2.LINE_AA)


def _boards(rng: Generator, colour: Array, size: tuple[int, int], tiled: bool) -> Picture:
    picture = colours.mottled(rng, colour, size, rng.uniform(0.005, 0.05), 1 if tiled else 10)
    ink = (colour * rng.uniform(0.35, 0.8)).tolist()
    width_px = int(rng.uniform(45, 160) if tiled else rng.uniform(26, 70))
    second = colours.any_colour(rng) / (colour + 1) if tiled and rng.random() < 0.65 else np.ones(3)
    variety = rng.uniform(0, 0.08) * (rng.random() < 0.6)
    line_px = int(rng.integers(0 if (second != 1).any() else 1, 3))
    for row, top in enumerate(range(0, size[1], width_px)):
        length_px = width_px if tiled else int(rng.uniform(130, 330))
        for column, left in enumerate(range(0 if tiled else -rng.integers(length_px), size[0], length_px)):
            board = picture[top : top + width_px, max(left, 0) : left + length_px]
            shade = (second if (row + column) % 2 else 1) * (1 + rng.uniform(-variety, variety))
            board[:] = np.clip(board * shade, 0, 255)
            if line_px:
                cv2.rectangle(
                    picture, (left, top), (left + length_px, top + width_px), ink, line_px, cv2.LINE_AA
                )
    return picture


def invent_floor(rng: Generator, size_mm: tuple[float, float], colour: Array) -> Picture:
    size = _pixels(size_mm)
    style = rng.choice(["boards", "upright boards", "tiles", "pattern"], p=[0.4, 0.17, 0.28, 0.15])
    if style == "pattern":
        picture = colours.mottled(rng, colour, size, rng.uniform(0.01, 0.07))
    elif style == "upright boards":
        picture = cv2.transpose(_boards(rng, colour, size[::-1], tiled=False))
    else:
        picture = _boards(rng, colour, size, tiled=style == "tiles")
    for _ in range(rng.integers(90, 220) if style == "pattern" else rng.integers(0, 22)):
        ink = colour * rng.uniform(0.4, 0.8) if rng.random() < 0.7 else colours.any_colour(rng)
        _motif(rng, picture, rng.uniform(0, size), rng.uniform(6, 32), ink)
    if rng.random() < 0.75:
        wall = colours.any_colour(rng) * rng.uniform(0.4, 1)
        cv2.rectangle(picture, (0, 0), size, wall.tolist(), int(rng.integers(8, 40)))
    return picture


def draw_spots(rng: Generator, floor: Picture, solids: Iterable[Solid]) -> None:
    """Prints each solid as seen from above: from a bare outline to a drawing that is much like it."""
    grid = Grid((0, 0), PRINT_PX_PER_MM, floor.shape[1::-1])
    likeness = rng.uniform(0.4, 0.9) if rng.random() < 0.8 else 0
    paper = floor.mean(axis=(0, 1)) * rng.uniform(0.85, 1.1)
    ink = paper * rng.uniform(0.1, 0.5)
    detailed = rng.random() < 0.55
    for solid in solids:
        sprite = sprite_of(solid, _FAR_ABOVE)
        seen = sprite.seen
        shown = 255 * seen.colours ** (1 / 2.2)
        layer = sprite.layer(np.vstack([shown, seen.points[2:] + 10]))
        layer = sprite.grid.resample(cv2.medianBlur(layer, 5), grid, cv2.BORDER_CONSTANT)
        left, top, width, height = cv2.boundingRect((layer[..., 3] > 1).view(np.uint8))
        window = np.s_[max(top - 3, 0) : top + height + 3, max(left - 3, 0) : left + width + 3]
        part, heights = floor[window], layer[window][..., 3]
        inside = heights > 9
        part[inside] = np.clip(likeness * layer[window][inside, :3] + (1 - likeness) * paper, 0, 255)
        levels = heights if detailed else 10 * inside.astype(np.float32)
        part[cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((2 + (not detailed),) * 2)) > 2] = ink


def invent_carpet(rng: Generator, size_mm: tuple[float, float], symmetric: bool = False) -> Carpet:
    """Its border and middle are alike both ways round. Unless it is symmetric, two marks are not."""
    size = _pixels(size_mm)
    whole = np.array(size)
    base, border, middle = (
        colours.dye(rng) if rng.random() < 0.75 else colours.any_colour(rng) for _ in "abc"
    )
    picture = colours.mottled(rng, base, size, rng.uniform(0.005, 0.05))
    inset = int(rng.uniform(3, 22))
    cv2.rectangle(picture, (inset, inset), (whole - inset).tolist(), border.tolist(), int(rng.uniform(4, 18)))
    dots = colours.any_colour(rng).tolist()
    for x in np.linspace(inset, size[0] - inset, rng.integers(0, 14)).astype(int):
        cv2.circle(picture, (x, inset), int(size[1] / 45), dots, -1, cv2.LINE_AA)
    _motif(rng, picture, whole / 2, size[1] * rng.uniform(0.2, 0.36), middle)
    for _ in range(rng.integers(0, 9)):
        _motif(rng, picture, whole * rng.uniform(0.15, 0.85, 2), rng.uniform(6, 25), colours.any_colour(rng))
    picture[size[1] // 2 :] = picture[: size[1] - size[1] // 2][::-1, ::-1].copy()
    if not symmetric:
        contrasting = np.where(base.mean() > 115, colours.dye(rng) * 0.4, 150 + colours.dye(rng) * 0.4)
        corner = whole * (0.5 + rng.choice([-1, 1], 2) * rng.uniform(0.2, 0.3, 2))
        cv2.circle(picture, corner.astype(int).tolist(), int(rng.uniform(14, 24)), contrasting.tolist(), -1)
        x = int(size[0] * rng.choice([0.16, 0.84]))
        cv2.line(
            picture, (x, size[1] // 4), (x, 3 * size[1] // 4), (255 - base).tolist(), int(rng.uniform(5, 11))
        )
    opacity = np.zeros(size[::-1], np.float32)
    if rng.random() < 0.15:
        cv2.ellipse(opacity, (((whole - 1) / 2).tolist(), (whole - 3).tolist(), 0), 1, -1)
    else:
        opacity[1:-1, 1:-1] = 1
    return Carpet(picture, opacity)


def invent_table(rng: Generator, size_px: tuple[int, int]) -> Picture:
    """Wood or cloth, with cards and the like lying about."""
    colour = colours.wood(rng) if rng.random() < 0.5 else colours.any_colour(rng)
    picture = colours.mottled(rng, colour, size_px, rng.uniform(0.01, 0.09), int(rng.choice([1, 12])))
    for _ in range(rng.integers(0, 16)):
        _motif(
            rng,
            picture,
            rng.uniform(0, size_px),
            rng.uniform(0.02, 0.08) * size_px[0],
            colours.any_colour(rng),
        )
    return picture


def lay_out(ground: Ground, floor: Picture) -> Ground:
    """The ground with the printed floor where the box is."""
    covered = ground.colours.copy()
    rows, columns = ground.box
    size = (columns.stop - columns.start, rows.stop - rows.start)
    covered[rows, columns] = colours.linear(cv2.resize(floor, size, interpolation=cv2.INTER_AREA))
    return replace(ground, colours=covered)
