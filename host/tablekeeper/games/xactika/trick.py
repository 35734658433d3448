"""One trick, and who has won it.

With a reader at each seat the call is seldom entered. Each of the four calls then gives a winner, and the
trick is won once they agree, or once one of those winners has led the next.
"""

from dataclasses import dataclass
from functools import cached_property

from tablekeeper.games.xactika.deck import SHAPES, count_of, value_of


@dataclass(frozen=True)
class Trick:
    seats: int
    leader: int
    cards: tuple[str, ...] = ()
    shape: str | None = None
    # A winner whom the players entered, which overrides what the cards say.
    ruled_winner: int | None = None
    # Whether a card came by `lay`, so that the trick can do without its call.
    is_laid: bool = False
    # The one of several possible winners who led next, or whom the players named.
    shown_winner: int | None = None
    # Whether the leader is a fact, and does not just follow from who won the trick before.
    is_leader_known: bool = False

    def seat_at(self, index: int) -> int:
        return (self.leader + index) % self.seats

    def matches(self, card: str, shape: str) -> bool:
        return count_of(card, shape) == count_of(self.cards[0], shape)

    def follows(self, card: str) -> bool:
        return self.shape is not None and self.matches(card, self.shape)

    @property
    def is_complete(self) -> bool:
        return len(self.cards) == self.seats

    @property
    def lacks_call(self) -> bool:
        return bool(self.cards) and self.shape is None

    @cached_property
    def plays(self) -> dict[int, str]:
        return {self.seat_at(index): card for index, card in enumerate(self.cards)}

    def best_under(self, shape: str) -> int:
        """Whose card is the highest that follows this call. Of equal values the later wins."""
        ranks = [
            (value_of(card), index) for index, card in enumerate(self.cards) if self.matches(card, shape)
        ]
        return self.seat_at(max(ranks)[1])

    @cached_property
    def best_seat(self) -> int | None:
        return self.best_under(self.shape) if self.shape else None

    @cached_property
    def possible_winners(self) -> tuple[int, ...]:
        """By the cards so far, in the order of play."""
        if not self.cards:
            return ()
        best = {self.best_under(shape) for shape in ((self.shape,) if self.shape else SHAPES)}
        return tuple(seat for seat in self.plays if seat in best)

    @cached_property
    def winner(self) -> int | None:
        if self.ruled_winner is not None:
            return self.ruled_winner
        if not self.is_complete or (self.lacks_call and not self.is_laid):
            return None
        return self.possible_winners[0] if len(self.possible_winners) == 1 else self.shown_winner

    @cached_property
    def possible_calls(self) -> tuple[str, ...]:
        if self.shape or not self.is_laid:
            return (self.shape,) if self.shape else ()
        fitting = tuple(
            shape for shape in SHAPES if self.is_complete and self.best_under(shape) == self.winner
        )
        return fitting or SHAPES
