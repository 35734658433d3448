"""Renders the training set: floor views of invented rooms, with what each pixel and each piece is.

python -m calibration.referee.dataset SOLIDS OUT FIRST_SEED LAST_SEED
"""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.referee import arrangements, conditions
from calibration.referee.library import Library
from calibration.referee.rooms import Room
from tablekeeper.bench.render import colours
from tablekeeper.bench.render.pieces import FALLS
from tablekeeper.bench.render.put import Put
from tablekeeper.bench.render.raster import Grid, project
from tablekeeper.bench.render.scene import Ground, Rendering, Thing
from tablekeeper.bench.render.solids import Paint, about, block
from tablekeeper.bench.render.webcam import Lens
from tablekeeper.vision.arrays import Array, Picture
from tablekeeper.vision.floor import MARGIN_PX, Floor

SCENES = 22
BARE, CARPETED = 0, 1
"""The first two scenes of a room have no furniture, and are in the light that it is taught in."""
INTRUDER = 255
STRANGER = 254
"""In `things`, furniture that stands beside the box."""

# A row for each piece of each scene. `fall` counts from 1, and an absent piece has no `x_px`.
PUT = np.dtype(
    [(name, "f4") for name in ("x_px", "y_px", "clockwise_deg", "apparent_turn_deg", "opening")]
    + [("fall", "u1"), ("raised", "?")]
)
_STATES = {"placed": 0.3, "turned": 0.19, "shifted": 0.07, "toppled": 0.25, "loose": 0.1, "absent": 0.09}


def invent_room(seed: int, library: Library | None) -> Room:
    """Wider in its variety than the rooms that are scored: other proportions, sizes and kinds of piece."""
    rng = np.random.default_rng([seed, 1])
    proportion = rng.uniform(1.1, 1.5) if rng.random() < 0.8 else np.exp(rng.uniform(-0.75, 0.75))
    mean_side_mm = rng.uniform(240, 280)
    figures = [f"ornament#{number}" for number in range(8)] if rng.random() < 0.07 else None
    return Room(
        seed,
        figures,
        library=library,
        carpet=None if rng.random() < (0.7 if figures else 0.07) else "marked",
        box_mm=(int(mean_side_mm * proportion**0.5), int(mean_side_mm / proportion**0.5)),
        scale=rng.uniform(0.8, 1.15),
    )


