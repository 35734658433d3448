"""A match of Xactika, and all that follows from the cards played."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from tablekeeper.games.xactika.deck import HAND_SIZE, count_of, value_of
from tablekeeper.games.xactika.events import Options

Phase = Literal["between", "deal", "bid", "play", "call", "finished"]


@dataclass(frozen=True)
class Trick:
    seats: int
    leader: int
    cards: tuple[str, ...] = ()
    shape: str | None = None
    # A winner whom the players entered, which overrides what the cards say.
    ruled_winner: int | None = None

    def seat_at(self, index: int) -> int:
        return (self.leader + index) % self.seats

    def follows(self, card: str) -> bool:
        return self.shape is not None and count_of(card, self.shape) == count_of(self.cards[0], self.shape)

    @cached_property
    def plays(self) -> dict[int, str]:
        return {self.seat_at(index): card for index, card in enumerate(self.cards)}

    @cached_property
    def best_seat(self) -> int | None:
        """Whose card is the highest that follows the call. Of equal values the later wins."""
        ranks = [(value_of(card), index) for index, card in enumerate(self.cards) if self.follows(card)]
        return self.seat_at(max(ranks)[1]) if ranks else None

    @property
    def winner(self) -> int | None:
        if self.ruled_winner is not None:
            return self.ruled_winner
        return self.best_seat if len(self.cards) == self.seats else None


@dataclass(frozen=True)
class Revoke:
    round: int
    trick: int
    seat: int
    played: str
    proof: str


@dataclass(frozen=True)
class Round:
    number: int
    seats: int
    needs_bids: bool
    scanned: bool = False
    dealt: tuple[str, ...] = ()
    # In the order of bidding.
    bids: tuple[int, ...] = ()
    # The tricks that have been begun, the open one included.
    tricks: tuple[Trick, ...] = ()
    ruled_counts: tuple[int, ...] | None = None
    # In this many tricks from the first, a missed read may have put cards with the wrong seats.
    doubted_tricks: int = 0

    @property
    def first_seat(self) -> int:
        return (self.number - 1) % self.seats

    @property
    def dealer(self) -> int:
        return (self.first_seat - 1) % self.seats

    @cached_property
    def phase(self) -> Phase:
        if self.scanned and len(self.dealt) < self.seats * HAND_SIZE:
            return "deal"
        if self.needs_bids and len(self.bids) < self.seats:
            return "bid"
        if self.ruled_counts is not None or self.trick_number > HAND_SIZE:
            return "between"
        return "call" if self.open_trick.cards and self.open_trick.shape is None else "play"

    @property
    def closed_tricks(self) -> tuple[Trick, ...]:
        return self.tricks[:-1] if self.tricks and self.tricks[-1].winner is None else self.tricks

    @property
    def trick_number(self) -> int:
        return len(self.closed_tricks) + 1

    @cached_property
    def open_trick(self) -> Trick:
        """The trick under way, or else the empty one that comes next."""
        if not self.tricks:
            return Trick(self.seats, self.first_seat)
        last = self.tricks[-1]
        return last if last.winner is None else Trick(self.seats, last.winner)

    def with_open_trick(self, trick: Trick) -> "Round":
        return replace(self, tricks=(*self.closed_tricks, trick))

    @property
    def turn(self) -> int | None:
        """The seat that gets the next dealt card, bids, plays or calls."""
        match self.phase:
            case "deal":
                return (self.first_seat + len(self.dealt)) % self.seats
            case "bid":
                return (self.first_seat + len(self.bids)) % self.seats
            case "play":
                return self.open_trick.seat_at(len(self.open_trick.cards))
            case "call":
                return self.open_trick.leader
        return None

    @cached_property
    def owners(self) -> dict[str, int]:
        """Each played card's seat, in the order of play."""
        return {card: seat for trick in self.tricks for seat, card in trick.plays.items()}

    def bid_index(self, seat: int) -> int:
        return (seat - self.first_seat) % self.seats

    def bid_of(self, seat: int) -> int | None:
        index = self.bid_index(seat)
        return self.bids[index] if index < len(self.bids) else None

    @property
    def forbidden_bid(self) -> int | None:
        """The bid with which the dealer, if next to bid, would bring the total to 8."""
        missing = HAND_SIZE - sum(self.bids)
        return missing if len(self.bids) == self.seats - 1 and missing >= 0 else None

    def hand(self, seat: int) -> tuple[str, ...]:
        """A secret: the cards scanned for this seat and not seen since."""
        return tuple(
            card for card in self.dealt[self.bid_index(seat) :: self.seats] if card not in self.owners
        )

    @cached_property
    def tricks_won(self) -> tuple[int, ...]:
        winners = [trick.winner for trick in self.tricks]
        return self.ruled_counts or tuple(winners.count(seat) for seat in range(self.seats))

    @cached_property
    def revokes(self) -> tuple[Revoke, ...]:
        found = []
        for number, trick in list(enumerate(self.tricks, 1))[self.doubted_tricks :]:
            for seat, played in sorted(trick.plays.items()):
                later = (after.plays[seat] for after in self.tricks[number:] if seat in after.plays)
                proof = None if trick.follows(played) else next(filter(trick.follows, later), None)
                if proof:
                    found.append(Revoke(self.number, number, seat, played, proof))
        return tuple(found)


@dataclass(frozen=True)
class State:
    seats: int
    options: Options
    adjustments: tuple[int, ...]
    # The option, as `finish` and `add_round` have changed it.
    rounds_to_play: int
    rounds: tuple[Round, ...] = ()
    # Proven in a round that `finish` cut short. They stay on record, and cost nothing.
    unscored_revokes: tuple[Revoke, ...] = ()

    @property
    def phase(self) -> Phase:
        phase = self.rounds[-1].phase if self.rounds else "between"
        return "finished" if phase == "between" and len(self.rounds) == self.rounds_to_play else phase

    @property
    def in_round(self) -> bool:
        return self.phase not in ("between", "finished")

    @property
    def round(self) -> Round:
        """The latest round, or before the first one that round as it will begin."""
        return self.rounds[-1] if self.rounds else self.new_round(1, scan=False)

    def new_round(self, number: int, *, scan: bool) -> Round:
        return Round(number, self.seats, needs_bids=self.options.variant == "bid", scanned=scan)

    def with_round(self, changed: Round) -> "State":
        return replace(self, rounds=(*self.rounds[: changed.number - 1], changed))
