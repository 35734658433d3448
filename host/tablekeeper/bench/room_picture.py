"""Draws the bench's room, as a camera straight above it would see it."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from tablekeeper.bench.render import colours, prints
from tablekeeper.bench.render.furniture import Palette, invent_piece
from tablekeeper.bench.render.hands import invent_hand
from tablekeeper.bench.render.lighting import Finish, Lamp, Light
from tablekeeper.bench.render.pieces import Piece
from tablekeeper.bench.render.raster import Grid
from tablekeeper.bench.render.scene import Ground, Thing, render
from tablekeeper.bench.render.solids import Paint, about
from tablekeeper.bench.render.webcam import Sensor
from tablekeeper.bench.room import DEPTH_MM, MIDDLE, PICTURE_PX, PX_PER_MM, WIDTH_MM, Scene
from tablekeeper.vision.arrays import Picture

_EYE = np.array([MIDDLE.x, MIDDLE.y, 480.0])
_LIGHT = Light((Lamp(_EYE + np.array([-260, -210, 520]), np.ones(3)),))
_GRID = Grid(
    (MIDDLE.x - PICTURE_PX[0] / 2 / PX_PER_MM, MIDDLE.y - PICTURE_PX[1] / 2 / PX_PER_MM),
    PX_PER_MM,
    PICTURE_PX,
)
_SENSOR = Sensor(mean=0.2, vignette=0, noise=0)
_TABLE_COLOUR = np.array([84, 100, 62])
_FLOOR_COLOUR = np.array([168, 203, 222])
_WOODS = ((70, 120, 175), (40, 62, 110), (125, 170, 205), (58, 92, 140))
_CLOTHS = ((60, 55, 170), (160, 110, 60), (80, 140, 80), (50, 160, 210), (140, 70, 120))


def corners_px() -> list[tuple[float, float]]:
    corners = np.array([[0, WIDTH_MM, WIDTH_MM, 0], [0, 0, DEPTH_MM, DEPTH_MM]])
    return [(float(x), float(y)) for x, y in _GRID.pixels(corners).T]


def draw_room(scene: Scene) -> Picture:
    ground = _ground(scene.names)
    if scene.carpet:
        ground = _carpet().laid_on(ground, scene.carpet)
    things = [_piece_of(scene, name).thing(put) for name, put in scene.puts.items()]
    if scene.hand:
        hand = invent_hand(np.random.default_rng(0))
        things.append(Thing(hand.moved(about(2, 35), (MIDDLE.x, MIDDLE.y, 55))))
    return _SENSOR.expose(render(ground, things, _LIGHT, _EYE).radiance, np.random.default_rng(0))


def _piece_of(scene: Scene, name: str) -> Piece:
    return _piece(scene.kind(name), scene.names.index(name))


@lru_cache(maxsize=12)
def _piece(kind: str, number: int) -> Piece:
    wood, cloth = (np.array(each[number % len(each)]) for each in (_WOODS, _CLOTHS))
    frame = Paint(colours.linear(wood), 0.08)
    panel = Paint(colours.linear(1.15 * wood), 0.08)
    palette = Palette(frame, panel, Paint(colours.linear(cloth), 0.03), Paint(np.array([0.06, 0.38, 0.58])))
    piece = invent_piece(kind, np.random.default_rng(number), palette, scale=0.92, variety=0)
    return replace(piece, finish=Finish())


@cache
def _carpet() -> prints.Carpet:
    return prints.invent_carpet(np.random.default_rng(3), (124, 88))


@lru_cache(maxsize=1)
def _ground(names: tuple[str, ...]) -> Ground:
    rng = np.random.default_rng(2)
    scene = Scene(names)
    floor = prints.invent_floor(rng, (WIDTH_MM, DEPTH_MM), _FLOOR_COLOUR)
    prints.draw_spots(rng, floor, (_piece_of(scene, name).thing(scene.spot(name)).solid for name in names))
    table = colours.linear(colours.mottled(rng, _TABLE_COLOUR, PICTURE_PX, 0.02))
    return prints.lay_out(Ground(_GRID, table, (WIDTH_MM, DEPTH_MM), -40, Finish()), floor)
