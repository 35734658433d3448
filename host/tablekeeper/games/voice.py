"""The part by which a game speaks: `game.voice`. Like the cues, it is made from public views alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from tablekeeper.core.words import Text
from tablekeeper.games.values import Event

Sound = Literal["read", "refused", "won", "finished", "bell", "coins"]


@dataclass(frozen=True)
class Line:
    """One sentence to be said. A name in it is a fact of its own, so that its reading can stand in."""

    text: Text
    # Whether it is left out when the voice is set to short.
    is_detail: bool = False
    # What a screen with no voice plays in its place.
    sound: Sound | None = None


class VoicePart(Protocol):
    def lines(self, before: Any, event: Event, after: Any, players: Sequence[str]) -> Sequence[Line] | None:
        """Given the public views. `None` for an event that mends a mistake, which is only described.

        The table itself announces the winner.
        """
