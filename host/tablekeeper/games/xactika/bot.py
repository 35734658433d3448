"""The sampling bot. It is a function of one seat's view, so it cannot know another hand.

It imagines deals of the unseen cards, tries every move in each, plays the round out by rules of thumb, and
takes the move that did best on average.
"""

from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from tablekeeper.games.xactika import heuristics
from tablekeeper.games.xactika.deck import HAND_SIZE, SHAPES, value_of
from tablekeeper.games.xactika.events import Bid, Call, Play
from tablekeeper.games.xactika.playouts import Numbers, Playouts, suit_number
from tablekeeper.games.xactika.sampling import possible_deals
from tablekeeper.games.xactika.view import View

# Counted in imagined hands and not in time, so that a slow machine plays the same moves.
_HANDS_PER_DECISION = 800

# A move, and the shape that it calls or, as a lead, is meant to call.
_Candidate = tuple[Bid | Call | Play, str | None]


@dataclass(frozen=True)
class Decision:
    move: Bid | Call | Play
    shape: str | None
    # No deal is imagined for a forced move.
    deals: int = 0
    tricks_expected: float = 0
    chance_of_this_trick: float = 0


def decide(view: View) -> Decision:
    """For the seat that is next, whose view this must be."""
    candidates = _candidates(view)
    seat = view.turn or 0
    seats = len(view.bids)
    if len(candidates) == 1:
        return Decision(*candidates[0])
    chance = Random(f"{view.hand}/{view.bids}/{view.tricks_won}")
    deals = list(islice(possible_deals(view, chance), _HANDS_PER_DECISION // seats))
    wanted = _all_bids(view, deals) if view.phase == "bid" else np.array(heuristics.targets(view))
    playouts = Playouts(deals, len(candidates), view.tricks_won, wanted)
    if view.phase == "bid":
        leader = np.full(len(wanted), (view.dealer + 1) % seats)
    else:
        leader = _finish_trick(view, playouts, candidates, len(deals))
    playouts.finish_round(leader)
    measures = np.array([_advantage(view, playouts.won, wanted), playouts.won[:, seat], leader == seat])
    advantages, tricks, taken = measures.reshape(len(measures), len(candidates), -1).mean(axis=2)
    best = int(advantages.argmax())
    return Decision(*candidates[best], len(deals), float(tricks[best]), float(taken[best]))


def _allowed_bids(view: View) -> list[int]:
    return [tricks for tricks in range(HAND_SIZE + 1) if tricks != view.forbidden_bid]


def _candidates(view: View) -> list[_Candidate]:
    if view.phase == "bid":
        return [(Bid(tricks=tricks), None) for tricks in _allowed_bids(view)]
    if view.phase == "call":
        return [(Call(shape=shape), shape) for shape in SHAPES]
    plays = [Play(card=card) for card, legal in view.hand if legal]
    shapes = [None] if heuristics.open_trick(view) or len(plays) == 1 else SHAPES
    return [(play, shape) for play in plays for shape in shapes]


def _all_bids(view: View, deals: list[list[int]]) -> Numbers:
    """By playout and seat. Those still to bid do so by rule of thumb."""
    seats = len(view.bids)
    own_seat = view.turn or 0
    rows = []
    later = [(own_seat + step) % seats for step in range(1, view.bids.count(None))]
    shares = [[heuristics.share(deal[seat], seats) for seat in later] for deal in deals]
    made = heuristics.targets(view)
    for own in _allowed_bids(view):
        made[own_seat] = own
        for expected in shares:
            bids = made.copy()
            for seat, share in zip(later, expected, strict=True):
                bids[seat] = heuristics.bid(share, HAND_SIZE - sum(bids) if seat == view.dealer else None)
            rows.append(bids)
    return np.array(rows)


def _finish_trick(view: View, playouts: Playouts, candidates: list[_Candidate], deals: int) -> Numbers:
    trick = heuristics.open_trick(view)
    openings = np.array([_opening(view, candidate) for candidate in candidates])
    slot, suit, best, winner = openings.repeat(deals, axis=0).T
    played = len(trick.plays) if trick else 0
    if view.phase == "play":
        playouts.play(np.full_like(slot, view.turn), slot)
        played += 1
    leader = np.full_like(slot, trick.leader if trick else view.turn)
    return playouts.finish_trick(leader, played, suit, best, winner)


def _opening(view: View, candidate: _Candidate) -> tuple[int, int, int, int]:
    """The slot played, and then the trick's suit, best value and winner so far."""
    (move, shape) = candidate
    seat = view.turn or 0
    trick = heuristics.open_trick(view)
    card = move.card if isinstance(move, Play) else view.tricks[-1].plays[0].card
    slot = sum(heuristics.INDEX[held] < heuristics.INDEX[card] for held, _ in view.hand)
    if shape:
        return slot, suit_number(card, shape), value_of(card), seat
    assert trick and trick.shape and trick.best_value and trick.best_seat is not None
    suit = suit_number(trick.plays[0].card, trick.shape)
    if suit_number(card, trick.shape) == suit and value_of(card) >= trick.best_value:
        return slot, suit, value_of(card), seat
    return slot, suit, trick.best_value, trick.best_seat


def _advantage(view: View, won: Numbers, wanted: Numbers) -> NDArray[np.float64]:
    """By playout, the seat's points for the round less the table's mean."""
    points = np.where(won == wanted, won, -abs(won - wanted)) if view.options.variant == "bid" else won
    margin: NDArray[np.float64] = points[:, view.turn or 0] - points.mean(axis=1)
    return -margin if view.options.variant == "low" else margin
