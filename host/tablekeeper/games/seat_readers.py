"""The part by which a game is played with a reader at each seat: `game.seat_readers`.

The table then passes on a card as `Card(name, seat)`, once it has come to rest in that seat's turn. For a
game without this part, every seat's reader serves as the pad.
"""

from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Expected:
    """Who may lay a card. With no seat in either list, the readers are not listened to."""

    # Where there are several, whoever lays first decides something, such as who has won.
    due: tuple[int, ...] = ()
    # Those who could be laying theirs early, in the order of their turns.
    later: tuple[int, ...] = ()


class SeatReadersPart(Protocol):
    def expected(self, state: Any) -> Expected: ...