class _Shoot:
    """The scenes of one room."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.rng = room.rng
        floor = Floor(room.width, room.depth)
        self.grid = Grid((-MARGIN_PX / floor.px_per_mm,) * 2, floor.px_per_mm, floor.size)
        # The table shifts against the box whenever the box is bumped.
        self._grounds = [room.ground_on(self.grid)]
        self._grounds += [self._with_table_shifted() for _ in range(3)]
        self._sharpness = 1 if self.rng.random() < 0.75 else self.rng.uniform(0.5, 1)

    def scene(self, number: int) -> dict[str, Array]:
        room = self.room
        is_taught = number <= CARPETED
        lens = room.lens if is_taught else self._some_lens()
        carpet = (None, room.carpet_home)[number] if is_taught else arrangements.some_carpet(room)[1]
        puts = {} if is_taught else self._some_puts(carpet)
        things = [room.pieces[name].thing(put) for name, put in puts.items()]
        codes = [list(room.pieces).index(name) + 1 for name in puts]
        for extras, code in () if is_taught else ((self._spares(), STRANGER), (self._intruders(), INTRUDER)):
            things += extras
            codes += [code] * len(extras)
        kind = "same" if is_taught else str(self.rng.choice(conditions.LIGHTS))
        light = (
            room.light
            if is_taught or self.rng.random() < 0.3
            else conditions.invent_light(self.rng, room.middle)
        )
        ground = self._grounds[0 if is_taught else self.rng.integers(len(self._grounds))]
        rendering = room.rendering(
            ground, things, carpet, conditions.changed_light(kind, self.rng, light, lens), lens.eye
        )
        laid = carpet if room.carpet else None
        return {
            "views": self._exposed(rendering, kind),
            "things": np.array([0, *codes], np.uint8)[rendering.things[::2, ::2]],
            "heights": (rendering.heights_mm[::2, ::2] * self.grid.px_per_mm).clip(0, 255).astype(np.uint8),
            "eyes": np.array([*self._pixels(*lens.eye[:2]), lens.eye[2] * self.grid.px_per_mm], np.float32),
            "carpets": np.array(
                [*self._pixels(laid.x, laid.y), laid.clockwise_deg] if laid else [np.nan] * 3
            ),
            "puts": np.array([self._row(name, puts.get(name), lens) for name in room.pieces], PUT),
        }

    def carpet_mask(self) -> Array:
        carpet = self.room.carpet
        if carpet is None:
            return np.zeros(self.grid.size[::-1], np.uint8)
        opacity = cv2.warpAffine(
            carpet.opacity, carpet.motion(self.room.carpet_home, self.grid), self.grid.size
        )
        return (opacity > 0.5).view(np.uint8)

    def _pixels(self, x_mm: float, y_mm: float) -> Array:
        return self.grid.pixels(np.array([[x_mm], [y_mm]]))[:, 0]

    def _row(self, name: str, put: Put | None, lens: Lens) -> tuple[float | None, ...]:
        if put is None:
            return (np.nan, np.nan, 0, np.nan, 0, 0, False)
        spot = self.room.spots[name]
        is_raised = put.z > 5
        apparent = None
        if put.fall is None and not is_raised and np.hypot(put.x - spot.x, put.y - spot.y) < 45:
            apparent = arrangements.apparent_turn_deg(self.room.pieces[name], put, spot, lens.eye)
        foot = self._pixels(*project(np.array([[put.x], [put.y], [put.z]]), lens.eye)[:, 0])
        fall = [None, *FALLS].index(put.fall)
        return (
            *foot,
            put.clockwise_deg,
            np.nan if apparent is None else apparent,
            put.opening,
            fall,
            is_raised,
        )

    def _with_table_shifted(self) -> Ground:
        ground = self._grounds[0]
        table = ground.colours.copy()
        table[ground.box] = table[: MARGIN_PX // 2].mean(axis=(0, 1))
        shifted = np.roll(table, self.rng.integers(-14, 15, 2), axis=(0, 1))
        shifted[ground.box] = ground.colours[ground.box]
        return replace(ground, colours=shifted)

    def _some_lens(self) -> Lens:
        lens = conditions.bumped(self.room.lens, tuple(self.rng.uniform(-12, 12, 2)), self.rng.uniform(-5, 5))
        return conditions.remounted(lens, self.rng) if self.rng.random() < 0.4 else lens

    def _some_puts(self, carpet: Put | None) -> dict[str, Put]:
        room, rng = self.room, self.rng
        names = [str(name) for name in rng.permutation(list(room.pieces))]
        stacked = names[: rng.integers(2, 4)] if rng.random() < 0.12 else []
        states = {
            name: str(rng.choice(list(_STATES), p=list(_STATES.values()))) for name in names[len(stacked) :]
        }
        states |= {name: "open" for name in states if room.pieces[name].door and rng.random() < 0.22}
        states |= {names[-1]: "on_carpet"} if rng.random() < 0.55 else {}
        if rng.random() < 0.08:
            states = dict(list(states.items())[-1:])
        puts = arrangements.arrange(room, states, carpet)
        x, y = rng.uniform(0, 2 * room.middle[:2])
        in_the_air = Put(x, y, z=rng.uniform(30, 70))
        in_the_doorway = Put(rng.choice([0, room.width]), rng.uniform(0, room.depth), z=rng.uniform(6, 30))
        base = (in_the_air, in_the_doorway, room.carpet_home)[rng.integers(3)]
        return puts | arrangements.stack(room, stacked, base)

    def _spares(self) -> list[Thing]:
        names = [str(name) for name in self.rng.permutation(list(self.room.pieces))]
        return arrangements.spares(self.room, names[: self.rng.choice([0, 0, 1, 3])])

    def _intruders(self) -> list[Thing]:
        room, rng = self.room, self.rng
        kind = rng.choice(["none", "stick", "hand", "both", "slab"], p=[0.74, 0.12, 0.07, 0.055, 0.015])
        tip = room.middle[:2] * rng.uniform(0.1, 1.9, 2)
        heading_deg = rng.uniform(0, 360)
        if kind == "slab":
            paint = Paint(colours.linear(colours.any_colour(rng)), 0.1)
            slab = block((0, rng.uniform(170, 300)), (0, rng.uniform(80, 200)), (0, 6), paint, 3, 1.1)
            return [Thing(slab.moved(about(2, heading_deg), (*tip, 80)))]
        things = arrangements.reaching_in(
            room, tip, heading_deg, kind in ("hand", "both"), kind in ("stick", "both")
        )
        x_mm, y_mm = rng.uniform(-9, 9, 2) * (rng.random() < 0.35)
        return [replace(thing, blur_mm=(x_mm, y_mm)) for thing in things]

    def _exposed(self, rendering: Rendering, kind: str) -> Picture:
        """As the floor view comes out after a camera, which mostly has finer pixels than the view."""
        rng = self.rng
        sensor = self.room.sensor if rng.random() < 0.6 else conditions.invent_sensor(rng)
        sensor = conditions.in_dim_light(sensor, rng) if kind == "dim-warm" else sensor
        sensor = replace(
            sensor,
            mean=sensor.mean * np.exp(rng.normal(0, 0.25)),
            blur_px=rng.uniform(0.4, 0.85) if rng.random() < 0.93 else rng.uniform(0.9, 1.6),
            noise=sensor.noise * rng.uniform(0.3, 0.9),
            smooths=sensor.smooths and bool(rng.random() < 0.3),
            sharpening=sensor.sharpening * rng.uniform(0.2, 0.8),
            jpeg_quality=int(rng.integers(70, 96)),
        )
        light = cv2.resize(rendering.radiance, None, fx=self._sharpness, fy=self._sharpness)
        return cv2.resize(sensor.expose(light, rng), self.grid.size)


def write_room(room: Room, folder: Path, scenes: int = SCENES) -> None:
    shoot = _Shoot(room)
    rows = [shoot.scene(number) for number in range(scenes)]
    folder.mkdir(parents=True, exist_ok=True)
    for key in ("views", "things", "heights"):
        np.save(folder / f"{key}.npy", np.stack([row[key] for row in rows]))
    pieces = list(room.pieces.values())
    np.savez(
        folder / "labels.npz",
        allow_pickle=False,
        box_mm=[room.width, room.depth],
        carpet_mask=shoot.carpet_mask(),
        models=[next(n for n, other in enumerate(pieces) if other is piece) for piece in pieces],
        spots=[
            [*shoot.grid.pixels(np.array([[s.x], [s.y]]))[:, 0], s.clockwise_deg] for s in room.spots.values()
        ],
        **{key: np.stack([row[key] for row in rows]) for key in ("eyes", "carpets", "puts")},
    )


def main() -> None:
    solids, out, first, last = sys.argv[1:]
    cv2.setNumThreads(1)
    library = Library(Path(solids), "training")
    for seed in range(int(first), int(last) + 1):
        write_room(invent_room(seed, library), Path(out, str(seed)))


if __name__ == "__main__":
    main()
