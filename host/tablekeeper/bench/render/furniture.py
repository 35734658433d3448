"""Invents miniature furniture: each kind has its usual size, and every part of it varies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from tablekeeper.bench.render import colours
from tablekeeper.bench.render.lighting import Finish
from tablekeeper.bench.render.pieces import Door, Piece, standing_at_origin
from tablekeeper.bench.render.solids import Paint, Solid, Span, about, baked, block, joined, rod, turned

_BLACK = Paint(np.full(3, 0.01))
_IVORY = Paint(np.array([0.72, 0.8, 0.82]))
_METALS = (Paint(np.array([0.06, 0.38, 0.58])), Paint(np.full(3, 0.55)), _BLACK)


@dataclass(frozen=True)
class Palette:
    frame: Paint
    panel: Paint
    cloth: Paint
    metal: Paint


def invent_palette(rng: Generator) -> Palette:
    frame = colours.wood(rng) if rng.random() < 0.65 else colours.any_colour(rng)
    panel = frame * rng.uniform(0.85, 1.12) if rng.random() < 0.55 else colours.any_colour(rng)
    cloth = colours.dye(rng) if rng.random() < 0.65 else colours.any_colour(rng)
    grain = rng.uniform(0, 0.16) * (rng.random() < 0.75)
    return Palette(
        Paint(colours.linear(frame), grain),
        Paint(colours.linear(panel), grain),
        Paint(colours.linear(cloth), rng.uniform(0, 0.08)),
        _METALS[rng.integers(len(_METALS))],
    )


def invent_finish(rng: Generator) -> Finish:
    return Finish(float(np.exp(rng.uniform(np.log(0.1), np.log(0.5)))), rng.uniform(0.02, 0.055))


class _Workshop:
    """Builds one piece. `w` and `d` are half its width and depth, and `h` is its height."""

    def __init__(self, rng: Generator, palette: Palette, size_mm: tuple[float, float, float]) -> None:
        self.rng = rng
        self.paints = palette
        self.w = size_mm[0] / 2
        self.d = size_mm[1] / 2
        self.h = size_mm[2]
        self.parts: list[Solid] = []
        self.door: Door | None = None

    def maybe(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def add(self, x: Span, y: Span, z: Span, paint: Paint | None = None, radius_mm: float = 0) -> None:
        self.parts.append(block(x, y, z, paint or self.paints.frame, radius_mm))

    def legs(self, top: float, inset: float = 0) -> None:
        thick = self.rng.uniform(1.2, 3.8)
        splay = self.rng.uniform(0, 0.12) * top * self.maybe(0.3)
        is_round = self.maybe(0.45)
        paint = self.paints.metal if self.maybe(0.15) else self.paints.frame
        for sx, sy in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            x = sx * (self.w - inset - thick / 2)
            y = sy * (self.d - inset - thick / 2)
            if is_round:
                ends = ((x + sx * splay, y + sy * splay, 1), (x, y, top - 1))
                self.parts.append(rod(*ends, (thick * 0.4, thick * 0.6), paint))
            else:
                self.add((x - thick / 2, x + thick / 2), (y - thick / 2, y + thick / 2), (0, top), paint)

    def fronts(self, z: Span, columns: int, rows: int, x: Span | None = None) -> None:
        """Doors or drawers, of which one opens."""
        rng = self.rng
        left, right = x or (-self.w, self.w)
        border = rng.uniform(0.6, 3)
        gap = rng.uniform(0.3, 0.8)
        grip = rng.choice([1.1, 1.4, 4])
        self.add((left + border, right - border), (self.d, self.d + 0.2), z, _shaded(self.paints.panel, 0.3))
        doors = []
        for first, last in pairwise(np.linspace(left + border, right - border, columns + 1)):
            for low, high in pairwise(np.linspace(*z, rows + 1)):
                face = ((first + gap, last - gap), (self.d, self.d + 1), (low + gap, high - gap))
                self.add(*face, self.paints.panel)
                is_drawer = high - low < 0.8 * (last - first)
                hinge, edge = (first, last) if first + last < 1 else (last, first)
                knob_x = (first + last) / 2 if is_drawer else edge + 3 * np.sign(hinge - edge)
                knob_z = (low + high) / 2
                wide, tall = (grip, 1.1) if is_drawer else (1.1, grip)
                knob = ((knob_x - wide, knob_x + wide), (self.d + 1, self.d + 2.6))
                self.add(*knob, (knob_z - tall, knob_z + tall), self.paints.metal, 0.8)
                inside = Paint(colours.linear(colours.wood(rng))) if self.maybe(0.5) else self.paints.frame
                slide_mm = rng.uniform(12, 17) * is_drawer
                doors.append(Door((hinge, edge), (low, high), self.paints.panel, inside, slide_mm))
        self.door = doors[-1] if self.maybe(0.6) else doors[rng.integers(len(doors))]

    def carcass(self) -> Span:
        """A closed case on legs or a plinth. Gives the heights that its front spans."""
        rng = self.rng
        base = rng.uniform(1, min(9, self.h / 3))
        lip = rng.uniform(0.5, 1.8) * self.maybe(0.65)
        if self.maybe(0.6):
            self.legs(base)
        else:
            self.add((-self.w, self.w), (-self.d, self.d - 1), (0, base))
        self.add((-self.w, self.w), (-self.d, self.d), (base, self.h - 2))
        top = ((-self.w - lip, self.w + lip), (-self.d - lip * self.maybe(0.5), self.d + lip))
        self.add(
            *top, (self.h - 2, self.h), self.paints.panel if self.maybe(0.2) else None, rng.uniform(0, 1)
        )
        if self.maybe(0.2):
            self.add((-self.w, self.w), (-self.d, 2 - self.d), (self.h, self.h + rng.uniform(2, 12)))
        return base + 1, self.h - 3

    def shelves(self, z: Span, depth: Span) -> None:
        self.add((-self.w, self.w), (depth[0], depth[0] + 1), z)
        for side in (-1, 1):
            self.add((side * self.w, side * (self.w - 1.6)), depth, z)
        levels = np.linspace(z[0], z[1] - 1.5, max(2, round((z[1] - z[0]) / self.rng.uniform(10, 17))) + 1)
        for level in levels:
            self.add((-self.w, self.w), depth, (level, level + 1.5))
        for low, high in pairwise(levels if self.maybe(0.6) else []):
            for left, right in pairwise(np.sort(self.rng.uniform(2 - self.w, self.w - 2, 4))):
                book = Paint(colours.linear(colours.dye(self.rng)))
                self.add((left, right), (depth[0] + 1, depth[1] - 1), (low + 1.5, high - 3), book)


def _shaded(paint: Paint, share: float) -> Paint:
    return Paint(paint.colour * share, paint.grain)


def _wardrobe(shop: _Workshop) -> None:
    low, high = shop.carcass()
    if shop.maybe(0.3):
        shop.fronts((low, low + 10), 1, 1)
        low += 11
    shop.fronts((low, high), max(1, round(shop.w / shop.rng.uniform(8, 12))), 1)


def _dresser(shop: _Workshop) -> None:
    low, high = shop.carcass()
    rows = max(1, round((high - low) / shop.rng.uniform(7, 11)))
    shop.fronts((low, high), 1 + (shop.w > 19 and shop.maybe(0.5)), rows)


def _bookcase(shop: _Workshop) -> None:
    shop.shelves((0, shop.h), (-shop.d, shop.d))


def _desk(shop: _Workshop) -> None:
    w, d, h = shop.w, shop.d, shop.h
    shop.legs(h - 2)
    shop.add((-w - 1, w + 1), (-d - 1, d + 1), (h - 2, h), shop.paints.panel)
    span, low = ((w * 0.2, w), 4) if shop.maybe(0.5) else ((-w, w), h - 11)
    shop.add(span, (-d, d), (low, h - 2))
    shop.fronts((low + 0.5, h - 2.5), 1, max(1, round((h - low) / 9)), span)
    if shop.maybe(0.5):
        shop.shelves((h, h + shop.rng.uniform(7, 28)), (-d, shop.rng.uniform(3, 9) - d))


def _piano(shop: _Workshop) -> None:
    w, d, h = shop.w, shop.d, shop.h
    body = _BLACK if shop.maybe(0.35) else shop.paints.frame
    keys = h * shop.rng.uniform(0.5, 0.62)
    edge = d - shop.rng.uniform(7, 11)
    shop.add((-w, w), (-d, edge), (0, h), body, 0.6)
    shop.add((-w, w), (edge, d), (keys - 4, keys), body)
    shop.add((3 - w, w - 3), (edge, d - 1), (keys, keys + 1), _IVORY)
    pitch = shop.rng.uniform(1.6, 4.2)
    for number, x in enumerate(np.arange(5 - w, w - 6, pitch)):
        if number % 7 not in (2, 6):
            shop.add((x, x + pitch / 2), (edge, (edge + d) / 2), (keys, keys + 2), _BLACK)
    for side in (-1, 1):
        shop.add((side * w, side * (w - 3)), (d - 3, d), (0, keys - 4), body)


def _table(shop: _Workshop) -> None:
    w, d, h = shop.w, shop.d, shop.h
    inset = shop.rng.uniform(0.5, 4)
    shop.legs(h - 2, inset)
    if shop.maybe(0.6):
        shop.add((inset - w + 1, w - inset - 1), (inset - d + 1, d - inset - 1), (h - 6, h - 2))
    shop.add((-w, w), (-d, d), (h - shop.rng.uniform(1.2, 3.5), h), shop.paints.panel, shop.rng.uniform(0, 1))
    if shop.maybe(0.25):
        runner = np.sort(shop.rng.uniform(-w, w, 2))
        shop.add((runner[0], runner[1] + 1), (-d * 0.6, d * 0.6), (h, h + 0.4), shop.paints.cloth)


def _round_table(shop: _Workshop) -> None:
    radius, h = shop.w, shop.h
    top = shop.paints.cloth if shop.maybe(0.25) else shop.paints.panel
    shop.parts.append(turned([(radius - 0.5, h - 2.5), (radius, h - 1), (radius - 0.7, h)], top))
    if shop.maybe(0.5):
        shop.parts.append(turned([(radius * 0.6, 0), (2.5, 4), (2, h - 5), (5, h - 2)], shop.paints.frame))
    else:
        shop.w = shop.d = radius * 0.68
        shop.legs(h - 2)


def _chair(shop: _Workshop) -> None:
    rng = shop.rng
    w, d, h = shop.w, shop.d, shop.h
    seat = h * rng.uniform(0.42, 0.55)
    shop.legs(seat - 1)
    shop.add((-w, w), (-d, d), (seat - 2, seat), radius_mm=rng.uniform(0, 1))
    if shop.maybe(0.6):
        shop.add((1.2 - w, w - 1.2), (2.5 - d, d - 1), (seat - 1, seat + 2), shop.paints.cloth, 1.4)
    if shop.maybe(0.25):
        for side in (-1, 1):
            shop.add((side * w, side * (w - 2)), (-d, d - 2), (seat + 7, seat + 8.5))
            shop.add((side * w, side * (w - 1.5)), (d - 4, d - 2.5), (seat, seat + 7))
    tall = h - seat
    thick = rng.uniform(1.2, 2.6)
    frame = shop.paints.frame
    back = [block((side * w, side * (w - thick)), (0, thick), (0, tall), frame) for side in (-1, 1)]
    back.append(block((-w, w), (0, thick), (tall * rng.uniform(0.55, 0.88), tall), frame))
    if shop.maybe(0.35):
        pad = shop.paints.cloth if shop.maybe(0.6) else frame
        back.append(block((1 - w, w - 1), (0, thick + 1), (tall * rng.uniform(0, 0.4), tall), pad, 1.5))
    elif shop.maybe(0.5):
        bars = np.linspace(-w, w, rng.integers(3, 7))[1:-1]
        back += [block((x - 0.7, x + 0.7), (0.2, 1.2), (0, tall), frame) for x in bars]
    else:
        back.append(block((-w, w), (0.2, 1.4), (tall * 0.3, tall * 0.45), frame))
    shop.parts.append(joined(back).moved(about(0, rng.uniform(0, 14) * shop.maybe(0.6)), (0, -d, seat)))


def _sofa(shop: _Workshop) -> None:
    rng = shop.rng
    w, d, h = shop.w, shop.d, shop.h
    cloth = shop.paints.cloth
    soft = rng.uniform(0.5, 4) * shop.maybe(0.75)
    base = rng.uniform(1.5, 6)
    seat = h * rng.uniform(0.38, 0.5)
    arm = rng.uniform(2.5, 7) * shop.maybe(0.9)
    back = rng.uniform(4, 9)
    shop.legs(base + 1, 1.5)
    shop.add((-w, w), (-d, d), (base, seat), cloth, soft / 2)
    shop.add((-w, w), (-d, back - d), (seat - 3, h), cloth, soft)
    arm_paint = shop.paints.frame if shop.maybe(0.3) else cloth
    arm_top = h * rng.uniform(0.62, 1)
    for side in (-1, 1) if arm else ():
        shop.add((side * w, side * (w - arm)), (2 - d, d), (seat - 3, arm_top), arm_paint, soft)
    cushion = shop.paints.panel if shop.maybe(0.2) else cloth
    pillows = shop.maybe(0.4)
    for left, right in pairwise(np.linspace(arm - w, w - arm, max(1, round(w / rng.uniform(11, 18))) + 1)):
        shop.add((left + 0.4, right - 0.4), (back - d, d), (seat - 1, seat + 4), cushion, soft)
        if pillows:
            shop.add((left + 1, right - 1), (back - d - 1, back - d + 4), (seat + 4, h + 1), cushion, 2.5)


def _clock(shop: _Workshop) -> None:
    w, d, h = shop.w, shop.d, shop.h
    waist = shop.rng.uniform(0, 2.5)
    shop.add((-w, w), (-d, d), (0, h * 0.18))
    shop.add((waist - w, w - waist), (-d, d - waist), (0, h * 0.76))
    shop.add((-w, w), (-d, d), (h * 0.75, h), radius_mm=shop.rng.uniform(0, 2))
    shop.add((2.5 - w, w - 2.5), (d, d + 0.5), (h * 0.79, h * 0.95), _IVORY)
    shop.add((-1.8, 1.8), (d - waist, d - waist + 0.5), (h * 0.3, h * 0.65), shop.paints.metal)


def _bed(shop: _Workshop) -> None:
    w, d, h = shop.w, shop.d, shop.h
    top = min(h * 0.6, 18)
    shop.legs(6)
    shop.add((-w, w), (-d, d), (4, top - 4))
    shop.add((1.5 - w, w - 1.5), (0.5 - d, d - 0.5), (6, top), _IVORY, 2)
    shop.add((-w * shop.rng.uniform(0.2, 0.6), w - 1), (-d, d), (top - 5, top + 1), shop.paints.cloth, 2)
    shop.add((3 - w, 13 - w), (-d * 0.7, d * 0.7), (top - 1, top + 3.5), _IVORY, 2.2)
    shop.add((-w, 2 - w), (-d, d), (4, h))
    shop.add((w - 2, w), (-d, d), (4, h * shop.rng.uniform(0.4, 0.95)))


def _ornament(shop: _Workshop) -> None:
    """A lamp, a vase or a figure, from the lathe."""
    heights = np.linspace(0, shop.h, 24)
    knots = [1, *shop.rng.uniform(0.2, 0.9, shop.rng.integers(3, 7))]
    radii = shop.w * np.interp(heights, np.linspace(0, shop.h, len(knots)), knots)
    radii[-3:] *= (0.95, 0.8, 0.4) if shop.maybe(0.7) else 1
    shop.parts.append(turned(list(zip(radii, heights, strict=True)), shop.paints.frame))
    if shop.maybe(0.25):
        head = ((-shop.w * 0.4, shop.w * 0.4), (-shop.w * 0.5, shop.w * 1.1), (shop.h * 0.6, shop.h))
        shop.add(*head, radius_mm=3)


# The builder, and the usual width, depth and height.
KINDS: dict[str, tuple[Callable[[_Workshop], None], tuple[float, float, float]]] = {
    "wardrobe": (_wardrobe, (44, 21, 68)),
    "dresser": (_dresser, (46, 20, 35)),
    "nightstand": (_dresser, (22, 18, 23)),
    "bookcase": (_bookcase, (38, 15, 60)),
    "desk": (_desk, (52, 23, 30)),
    "piano": (_piano, (56, 25, 48)),
    "table": (_table, (54, 35, 27)),
    "round table": (_round_table, (36, 36, 27)),
    "armchair": (_sofa, (33, 29, 32)),
    "chair": (_chair, (19, 19, 38)),
    "sofa": (_sofa, (66, 30, 31)),
    "clock": (_clock, (18, 14, 70)),
    "bed": (_bed, (68, 36, 28)),
    "ornament": (_ornament, (22, 22, 42)),
}


def invent_piece(
    kind: str, rng: Generator, palette: Palette, scale: float = 1, variety: float = 0.2
) -> Piece:
    """`variety` is how far each of its sides may be from the usual, as a share."""
    build, usual_mm = KINDS[kind]
    width, depth, height = np.multiply(usual_mm, scale) * rng.uniform(1 - variety, 1 + variety, 3)
    shop = _Workshop(rng, palette, (width, depth, height))
    build(shop)
    solid = standing_at_origin(baked(joined(shop.parts)))
    return Piece(replace(solid, colours=solid.colours.clip(0.004, 0.9)), invent_finish(rng), shop.door)
