"""Invents a room from a seed: its size, furniture, spots, print, carpet, lamp and camera."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from calibration.referee.conditions import invent_lens, invent_light, invent_sensor
from calibration.referee.library import Library
from tablekeeper.bench.render import colours, prints
from tablekeeper.bench.render.furniture import KINDS, invent_finish, invent_palette, invent_piece
from tablekeeper.bench.render.lighting import Light
from tablekeeper.bench.render.pieces import Piece
from tablekeeper.bench.render.put import Put
from tablekeeper.bench.render.raster import Grid
from tablekeeper.bench.render.scene import Ground, Rendering, Thing, render
from tablekeeper.bench.render.webcam import Lens, Sensor
from tablekeeper.vision.arrays import Array, Picture

_OPENING_KINDS = ("wardrobe", "dresser", "desk", "nightstand")
_USUAL_SIDE_MM = 260
_TABLE_SEEN_MM = 125


class Room:
    def __init__(
        self,
        seed: int,
        kinds: Sequence[str] | None = None,
        *,
        library: Library | None = None,
        size: tuple[int, int] = (1280, 960),
        carpet: Literal["marked", "symmetric"] | None = "marked",
        box_mm: tuple[int, int] | None = None,
        scale: float = 1,
    ) -> None:
        """Eight pieces unless `kinds` are given. A kind that is given twice makes identical pieces.

        `chair#1` and `chair#2` make two different chairs.
        """
        self.rng = rng = np.random.default_rng(seed)
        self.width, self.depth = box_mm or (int(rng.integers(270, 325)), int(rng.integers(210, 245)))
        self.middle = np.array([self.width / 2, self.depth / 2, 0])
        self.scale = scale * np.sqrt(self.width * self.depth) / _USUAL_SIDE_MM
        self.pieces = self._furnish(kinds or self._choose_kinds(library), library)
        carpet_mm = (self.width * rng.uniform(0.26, 0.37), self.depth * rng.uniform(0.24, 0.33))
        self.carpet = prints.invent_carpet(rng, carpet_mm, carpet == "symmetric") if carpet else None
        self.carpet_home = Put(self.width / 2, self.depth / 2)
        self.spots = self._choose_spots()
        self.pieces = {name: self.pieces[name] for name in self.spots}
        self._floor = self._print_floor()
        self.table_level_mm = -rng.uniform(25, 60) if rng.random() < 0.8 else -rng.uniform(1, 5)
        self._finish = invent_finish(rng)
        self.lens = invent_lens(rng, self.middle, size)
        self.light = invent_light(rng, self.middle)
        self.sensor = invent_sensor(rng)

    def ground_on(self, grid: Grid) -> Ground:
        table = colours.linear(prints.invent_table(self.rng, grid.size))
        bare = Ground(grid, table, (self.width, self.depth), self.table_level_mm, self._finish)
        return prints.lay_out(bare, self._floor)

    def rendering(
        self, ground: Ground, things: Sequence[Thing], carpet: Put | None, light: Light, eye: Array
    ) -> Rendering:
        if self.carpet and carpet:
            ground = self.carpet.laid_on(ground, carpet)
        return render(ground, things, light, eye)

    def picture(
        self,
        puts: Mapping[str, Put],
        carpet: Put | Literal["home"] | None = "home",
        *,
        extras: Sequence[Thing] = (),
        light: Light | None = None,
        lens: Lens | None = None,
        sensor: Sensor | None = None,
    ) -> Picture:
        """What the room's camera sends. Whatever is not given is as it is when the room is taught."""
        laid = self.carpet_home if carpet == "home" else carpet
        seen = self.light_reaching(lens or self.lens, puts, laid, extras, light or self.light)
        return (sensor or self.sensor).expose(seen, self.rng)

    def light_reaching(
        self, lens: Lens, puts: Mapping[str, Put], carpet: Put | None, extras: Sequence[Thing], light: Light
    ) -> Array:
        things = [*(self.pieces[name].thing(put) for name, put in puts.items()), *extras]
        return lens.see(self.rendering(self._ground, things, carpet, light, lens.eye))

    def corners_px(self, lens: Lens | None = None) -> Array:
        corners = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]) * 2 * self.middle
        return (lens or self.lens).pixels(corners)

    def fits(self, outline: Array, taken: Iterable[Array]) -> bool:
        """Whether an outline is within the walls and clear of the others."""
        if outline.min() < -1 or (outline > 2 * self.middle[:2] + 1).any():
            return False
        return all(cv2.intersectConvexConvex(outline, other)[0] <= 0 for other in taken)

    def carpet_outline(self, put: Put | None) -> list[Array]:
        if not (self.carpet and put):
            return []
        return [cv2.boxPoints(((put.x, put.y), self.carpet.size_mm.tolist(), put.clockwise_deg))]

    @cached_property
    def _ground(self) -> Ground:
        px_per_mm = self.lens.focal * self.lens.size[0] / self.lens.eye[2]
        width, height = (int((side + 2 * _TABLE_SEEN_MM) * px_per_mm) for side in (self.width, self.depth))
        return self.ground_on(Grid((-_TABLE_SEEN_MM, -_TABLE_SEEN_MM), px_per_mm, (width, height)))

    def _choose_kinds(self, library: Library | None) -> list[str]:
        """Three pieces that open, and five others, of which the last two may be identical."""
        rng = self.rng
        modelled = rng.choice([0.1, 0.6, 1]) if library else 0
        plain = [kind for kind in KINDS if kind not in _OPENING_KINDS]
        kinds = []
        for opening, count, invented in ((True, 3, _OPENING_KINDS), (False, 5, plain)):
            own = list(rng.permutation(invented))
            theirs = list(rng.permutation(library.names(opening))) if library else []
            kinds += [
                str((theirs if theirs and rng.random() < modelled else own).pop()) for _ in range(count)
            ]
        if rng.random() < 0.4:
            kinds[-2:] = ["chair" if modelled < 0.5 else kinds[-1]] * 2
        return kinds

    def _furnish(self, kinds: Sequence[str], library: Library | None) -> dict[str, Piece]:
        rng = self.rng
        palette = invent_palette(rng)
        is_a_set = rng.random() < 0.6
        pieces: dict[str, Piece] = {}
        for number, kind in enumerate(kinds):
            own = palette if is_a_set and rng.random() < 0.85 else invent_palette(rng)
            if kind in pieces:
                pieces[f"{kind}-{kinds[:number].count(kind) + 1}"] = pieces[kind]
            elif library and kind.partition("#")[0] not in KINDS:
                pieces[kind] = library.piece(kind, rng, own, self.scale)
            else:
                pieces[kind] = invent_piece(kind.partition("#")[0], rng, own, self.scale)
        return pieces

    def _choose_spots(self) -> dict[str, Put]:
        """A piece for which no place is found is left out of the room."""
        spots = {}
        taken = self.carpet_outline(self.carpet_home)
        for name, piece in sorted(self.pieces.items(), key=lambda item: -item[1].size_mm[:2].prod()):
            for _ in range(200):
                put = self._some_spot(piece)
                outline = piece.footprint(replace(put, opening=0.8))
                middle = outline.mean(axis=0)
                roomy = outline + 4 * (outline - middle) / np.linalg.norm(outline - middle, axis=1)[:, None]
                if self.fits(roomy, taken):
                    spots[name] = put
                    taken.append(roomy)
                    break
        return {name: spots[name] for name in self.pieces if name in spots}

    def _some_spot(self, piece: Piece) -> Put:
        """Mostly with its back to a wall. A piece with no door may also stand free, turned any way."""
        rng = self.rng
        x, y = rng.uniform(0, 2 * self.middle[:2])
        if piece.door is None and rng.random() < 0.3:
            return Put(x, y, rng.choice([0, 90, 180, 270, rng.uniform(0, 360), rng.uniform(0, 360)]))
        gap = piece.size_mm[1] / 2 + rng.uniform(4, 16)
        walls = (Put(x, gap), Put(self.width - gap, y, 90), Put(x, self.depth - gap, 180), Put(gap, y, 270))
        return walls[rng.integers(4)]

    def _print_floor(self) -> Picture:
        rng = self.rng
        colour = colours.wood(rng) if rng.random() < 0.5 else colours.any_colour(rng)
        floor = prints.invent_floor(rng, (self.width, self.depth), 0.6 * colour + rng.uniform(25, 100))
        if rng.random() < 0.88:
            prints.draw_spots(
                rng, floor, (self.pieces[name].thing(put).solid for name, put in self.spots.items())
            )
        return floor
