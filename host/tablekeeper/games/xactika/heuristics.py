"""Greedy rules of thumb: the benchmark's opponent, and how the bot imagines that a round goes on.

Here a card is its index in `CARDS`, which rises with value, and a set of cards is an integer's bits.
"""

from collections.abc import Iterable

from tablekeeper.games.values import Event
from tablekeeper.games.xactika.deck import DECK, HAND_SIZE, SHAPES, count_of, value_of
from tablekeeper.games.xactika.events import Bid, Call, Play
from tablekeeper.games.xactika.view import TrickView, View

CARDS = tuple(sorted(DECK, key=value_of))
INDEX = {card: index for index, card in enumerate(CARDS)}
_STRENGTHS = tuple(max(value_of(card) - 6, 0) ** 2 for card in CARDS)
_MEAN_STRENGTH = sum(_STRENGTHS) / len(CARDS)


def bits(cards: Iterable[str]) -> int:
    return sum(1 << INDEX[card] for card in cards)


def members(cards: int) -> list[int]:
    found = []
    while cards:
        found.append(_lowest(cards))
        cards &= cards - 1
    return found


# By shape and count, the cards that follow.
SUITS = {
    (shape, count): bits(card for card in DECK if count_of(card, shape) == count)
    for shape in SHAPES
    for count in (1, 2, 3)
}


def _lowest(cards: int) -> int:
    return (cards & -cards).bit_length() - 1


def _highest(cards: int) -> int:
    return cards.bit_length() - 1


def lead(hand: int, wants: bool) -> int:
    return _highest(hand) if wants else _lowest(hand)


def call(card: str, wants: bool) -> str:
    """High cards seldom have just one of a shape."""
    return (min if wants else max)(SHAPES, key=lambda shape: count_of(card, shape))


def follow(following: int, winning: int, wants: bool, last: bool) -> int:
    if wants:
        if not winning:
            return _lowest(following)
        return _lowest(winning) if last else _highest(winning)
    if losing := following ^ winning:
        return _highest(losing)
    return _highest(following) if last else _lowest(following)


def discard(hand: int, wants: bool) -> int:
    return lead(hand, not wants)


def share(hand: int, seats: int) -> float:
    """A fair share of the tricks, scaled by the hand's strength."""
    return min(sum(_STRENGTHS[card] for card in members(hand)) / _MEAN_STRENGTH / seats, HAND_SIZE)


def bid(expected: float, forbidden: int | None) -> int:
    nearest = round(expected)
    if nearest != forbidden:
        return nearest
    return nearest + 1 if nearest <= expected < HAND_SIZE else nearest - 1


def targets(view: View) -> list[int]:
    """By seat, how many tricks it wants."""
    if view.options.variant == "bid":
        return [wanted or 0 for wanted in view.bids]
    return [HAND_SIZE if view.options.variant == "high" else 0] * len(view.bids)


def open_trick(view: View) -> TrickView | None:
    return view.tricks[-1] if view.tricks and not view.tricks[-1].closed else None


def choose(view: View) -> Event:
    """The greedy move of the seat that is next, whose view this must be."""
    seat = view.turn or 0
    seats = len(view.bids)
    trick = open_trick(view)
    hand = bits(card for card, _ in view.hand)
    if view.phase == "bid":
        return Bid(tricks=bid(share(hand, seats), view.forbidden_bid))
    wants = view.tricks_won[seat] < targets(view)[seat]
    if trick is None:
        return Play(card=CARDS[lead(hand, wants)])
    if trick.shape is None or trick.count is None:
        return Call(shape=call(trick.plays[0].card, wants))
    following = hand & SUITS[trick.shape, trick.count]
    if not following:
        return Play(card=CARDS[discard(hand, wants)])
    winning = following & bits(card for card, _ in view.hand if value_of(card) >= (trick.best_value or 0))
    return Play(card=CARDS[follow(following, winning, wants, len(trick.plays) == seats - 1)])
