"""The part by which a game names spaces that an owner can point the lights at: `game.landmarks`."""

from collections.abc import Mapping
from typing import Any, Protocol

from tablekeeper.core.words import Text


class LandmarksPart(Protocol):
    def spaces(self, edition: Any) -> Mapping[int, Text]:
        """By space, in the order of the path. The spaces between them are spread evenly."""
