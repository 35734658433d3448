"""Each seat's colour and mark. They are the same on every page, in the charts and on the LED ring."""

import math
from dataclasses import dataclass
from typing import Literal

from tablekeeper.games.values import Colour, Light

Outline = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class SeatStyle:
    # A middle tone, which shows on white and on a dark ground.
    colour: str
    # The same hue, as saturated as an LED needs it.
    led: Colour
    # A polygon within 10 of the origin; y grows downwards. It tells seats apart where colours cannot.
    mark: Outline


def _polar(*radii: float, repeats: int) -> Outline:
    count = len(radii) * repeats
    turns = ((radius, math.tau * index / count) for index, radius in enumerate(radii * repeats))
    return tuple((round(radius * math.sin(at), 1), round(-radius * math.cos(at), 1)) for radius, at in turns)


# No ball, cube, cone or star: the games use those for suits and movers.
_DIAMOND = ((0, -10), (8, 0), (0, 10), (-8, 0))
_HEART = (
    (0, -4.5), (2, -7.5), (5, -8.5), (8, -7.3), (9.5, -4), (8.5, 0), (0, 9.5),
    (-8.5, 0), (-9.5, -4), (-8, -7.3), (-5, -8.5), (-2, -7.5),
)  # fmt: skip
_PLUS = (
    (-3.2, -9), (3.2, -9), (3.2, -3.2), (9, -3.2), (9, 3.2), (3.2, 3.2),
    (3.2, 9), (-3.2, 9), (-3.2, 3.2), (-9, 3.2), (-9, -3.2), (-3.2, -3.2),
)  # fmt: skip
_MOON = (
    (2, -9.5), (-3, -8.8), (-7, -5.7), (-8.8, -1), (-8, 4), (-4.7, 8), (0, 9.5), (5, 8.3), (9, 4.3),
    (5, 5), (1.3, 3.5), (-1, 0), (-1.3, -3.7), (0, -7),
)  # fmt: skip
_BOLT = ((4, -10), (2, -2.5), (8, -2.5), (-4, 10), (-2, 2.5), (-8, 2.5))
_HOURGLASS = ((-8, -9), (8, -9), (2, 0), (8, 9), (-8, 9), (-2, 0))
_HOUSE = ((0, -9.5), (9.5, 0), (6.5, 0), (6.5, 9), (-6.5, 9), (-6.5, 0), (-9.5, 0))
_FLAG = ((-8, -9.5), (9, -9.5), (4, -3.5), (9, 2.5), (-4.5, 2.5), (-4.5, 10), (-8, 10))

_STYLES = (
    SeatStyle("#1f97d4", (0, 170, 255), _DIAMOND),
    SeatStyle("#e4589b", (255, 40, 140), _HEART),
    SeatStyle("#e07415", (255, 80, 0), _PLUS),
    SeatStyle("#9a72e8", (120, 40, 255), _MOON),
    SeatStyle("#6fa312", (150, 255, 0), _BOLT),
    SeatStyle("#12a391", (0, 255, 150), _polar(9.5, repeats=6)),
    SeatStyle("#b38d00", (255, 220, 0), _polar(10, 6.5, repeats=8)),
    SeatStyle("#8a9199", (255, 255, 255), _HOURGLASS),
    SeatStyle("#ee5a52", (255, 60, 50), _HOUSE),
    SeatStyle("#6482f5", (60, 80, 255), _FLAG),
)


def seat_style(seat: int) -> SeatStyle:
    return _STYLES[seat % len(_STYLES)]


def seat_light(seat: int, seats: int, pattern: Literal["steady", "blink"] = "steady") -> Light:
    """The seat's part of the ring, in its own colour."""
    return Light(f"seat:{seat}/{seats}", seat_style(seat).led, pattern)
