"""Where each space lies in the page's drawing. Flights zigzag between landings; y grows downwards."""

from dataclasses import dataclass
from itertools import pairwise

from tablekeeper.games.packen_wirs.edition import Edition

WIDTH = 600
ROOF = 52
GROUND = 26
STOREY = 74
_LEFT_LANDING = 108
_RIGHT_LANDING = 372
_LANDING_WIDTH = 64


@dataclass(frozen=True)
class Tread:
    space: int
    # The middle of its upper edge.
    x: float
    y: float
    width: float
    floor: int | None


@dataclass(frozen=True)
class Building:
    width: int
    height: int
    storey: int
    # One for each space of the path, from the entrance up.
    treads: tuple[Tread, ...]
    # The floors, and the entrance where that is none.
    levels: tuple[Tread, ...]


def draw_building(edition: Edition) -> Building:
    spaces = sorted({0, *(floor.space for floor in edition.floors)})
    height = ROOF + len(spaces) * STOREY + GROUND
    levels = [
        Tread(
            space,
            x=_RIGHT_LANDING if index % 2 else _LEFT_LANDING,
            y=height - GROUND - index * STOREY,
            width=_LANDING_WIDTH,
            floor=edition.floor_at(space),
        )
        for index, space in enumerate(spaces)
    ]
    treads = [levels[0]]
    for below, above in pairwise(levels):
        treads += [*_flight(below, above), above]
    return Building(WIDTH, height, STOREY, tuple(treads), tuple(levels))


def _flight(below: Tread, above: Tread) -> list[Tread]:
    rises = above.space - below.space
    direction = 1 if above.x > below.x else -1
    width = (abs(above.x - below.x) - _LANDING_WIDTH) / max(rises - 1, 1)
    return [
        Tread(
            below.space + step,
            x=round(below.x + direction * (_LANDING_WIDTH / 2 + (step - 0.5) * width), 1),
            y=round(below.y - step * STOREY / rises, 1),
            width=round(width, 1),
            floor=None,
        )
        for step in range(1, rises)
    ]
