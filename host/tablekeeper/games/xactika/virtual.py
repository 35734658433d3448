"""The deck and the people of the virtual table. Their cards come from the seed, never from a real scan."""

import random
from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.values import Card, Pile, Press
from tablekeeper.games.xactika.deck import DECK, HAND_SIZE, SHAPES, count_of, value_of
from tablekeeper.games.xactika.inputs import pointed_bid
from tablekeeper.games.xactika.pending import Pending
from tablekeeper.games.xactika.state import Round, State
from tablekeeper.games.xactika.trick import Trick


def piles(state: State, pending: Pending, seed: str) -> list[Pile]:
    current = state.coming_round
    deck = _shuffled(current, seed)
    if not (state.in_round or state.takes_bids) or deck[: len(current.dealt)] != list(current.dealt):
        return []
    if state.phase == "deal":
        return [Pile(Text("The deck"), (deck[len(current.dealt)],), face_down=True)]
    due = _due(current, pending)
    found = []
    for seat in range(state.seats):
        hand = tuple(card for card in _hand(current, seat, deck) if card not in pending.waiting)
        following = list(filter(current.open_trick.follows, hand)) if seat in due else []
        barred = tuple(card for card in hand if following and card not in following)
        found.append(Pile(seat, hand, is_due=seat in due, barred=barred))
    return found


def _due(current: Round, pending: Pending) -> tuple[int | None, ...]:
    trick = current.open_trick
    if current.phase == "winner":
        return trick.possible_winners
    if current.phase == "call":
        down = len(trick.cards) + len(pending.waiting)
        return (trick.seat_at(down),) if down < current.seats else ()
    return (current.turn,)


def act(state: State, pending: Pending, seed: str) -> Card | Press:
    current = state.coming_round
    deck = _shuffled(current, seed)
    if current.turn is None or not (state.in_round or state.takes_bids):
        return Press("ok")
    if state.phase == "deal":
        return Card(next(card for card in deck if card not in current.dealt))
    trick = current.open_trick
    if state.phase == "call" or (state.phase == "winner" and current.trick_number == HAND_SIZE):
        return Press(_call(trick))
    seat = trick.best_under(_call(trick)) if state.phase == "winner" else current.turn
    hand = _hand(current, seat, deck) or tuple(card for card in deck if card not in current.owners)
    if state.takes_bids:
        wanted = _bid(current, hand)
        shown = pointed_bid(state, pending)
        return Press("ok" if shown == wanted else "up" if shown < wanted else "down")
    is_following = trick.cards and not trick.is_complete
    legal = [card for card in hand if is_following and trick.matches(card, _call(trick))] or hand
    return Card(random.Random(f"{seed}/{current.number}/{len(current.owners)}").choice(legal))


def _call(trick: Trick) -> str:
    """A high card is safest under a count of 1, which few other high cards have."""
    return trick.shape or min(SHAPES, key=lambda shape: count_of(trick.cards[0], shape))


def _shuffled(current: Round, seed: str) -> list[str]:
    return random.Random(f"{seed}/{current.number}").sample(DECK, len(DECK))


def _hand(current: Round, seat: int, deck: list[str]) -> tuple[str, ...]:
    dealt = deck[current.bid_index(seat) : current.seats * HAND_SIZE : current.seats]
    return tuple(sorted((card for card in dealt if card not in current.owners), key=value_of))


def _bid(current: Round, hand: Sequence[str]) -> int:
    bid = min(sum(value_of(card) >= 9 for card in hand) * 3 // current.seats, HAND_SIZE)
    return abs(bid - 1) if bid == current.forbidden_bid else bid
