"""Deals the cards that a seat has not seen, in ways that agree with all that it has seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.heuristics import CARDS, SUITS, bits, members
from tablekeeper.games.xactika.view import View


def possible_deals(view: View, chance: Random) -> Iterator[list[int]]:
    """Endless hands by seat, for the seat that is next. One who did not follow a call holds none of it."""
    seats = range(len(view.bids))
    own = bits(card for card, _ in view.hand)
    unseen = bits(CARDS) ^ own ^ bits(play.card for trick in view.tricks for play in trick.plays)
    sizes = [HAND_SIZE for _ in seats]
    allowed = [unseen for _ in seats]
    for trick in view.tricks:
        for play in trick.plays:
            sizes[play.seat] -= 1
            if trick.shape and trick.count and not play.follows:
                allowed[play.seat] &= ~SUITS[trick.shape, trick.count]
    others = sorted((seat for seat in seats if seat != view.turn), key=lambda seat: allowed[seat].bit_count())
    pool = [1 << card for card in members(unseen)]
    while True:
        deal = _Deal([own if seat == view.turn else 0 for seat in seats], pool.copy(), allowed, chance)
        for seat in others:
            for _ in range(sizes[seat]):
                if not deal.draw(seat):
                    deal.swap_in(seat, [other for other in others if other != seat])
        yield deal.hands


@dataclass
class _Deal:
    hands: list[int]
    left: list[int]
    allowed: list[int]
    chance: Random

    def draw(self, seat: int) -> bool:
        """A random card that the seat may hold, if one is left. It shuffles only as far as it must."""
        left = self.left
        for untried in range(len(left), 0, -1):
            place = int(self.chance.random() * untried)
            end = untried - 1
            left[place], left[end] = left[end], left[place]
            if left[end] & self.allowed[seat]:
                self.hands[seat] |= left.pop(end)
                return True
        return False

    def swap_in(self, seat: int, donors: list[int]) -> bool:
        """Takes a card from a seat that can replace it. The true deal fits, so some such chain exists."""
        for donor in donors.copy():
            if donor in donors and (fitting := self.hands[donor] & self.allowed[seat]):
                donors.remove(donor)
                if self.draw(donor) or self.swap_in(donor, donors):
                    card = 1 << self.chance.choice(members(fitting))
                    self.hands[donor] ^= card
                    self.hands[seat] |= card
                    return True
        return False
