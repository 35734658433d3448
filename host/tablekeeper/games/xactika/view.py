"""What the page and the lights may know. Of a scanned deal that is only how far it has got."""

from dataclasses import dataclass
from typing import Literal

from tablekeeper.games.xactika import inputs, rules, scoring
from tablekeeper.games.xactika.deck import HAND_SIZE, count_of, value_of
from tablekeeper.games.xactika.events import Options
from tablekeeper.games.xactika.pending import Pending
from tablekeeper.games.xactika.state import Phase, Revoke, Round, State
from tablekeeper.games.xactika.trick import Trick

Reason = Literal["ruled", "only", "later", "highest", "any_call", "some_call"]


@dataclass(frozen=True)
class PlayView:
    seat: int
    card: str
    follows: bool


@dataclass(frozen=True)
class TrickView:
    number: int
    leader: int
    plays: tuple[PlayView, ...]
    shape: str | None
    count: int | None
    closed: bool
    # Who has won it, or is winning it so far.
    best_seat: int | None
    best_value: int | None
    reason: Reason | None
    # Of a complete trick that waits to be told which of them has won.
    possible_winners: tuple[int, ...]


@dataclass(frozen=True)
class RoundScore:
    number: int
    points: tuple[int, ...]
    tricks_won: tuple[int, ...]
    bids: tuple[int | None, ...]


@dataclass(frozen=True)
class View:
    options: Options
    phase: Phase
    rounds_begun: int
    rounds_to_play: int
    trick_number: int
    dealer: int
    next_dealer: int
    turn: int | None
    scanned: bool
    cards_dealt: int
    cards_to_deal: int
    bids: tuple[int | None, ...]
    forbidden_bid: int | None
    tricks_won: tuple[int, ...]
    counted: bool
    tricks: tuple[TrickView, ...]
    # `None` is a card shown face down.
    waiting: tuple[str | None, ...]
    number: int | None
    # Who bids next, also between rounds, and the bid that a press of OK would enter.
    bidder: int | None
    pointed_bid: int
    # By seat, the trick counts as they were given, and with the last one worked out.
    counts: tuple[int | None, ...]
    completed_counts: tuple[int | None, ...]
    sheet: tuple[RoundScore, ...]
    adjustments: tuple[int, ...]
    totals: tuple[int, ...]
    winners: tuple[int, ...]
    revokes: tuple[Revoke, ...]
    # Those on which the table can still rule.
    open_revokes: tuple[Revoke, ...]
    # The viewer's own scanned cards, each with whether it may be played now.
    hand: tuple[tuple[str, bool], ...]

    def bid_standing(self, seat: int) -> Literal["met", "open", "bust"] | None:
        """A bid is also bust once too few tricks are left for it."""
        if (bid := self.bids[seat]) is None:
            return None
        missing = bid - self.tricks_won[seat]
        if missing == 0:
            return "met"
        return "open" if 0 < missing <= HAND_SIZE - sum(self.tricks_won) else "bust"


def view(state: State, pending: Pending, seat: int | None) -> View:
    current = state.round
    return View(
        options=state.options,
        phase=state.phase,
        rounds_begun=len(state.rounds),
        rounds_to_play=state.rounds_to_play,
        trick_number=min(current.trick_number, HAND_SIZE),
        dealer=current.dealer,
        next_dealer=(len(state.rounds) - 1) % state.seats,
        turn=current.turn if state.in_round else None,
        scanned=current.scanned,
        cards_dealt=len(current.dealt),
        cards_to_deal=state.seats * HAND_SIZE,
        bids=_bids(current),
        forbidden_bid=current.forbidden_bid,
        tricks_won=current.tricks_won,
        counted=current.ruled_counts is not None,
        tricks=tuple(_trick_view(number, trick) for number, trick in enumerate(current.tricks, 1)),
        # Until it is checked against its hand, a scanned card may have been read face down by accident.
        waiting=tuple(None if current.scanned else card for card in pending.waiting),
        number=pending.number,
        bidder=state.coming_round.turn if state.takes_bids else None,
        pointed_bid=inputs.pointed_bid(state, pending),
        counts=pending.counts or (None,) * state.seats,
        completed_counts=pending.completed_counts or (None,) * state.seats,
        sheet=tuple(
            RoundScore(
                played.number, scoring.round_points(played, state.options), played.tricks_won, _bids(played)
            )
            for played in scoring.scored_rounds(state)
        ),
        adjustments=state.adjustments,
        totals=scoring.totals(state),
        winners=scoring.winners(state),
        revokes=tuple(scoring.revokes(state)),
        open_revokes=current.open_revokes,
        hand=() if seat is None or not state.in_round else _hand(current, seat),
    )


def _bids(played: Round) -> tuple[int | None, ...]:
    return tuple(map(played.bid_of, range(played.seats)))


def _hand(current: Round, seat: int) -> tuple[tuple[str, bool], ...]:
    legal = rules.legal_cards(current, seat)
    return tuple((card, card in legal) for card in sorted(current.hand(seat), key=lambda c: (value_of(c), c)))


def _trick_view(number: int, trick: Trick) -> TrickView:
    ruled = trick.ruled_winner is not None
    best_value = None if ruled or trick.best_seat is None else value_of(trick.plays[trick.best_seat])
    return TrickView(
        number=number,
        leader=trick.leader,
        plays=tuple(PlayView(seat, card, trick.follows(card)) for seat, card in trick.plays.items()),
        shape=trick.shape,
        count=count_of(trick.cards[0], trick.shape) if trick.shape else None,
        closed=trick.winner is not None,
        best_seat=trick.best_seat if trick.winner is None else trick.winner,
        best_value=best_value,
        reason="ruled" if ruled else _reason(trick),
        possible_winners=trick.possible_winners
        if trick.is_laid and trick.is_complete and trick.winner is None
        else (),
    )


def _reason(trick: Trick) -> Reason | None:
    if trick.lacks_call and trick.winner is not None:
        return "any_call" if len(trick.possible_winners) == 1 else "some_call"
    values = [value_of(card) for card in trick.cards if trick.follows(card)]
    if len(values) < 2:
        return "only" if values else None
    return "later" if values.count(max(values)) > 1 else "highest"
