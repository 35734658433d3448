"""Plays thousands of imagined rounds out at once, by the rules of thumb. Each row of an array is one round.

A hand is eight slots in rising value, and what is left of it is a byte, so each rule becomes a small table.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tablekeeper.games.xactika import heuristics
from tablekeeper.games.xactika.deck import HAND_SIZE, count_of, value_of
from tablekeeper.games.xactika.heuristics import CARDS, SUITS

Numbers = NDArray[np.int64]

_BYTES = range(1 << HAND_SIZE)
_NO_YES = (False, True)
_SUIT_NUMBERS = {suit: number for number, suit in enumerate(SUITS)}
_VALUES = np.array([value_of(card) for card in CARDS])
_IN_SUIT = np.array([[cards >> card & 1 for cards in SUITS.values()] for card in range(len(CARDS))], np.uint8)
_AT_LEAST = (_VALUES[:, None] >= np.arange(_VALUES.max() + 1)).astype(np.uint8)


def suit_number(card: str, shape: str) -> int:
    return _SUIT_NUMBERS[shape, count_of(card, shape)]


def _following_table() -> Numbers:
    """By wanting, being last, the slots that follow, and the slots that would win."""
    table = np.zeros((2, 2, len(_BYTES), len(_BYTES)), np.int8)
    for following in _BYTES:
        for winning in {following >> lower << lower for lower in range(HAND_SIZE + 1)}:
            table[:, :, following, winning] = [
                [heuristics.follow(following, winning, wants, last) for last in _NO_YES] for wants in _NO_YES
            ]
    return table.astype(np.int64)


_FOLLOW = _following_table()
_LEAD = np.array([[heuristics.lead(hand, wants) for hand in _BYTES] for wants in _NO_YES])
_DISCARD = np.array([[heuristics.discard(hand, wants) for hand in _BYTES] for wants in _NO_YES])
_CALL = np.array([[suit_number(card, heuristics.call(card, wants)) for card in CARDS] for wants in _NO_YES])


def _slots_where(table: NDArray[np.uint8], cards: Numbers) -> Numbers:
    """By hand and column of the table, the slots whose card has a 1 there."""
    weights = (1 << np.arange(HAND_SIZE)).astype(np.uint8)
    slots: Numbers = np.einsum("hsc,s->hc", table[cards], weights).astype(np.int64)
    return slots


class Playouts:
    """Every deal is played `copies` times: row `copy * len(deals) + deal`."""

    def __init__(
        self, deals: Sequence[Sequence[int]], copies: int, won: Sequence[int], wanted: Numbers
    ) -> None:
        hands = [heuristics.members(hand) for deal in deals for hand in deal]
        self._seats = len(won)
        rows = copies * len(deals)
        self._cards = np.array([hand + [0] * (HAND_SIZE - len(hand)) for hand in hands])
        self._in_suit = _slots_where(_IN_SUIT, self._cards)
        self._at_least = _slots_where(_AT_LEAST, self._cards)
        # Adding a seat to these gives its place among the deals' hands, and among the rows' hands.
        self._first_hand = np.tile(np.arange(len(deals)) * self._seats, copies)
        self._first_place = np.arange(rows) * self._seats
        self._held = np.tile([(1 << len(hand)) - 1 for hand in hands], copies)
        self._wanted = np.broadcast_to(wanted, (rows, self._seats)).ravel()
        self._won = np.tile(won, rows)

    @property
    def won(self) -> Numbers:
        return self._won.reshape(-1, self._seats)

    def play(self, seat: Numbers, slot: Numbers) -> Numbers:
        self._held[self._first_place + seat] ^= 1 << slot
        cards: Numbers = self._cards[self._first_hand + seat, slot]
        return cards

    def _hand_and_wish(self, seat: Numbers) -> tuple[Numbers, Numbers]:
        place = self._first_place + seat
        return self._held[place], (self._won[place] < self._wanted[place]).astype(np.int64)

    def finish_trick(
        self, leader: Numbers, played: int, suit: Numbers, best: Numbers, winner: Numbers
    ) -> Numbers:
        """`best` is the value to beat. Returns the winners."""
        for order in range(played, self._seats):
            seat = (leader + order) % self._seats
            (held, wants) = self._hand_and_wish(seat)
            hand = self._first_hand + seat
            following = held & self._in_suit[hand, suit]
            winning = following & self._at_least[hand, best]
            answer = _FOLLOW[wants, int(order == self._seats - 1), following, winning]
            slot = np.where(following, answer, _DISCARD[wants, held])
            card = self.play(seat, slot)
            wins = winning >> slot & 1
            best = np.where(wins, _VALUES[card], best)
            winner = np.where(wins, seat, winner)
        self._won[self._first_place + winner] += 1
        return winner

    def finish_round(self, leader: Numbers) -> None:
        while self._held[0]:
            held, wants = self._hand_and_wish(leader)
            card = self.play(leader, _LEAD[wants, held])
            leader = self.finish_trick(leader, 1, _CALL[wants, card], _VALUES[card], leader)
