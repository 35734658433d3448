"""The deck and the people of the virtual table. Their cards come from the seed, never from a real scan."""

import random
from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.values import Card, Pile, Press
from tablekeeper.games.xactika.deck import DECK, HAND_SIZE, SHAPES, count_of, value_of
from tablekeeper.games.xactika.inputs import Pending
from tablekeeper.games.xactika.state import Round, State


def piles(state: State, seed: str) -> list[Pile]:
    current = state.round
    deck = _shuffled(current, seed)
    if current.turn is None or not state.in_round or deck[: len(current.dealt)] != list(current.dealt):
        return []
    if state.phase == "deal":
        return [Pile(Text("The deck"), (deck[len(current.dealt)],), face_down=True)]
    return [Pile(Text("The hand of the player who is next"), _hand(current, current.turn, deck))]


def act(state: State, pending: Pending, seed: str) -> Card | Press:
    current = state.round
    deck = _shuffled(current, seed)
    if current.turn is None or not state.in_round:
        return Press("ok")
    if state.phase == "deal":
        return Card(next(card for card in deck if card not in current.dealt))
    hand = _hand(current, current.turn, deck) or tuple(card for card in deck if card not in current.owners)
    if state.phase == "bid":
        wanted = _bid(current, hand)
        shown = pending.number or 0
        return Press("ok" if shown == wanted else "up" if shown < wanted else "down")
    trick = current.open_trick
    if state.phase == "call":
        # A high card is safest under a count of 1, which few other high cards have.
        return Press(min(SHAPES, key=lambda shape: count_of(trick.cards[0], shape)))
    legal = list(filter(trick.follows, hand)) or hand
    return Card(random.Random(f"{seed}/{current.number}/{len(current.owners)}").choice(legal))


def _shuffled(current: Round, seed: str) -> list[str]:
    return random.Random(f"{seed}/{current.number}").sample(DECK, len(DECK))


def _hand(current: Round, seat: int, deck: list[str]) -> tuple[str, ...]:
    dealt = deck[current.bid_index(seat) : current.seats * HAND_SIZE : current.seats]
    return tuple(sorted((card for card in dealt if card not in current.owners), key=value_of))


def _bid(current: Round, hand: Sequence[str]) -> int:
    bid = min(sum(value_of(card) >= 9 for card in hand) * 3 // current.seats, HAND_SIZE)
    return abs(bid - 1) if bid == current.forbidden_bid else bid
