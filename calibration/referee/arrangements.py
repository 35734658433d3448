"""Random arrangements of a room, and the truth about them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from calibration.referee.rooms import Room
from tablekeeper.bench.render.hands import invent_hand, invent_stick
from tablekeeper.bench.render.lighting import Finish
from tablekeeper.bench.render.pieces import Piece
from tablekeeper.bench.render.put import Fall, Put
from tablekeeper.bench.render.raster import Grid, sprite_of
from tablekeeper.bench.render.scene import Thing
from tablekeeper.bench.render.solids import about
from tablekeeper.vision.arrays import Array

# By how much of its area a turned piece differs from an unturned one. Between the two, nobody could say.
_SAME_MM2 = 1.5
_DIFFERENT_MM2 = 6
_VISIBLE_CONTRAST = 0.09


def nudged(rng: Generator, put: Put, least_mm: float, most_mm: float, turn_deg: float) -> Put:
    reach_mm = rng.uniform(least_mm, most_mm)
    way = rng.uniform(0, 2 * np.pi)
    x = put.x + reach_mm * np.cos(way)
    y = put.y + reach_mm * np.sin(way)
    return replace(put, x=x, y=y, clockwise_deg=put.clockwise_deg + turn_deg)


def falls_of(piece: Piece) -> list[Fall]:
    """The ways in which it can come to rest, the likeliest first."""
    width, depth, height = piece.size_mm
    if height < 0.85 * min(width, depth) + 3 and piece.door is None:
        return ["head", "back", "front"]
    return ["back", "front"] if width > 1.7 * height else ["back", "front", "other side", "side"]


def some_put(room: Room, name: str, state: str, carpet: Put | None) -> Put:
    """`state` is a verdict's, or `turned` or `shifted` for the two ways of being misplaced, or `loose`."""
    rng = room.rng
    spot = room.spots[name]
    middle = replace(carpet or room.carpet_home, z=0.7)
    if state == "on_carpet":
        return nudged(rng, middle, 0, 17, rng.uniform(0, 360))
    if state == "loose":
        x, y = rng.uniform(0, 2 * room.middle[:2])
        return Put(x, y, rng.uniform(0, 360))
    if state == "toppled":
        near_spot = nudged(rng, spot, 0, rng.choice([8, 40]), rng.uniform(-50, 50) * (rng.random() < 0.8))
        put = near_spot if rng.random() < 0.6 else nudged(rng, middle, 0, 25, rng.uniform(0, 360))
        falls = falls_of(room.pieces[name])
        propped_deg = rng.uniform(0, 25) * (rng.random() < 0.15)
        return replace(put, fall=falls[rng.integers(len(falls))], propped_deg=propped_deg)
    if state == "turned":
        turn_deg = rng.uniform(172, 180) if rng.random() < 0.5 else rng.uniform(35, 98)
        return nudged(rng, spot, 0, 4, turn_deg * rng.choice([-1, 1]))
    reach_mm = (14, 40) if state == "shifted" else (0, 4)
    opening = rng.uniform(0.5, 1) * (state == "open")
    return replace(nudged(rng, spot, *reach_mm, rng.uniform(-8, 8)), opening=opening)


def arrange(room: Room, states: Mapping[str, str], carpet: Put | None) -> dict[str, Put]:
    """The pieces in these states, but for those that find no place."""
    puts = {}
    taken: list[Array] = []
    for name in sorted(states, key=lambda name: states[name] not in ("open", "placed", "turned")):
        state = states[name]
        off_carpet = room.carpet_outline(carpet) if state in ("shifted", "turned", "placed", "open") else []
        for _ in range(25 * (state != "absent")):
            put = some_put(room, name, state, carpet)
            outline = room.pieces[name].footprint(put)
            if room.fits(outline, taken + off_carpet):
                puts[name] = put
                taken.append(outline)
                break
    return puts


def some_carpet(room: Room) -> tuple[str, Put | None]:
    rng = room.rng
    state = str(rng.choice(["ok", "turned", "shifted", "missing"], p=[0.55, 0.29, 0.1, 0.06]))
    if state == "missing" or room.carpet is None:
        return state, None
    turn_deg = rng.uniform(-5, 5) + (rng.choice([32, 90, 180, 180, 270, 325]) if state == "turned" else 0)
    return state, nudged(rng, room.carpet_home, *((16, 30) if state == "shifted" else (0, 4)), turn_deg)


