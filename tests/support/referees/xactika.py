from itertools import product

from tests.support.referees.base import Referee, require

DECK = ["".join(counts) for counts in product("123", repeat=4)]
SHAPES = ["ball", "cube", "cone", "star"]


class XactikaReferee(Referee):
    def __init__(self, draw):
        self.seats = draw.choice([2, 2, 3, 4, 10])
        self.variant = draw.choice(["high", "low", "bid"])
        self.rounds = draw.randint(1, 3) if self.seats < 4 else 1
        self.scores = [0] * self.seats
        self.round = 0
        self.in_round = False
        self.revokes = set()

    def options(self):
        return {"variant": self.variant, "rounds": self.rounds}

    def result(self):
        revokes = [
            dict(zip(("round", "trick", "seat"), found, strict=True)) for found in sorted(self.revokes)
        ]
        return super().result(min if self.variant == "low" else max) | {"revokes": revokes}

    def any_event(self, draw):
        hand = self.hand() if self.in_round else []
        card = draw.choice(hand if hand and draw.random() < 0.8 else [*DECK, "1141", "111"])
        return draw.choice(
            [
                {"do": "start_round"},
                {"do": "deal", "card": draw.choice([*DECK, "0000"])},
                {"do": "bid", "tricks": draw.randint(-1, 9)},
                {"do": "play", "card": card},
                {"do": "call", "shape": draw.choice([*SHAPES, "moon"])},
            ]
        )

    def turn(self):
        return (self.leader + len(self.trick)) % self.seats

    def hand(self):
        dealt = self.dealt[(self.turn() - self.first) % self.seats :: self.seats]
        return [card for card in dealt if card not in self.played]

    def follows(self, card):
        return not self.trick or card[self.call] == self.trick[0][self.call]

    def on_start_round(self):
        require(not self.in_round)
        self.first = self.leader = self.round % self.seats
        self.round = self.round + 1
        self.in_round = True
        self.call = None
        self.dealt = []
        self.bids = []
        self.played = []
        self.trick = []
        self.not_followed = []
        self.won = [0] * self.seats

    def on_deal(self, card):
        require(self.in_round and not self.bids and not self.played)
        require(card in DECK and card not in self.dealt and len(self.dealt) < 8 * self.seats)
        self.dealt.append(card)

    def on_bid(self, tricks):
        require(self.in_round and len(self.dealt) in (0, 8 * self.seats))
        require(self.variant == "bid" and len(self.bids) < self.seats and 0 <= tricks <= 8)
        self.bids.append(tricks)
        require(len(self.bids) < self.seats or sum(self.bids) != 8)

    def on_call(self, shape):
        require(self.in_round and len(self.trick) == 1 and self.call is None and shape in SHAPES)
        self.call = SHAPES.index(shape)

    def on_play(self, card):
        require(self.in_round and len(self.dealt) in (0, 8 * self.seats))
        require(self.variant != "bid" or len(self.bids) == self.seats)
        require(card in DECK and card not in self.played and (not self.trick or self.call is not None))
        if self.dealt:
            require(card in self.hand() and (self.follows(card) or not any(map(self.follows, self.hand()))))
        for trick, seat, shape, count in self.not_followed:
            if seat == self.turn() and card[shape] == count:
                self.revokes.add((self.round, trick, seat))
        if not self.follows(card):
            self.not_followed.append((sum(self.won) + 1, self.turn(), self.call, self.trick[0][self.call]))
        self.trick.append(card)
        self.played.append(card)
        if len(self.trick) == self.seats:
            self.end_trick()

    def end_trick(self):
        ranked = [(sum(map(int, card)), place) for place, card in enumerate(self.trick) if self.follows(card)]
        self.leader = (self.leader + max(ranked)[1]) % self.seats
        self.won[self.leader] += 1
        self.trick = []
        self.call = None
        if sum(self.won) < 8:
            return
        for seat, won in enumerate(self.won):
            bid = self.bids[(seat - self.first) % self.seats] if self.bids else won
            self.scores[seat] += won if bid == won else -abs(bid - won)
        self.in_round = False
        self.finished = self.round == self.rounds
