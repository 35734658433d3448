"""The part by which a game has the table's screen draw for it: `game.chance`."""

from random import Random
from typing import Any, Protocol

from tablekeeper.games.values import Event


class ChancePart(Protocol):
    def draw(self, state: Any, times: int, chance: Random) -> Event:
        """The event that records the result, so that a replay needs no randomness. Raises `Refusal`."""
