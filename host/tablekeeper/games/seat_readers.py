"""The part by which a game is played with a reader at each seat: `game.seat_readers`.

The table then passes on a card as `Card(name, seat)`, once it has come to rest in that seat's turn. For a
game without this part, every seat's reader serves as the pad.
"""

from dataclasses import dataclass
from typing import Any, Protocol

from tablekeeper.games.values import Event


@dataclass(frozen=True)
class Expected:
    """Who has yet to lay a card in this trick. With nobody in either list, no reader is listened to."""

    # Where there are several, whoever lays first decides something, such as who has won.
    due: tuple[int, ...] = ()
    # Those who could be laying theirs early.
    later: tuple[int, ...] = ()
    # Nobody has a choice of card, so people may not wait for the lead.
    is_forced: bool = False

    @property
    def seats(self) -> tuple[int, ...]:
        return (*self.due, *self.later)


class SeatReadersPart(Protocol):
    def expected(self, state: Any) -> Expected: ...

    def exchange(self, card: str, by: str) -> Event:
        """The correction for a card that its player took back, to lay another."""
