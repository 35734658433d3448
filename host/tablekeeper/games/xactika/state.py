"""A match of Xactika, and all that follows from the cards played."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.events import Options
from tablekeeper.games.xactika.trick import Trick

# In "winner", a trick that was laid without its call is complete, and more than one seat may have won it.
Phase = Literal["between", "deal", "bid", "play", "call", "winner", "finished"]
PLAYING: tuple[Phase, ...] = ("play", "call", "winner")


@dataclass(frozen=True)
class Revoke:
    round: int
    trick: int
    seat: int
    played: str
    proof: str

    @property
    def place(self) -> tuple[int, int]:
        return self.trick, self.seat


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
    # Revokes that the table let stand, which no correction withdraws.
    upheld: tuple[Revoke, ...] = ()
    # The places of those that it dismissed as misreads.
    dismissed: frozenset[tuple[int, int]] = frozenset()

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
        trick = self.open_trick
        if trick.is_laid:
            return "winner" if trick.is_complete else "play"
        return "call" if trick.lacks_call else "play"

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
            case "call" | "winner":
                return self.open_trick.leader
        return None

    @cached_property
    def owners(self) -> dict[str, int]:
        """Each played card's seat, in the order of play."""
        return {card: seat for trick in self.tricks for seat, card in trick.plays.items()}

    @property
    def likeliest_bid(self) -> int:
        """An even share of the tricks, or the nearest that the dealer may bid."""
        share = round(HAND_SIZE / self.seats)
        return share - 1 if share == self.forbidden_bid else share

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
    def open_revokes(self) -> tuple[Revoke, ...]:
        """Those that the cards prove, and on which the table has not ruled."""
        ruled = self.dismissed | {revoke.place for revoke in self.upheld}
        return tuple(
            Revoke(self.number, number, seat, played, proof)
            for number, trick in list(enumerate(self.tricks, 1))[self.doubted_tricks :]
            for seat, played in sorted(trick.plays.items())
            if (number, seat) not in ruled and (proof := _proof(trick, seat, self.tricks[number:]))
        )

    @property
    def revokes(self) -> tuple[Revoke, ...]:
        return (*self.upheld, *self.open_revokes)


def _proof(trick: Trick, seat: int, later_tricks: tuple[Trick, ...]) -> str | None:
    """The later card with which this seat is shown to be at fault under every call that is possible."""
    unproven = set(trick.possible_calls)
    if not unproven or any(trick.matches(trick.plays[seat], shape) for shape in unproven):
        return None
    for card in (later.plays[seat] for later in later_tricks if seat in later.plays):
        unproven = {shape for shape in unproven if not trick.matches(card, shape)}
        if not unproven:
            return card
    return None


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

    @property
    def coming_round(self) -> Round:
        """The round under way, or between rounds the next one as it will begin."""
        return self.new_round(len(self.rounds) + 1, scan=False) if self.phase == "between" else self.round

    @property
    def takes_bids(self) -> bool:
        """Also between rounds, since the first bid starts one."""
        return self.coming_round.phase == "bid"

    def new_round(self, number: int, *, scan: bool) -> Round:
        return Round(number, self.seats, needs_bids=self.options.variant == "bid", scanned=scan)

    def with_round(self, changed: Round) -> "State":
        return replace(self, rounds=(*self.rounds[: changed.number - 1], changed))
