from itertools import accumulate

from tests.support.referees.base import Referee, require

MOVERS = ["red", "blue", "green"]


class PackenWirsReferee(Referee):
    def __init__(self, draw):
        self.seats = draw.randint(2, 5)
        rises = draw.choices([1, 2, 5, 8], k=draw.randint(1, 4))
        self.spaces = list(accumulate(rises, initial=draw.choice([0, 0, 1, 9])))
        self.draws = draw.choices([0, 0, 1, 3], k=len(self.spaces))
        self.pay = {f"c{number}": draw.choice([0, 2, 2, 8]) for number in range(draw.randint(2, 6))}
        self.pile = set(self.pay)
        self.scores = [0] * self.seats
        self.at = dict.fromkeys(MOVERS, 0)
        self.loads = {}
        self.chips = {}
        self.rests = {}
        self.rode_lift = set()
        self.begin_turn(0)

    def options(self):
        floors = [
            {"resident": "Someone", "space": space, "bonus_draws": draws}
            for space, draws in zip(self.spaces, self.draws, strict=True)
        ]
        furniture = [{"card": card, "pay": pay, "pieces": ["chair"]} for card, pay in self.pay.items()]
        return {"edition": {"name": "Odd house", "floors": floors, "furniture": furniture}}

    def result(self):
        return super().result() | {"movers": self.at}

    def any_event(self, draw):
        mover = draw.choice([*MOVERS * 3, "pink"])
        floor = draw.randint(0, len(self.spaces) + 1)
        flat = self.spaces[self.chips[mover] - 1] if mover in self.chips else draw.choice(self.spaces)
        return draw.choice(
            [
                {"do": "load", "mover": mover, "card": draw.choice([*self.pay, "other"])},
                {"do": "chip", "mover": mover, "floor": floor},
                {"do": "move", "mover": mover, "steps": draw.randint(-8, 8)},
                {"do": "move", "mover": mover, "steps": flat - self.at.get(mover, 0)},
                {"do": "lift", "mover": mover, "floor": floor},
                {"do": draw.choice(["rest", "rest", "ring", "pass"])},
                {"do": "ring", "chip": draw.choice([floor, self.floor() or floor])},
                {"do": "helper", "seat": draw.randint(-1, self.seats)},
                {"do": "deliver", "ok": draw.random() < 0.7},
                {"do": "bonus", "coins": draw.randint(-1, 4)},
            ]
        )

    def floor(self):
        space = self.at.get(self.mover)
        return self.spaces.index(space) + 1 if space in self.spaces else None

    def begin_turn(self, seat):
        self.seat = seat % self.seats
        self.due = "cards"
        self.mover = None
        self.used = set()
        self.rests = {mover: by for mover, by in self.rests.items() if by != self.seat}

    def require_turn(self):
        require(self.due == "cards" and (len(self.loads) == 3 or not self.pile))

    def use(self, kind, mover):
        self.require_turn()
        require(mover in self.loads and mover not in self.rests)
        require(self.mover in (None, mover) and kind not in self.used)
        self.mover = mover
        self.used.add(kind)

    def on_load(self, mover, card):
        require(mover in MOVERS and mover not in self.loads and card in self.pile)
        require(self.pay[card] == min(self.pay[other] for other in self.pile))
        self.loads[mover] = card
        self.pile.remove(card)

    def on_chip(self, mover, floor):
        require(not self.used and mover in self.loads and mover not in self.chips)
        require(1 <= floor <= len(self.spaces))
        self.chips[mover] = floor

    def on_move(self, mover, steps):
        self.use("number", mover)
        self.at[mover] += steps
        require(1 <= abs(steps) <= 7 and 0 <= self.at[mover] <= self.spaces[-1])

    def on_lift(self, mover, floor):
        self.use("lift", mover)
        require(self.floor() not in (None, floor) and 1 <= floor < len(self.spaces))
        self.at[mover] = self.spaces[floor - 1]
        self.rode_lift.add(mover)

    def on_pass(self):
        self.require_turn()
        require(not self.used)
        self.begin_turn(self.seat + 1)

    def on_rest(self):
        awake = self.loads.keys() - self.rests.keys()
        require(self.due == "cards" and self.mover in awake and len(awake) > 1)
        self.rests[self.mover] = self.seat

    def on_ring(self, chip=None):
        require(self.due == "cards" and self.mover)
        require(self.mover in self.chips or chip in (None, self.floor()))
        if self.floor() and self.floor() == self.chips.get(self.mover, chip):
            self.due = "helper"
        else:
            self.begin_turn(self.seat + 1)

    def on_helper(self, seat):
        require(self.due == "helper" and 0 <= seat < self.seats and seat != self.seat)
        self.helper = seat
        self.due = "verdict"

    def on_deliver(self, ok):
        require(self.due == "verdict")
        for seat in (self.seat, self.helper) if ok else ():
            self.scores[seat] += self.pay[self.loads[self.mover]]
        self.due = "bonus"
        if self.mover in self.rode_lift or not self.draws[self.floor() - 1]:
            self.end_delivery()

    def on_bonus(self, coins):
        require(self.due == "bonus" and 0 <= coins <= self.draws[self.floor() - 1])
        self.scores[self.seat] += coins
        self.end_delivery()

    def end_delivery(self):
        self.at[self.mover] = 0
        del self.loads[self.mover]
        self.chips.pop(self.mover, None)
        self.rode_lift.discard(self.mover)
        self.finished = len(self.pile) + len(self.loads) == 1
        self.begin_turn(self.seat + 1)
