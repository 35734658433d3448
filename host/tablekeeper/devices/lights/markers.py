"""What a game asks of the lights. It names places; the layout knows the LEDs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

Colour = tuple[int, int, int]
Pattern = Literal["steady", "blink", "pulse"]

_PLACE = re.compile(r"ring|strip|all|button:[0-3]|(space|count|led):[0-9]+|seat:[0-9]+/[1-9][0-9]*")


@dataclass(frozen=True)
class Marker:
    """Markers that share an LED take turns of a second, in the order given.

    Places: "space:N" of the path, "seat:S/N" for seat S of N, "count:N" for the ring's first N LEDs,
    "button:0" to "button:3", "ring", "strip" (all but the ring), "all", and "led:N" for one LED by its index.
    """

    place: str
    colour: Colour
    pattern: Pattern = "steady"

    def __post_init__(self) -> None:
        # Checked here, so that a mistake is raised to whoever made it and not on the link's thread.
        if not _PLACE.fullmatch(self.place):
            raise ValueError(f"{self.place!r} is not a place")
        if len(self.colour) != 3 or not all(isinstance(n, int) and 0 <= n <= 255 for n in self.colour):
            raise ValueError(f"{self.colour!r} is not three whole numbers from 0 to 255")
        if self.pattern not in get_args(Pattern):
            raise ValueError(f"{self.pattern!r} is not a pattern")


# Markers, and for how many seconds they show.
Step = tuple[Sequence[Marker], float]
