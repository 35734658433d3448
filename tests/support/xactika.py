"""Short ways to write Xactika matches."""

import random

from tablekeeper.games.xactika.deck import DECK, SHAPES
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import parse_event, parse_header

NAMES = ["Aki", "Ben", "千夏", "Dee", "Émile", "Fumi", "Gus", "Hana", "Ivo", "Jun"]
START = {"do": "start_round"}
SCAN = {"do": "start_round", "scan": True}
UNDO = {"do": "undo"}


def header(seats=3, **options):
    return {"format": 1, "game": "xactika", "players": NAMES[:seats], "options": options}


def moves(text):
    """`moves("3121 ball 3111")` is a lead, its call and the next card."""
    return [
        {"do": "call", "shape": word} if word in SHAPES else {"do": "play", "card": word}
        for word in text.split()
    ]


def bids(*counts):
    return [{"do": "bid", "tricks": count} for count in counts]


def deal(*hands):
    """Deals these cards to the seats from the first on, and fills each hand with the deck's first others."""
    hands = [hand.split() for hand in hands]
    rest = (card for card in DECK if not any(card in hand for hand in hands))
    full = [[*hand, *(next(rest) for _ in range(8 - len(hand)))] for hand in hands]
    return [{"do": "deal", "card": card} for cards in zip(*full, strict=True) for card in cards]


def after(match, *events):
    for event in events:
        match = match.after(parse_event(match.game, event))
    return match


def played(*events, seats=3, **options):
    return after(Match.begin(parse_header(header(seats, **options))), *events)


def honest_match(seed, seats, rounds, variant="high", scanned=False):
    """The events of a random legal match, and its scores worked out without the engine."""
    draw = random.Random(seed)
    events = []
    scores = [0] * seats
    for number in range(rounds):
        order = [(number + step) % seats for step in range(seats)]
        cards = draw.sample(DECK, 8 * seats)
        hands = {seat: cards[index::seats] for index, seat in enumerate(order)}
        events += [START, *({"do": "deal", "card": card} for card in cards if scanned)]
        said = {seat: draw.randrange(9) for seat in order}
        said[order[-1]] = draw.choice([n for n in range(9) if n + sum(map(said.get, order[:-1])) != 8])
        events += bids(*said.values()) if variant == "bid" else []
        won = _honest_tricks(draw, hands, order[0], events)
        for seat in order:
            miss = abs(said[seat] - won.count(seat))
            scores[seat] += -miss if variant == "bid" and miss else won.count(seat)
    return events, scores


def _honest_tricks(draw, hands, leader, events):
    winners = []
    for _ in range(8):
        shape = draw.randrange(4)
        best = None
        for seat in [(leader + step) % len(hands) for step in range(len(hands))]:
            following = [card for card in hands[seat] if best is None or card[shape] == best[shape]]
            card = draw.choice(following or hands[seat])
            hands[seat].remove(card)
            events += moves(card if best else f"{card} {SHAPES[shape]}")
            if following and (best is None or sum(map(int, card)) >= sum(map(int, best))):
                best = card
                winner = seat
        leader = winner
        winners.append(winner)
    return winners


def lays(text):
    """`lays("0:3121 1:3111 ball")` is two cards on their seats' readers, and a call."""
    return [
        {"do": "lay", "seat": int(word[:-5]), "card": word[-4:]} if ":" in word else moves(word)[0]
        for word in text.split()
    ]