def spares(room: Room, names: Sequence[str]) -> list[Thing]:
    """These pieces, standing on the table along one side of the box."""
    rng = room.rng
    axis = rng.integers(2)
    side = rng.choice([-1, 1])
    things = []
    for number, name in enumerate(names):
        piece = room.pieces[name]
        place = room.middle[:2].copy()
        place[axis] += side * (room.middle[axis] + np.hypot(*piece.size_mm[:2]) / 2 + rng.uniform(4, 35))
        place[1 - axis] += 85 * (number - 1)
        things.append(piece.thing(Put(place[0], place[1], rng.uniform(0, 360), z=room.table_level_mm)))
    return things


def stack(room: Room, names: Sequence[str], base: Put) -> dict[str, Put]:
    """Each piece on the last, some upside down or on their side."""
    rng = room.rng
    puts = {}
    for name in names:
        ways: list[Fall | None] = [None, None, "head", "back", "side"]
        puts[name] = replace(nudged(rng, base, 0, 5, rng.choice([0, 90, 30])), fall=ways[rng.integers(5)])
        base = replace(base, z=room.pieces[name].top_mm(puts[name]) - 1)
    return puts


def reaching_in(room: Room, tip: Array, heading_deg: float, hand: bool, stick: bool) -> list[Thing]:
    """A hand, a stick, or a hand that holds one, which ends above `tip`."""
    rng = room.rng
    turn = about(2, heading_deg)
    height_mm = rng.uniform(25, 75)
    things = []
    if stick:
        solid = invent_stick(rng, rng.uniform(130, 240) if hand else 400).moved(turn, (*tip, height_mm))
        things.append(Thing(solid))
        grip = solid.points[:, (turn[:, 0] @ solid.points).argmax()]
        *tip, height_mm = grip - 70 * turn[:, 0] - [0, 0, 25]
    if hand:
        tilt = about(2, heading_deg + rng.uniform(-35, 35) * stick) @ about(0, rng.uniform(-50, 50))
        things.append(Thing(invent_hand(rng).moved(tilt, (*tip, max(height_mm, 30))), Finish(0.45, 0.03)))
    return things


def apparent_turn_deg(piece: Piece, put: Put, spot: Put, eye: Array) -> float | None:
    """How far an upright piece is seen to be turned from its spot's way. None if that is ambiguous.

    A piece that looks the same when turned by a half, a quarter or any angle is turned only by the rest.
    """
    turn_deg = (put.clockwise_deg - spot.clockwise_deg + 180) % 360 - 180
    if abs(turn_deg) < 20:
        return turn_deg
    rest_deg = (turn_deg + 45) % 90 - 45
    unturned_deg = rest_deg if abs(rest_deg) < 20 else 0
    unturned = replace(put, clockwise_deg=spot.clockwise_deg + unturned_deg)
    grid = Grid((put.x - 80, put.y - 80), 1.5, (240, 240))
    first, second = (_plain_look(piece.thing(each), eye, grid) for each in (put, unturned))
    near = np.ones((3, 3), np.uint8)
    excess = np.maximum(first - cv2.dilate(second, near), second - cv2.dilate(first, near))
    lack = np.maximum(cv2.erode(second, near) - first, cv2.erode(first, near) - second)
    differing_mm2 = np.sum(np.maximum(excess, lack).max(axis=2) > _VISIBLE_CONTRAST) / grid.px_per_mm**2
    if differing_mm2 <= _SAME_MM2:
        return unturned_deg
    return turn_deg if differing_mm2 >= _DIFFERENT_MM2 else None


def _plain_look(thing: Thing, eye: Array, grid: Grid) -> Array:
    """Its colours under an even sky, and its outline."""
    sprite = sprite_of(thing.solid, eye)
    seen = sprite.seen
    shown = (seen.colours * (0.2 + 0.8 * seen.openness) * (0.5 + 0.5 * np.abs(seen.normals[2]))) ** (1 / 2.2)
    layer = sprite.layer(np.vstack([shown, np.full_like(seen.openness, 0.4)]))
    return cv2.GaussianBlur(sprite.grid.resample(layer, grid, cv2.BORDER_CONSTANT), (0, 0), 0.7)
