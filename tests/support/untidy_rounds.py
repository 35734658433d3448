"""Rounds of Xactika on the seats' mats, by people who never look at the screen until the round is over.

A whole round is scripted first, as tags that come and go on each mat, and its tricks are worked out
without the engine. Then the table is left to read it.
"""

import math
import random
from bisect import bisect
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

from tablekeeper.games.xactika.deck import DECK
from tests.support.mat_table import MatTable
from tests.support.xactika import START, header, honest_match

FRAME_FAULT_RATE = 0.05
NEIGHBOUR_RATE = 0.01
_QUIET_POLL_S = 0.25
# From the lead to the first card that could follow it: the call is spoken, heard and acted on.
CALLING_S = 1.0
# For each trick. Some cannot occur in every one, and each must in one in five.
HABIT_RATE = 0.32
HABITS = ("left lying", "gathered across", "kept beside", "put back", "low hand", "lead on top", "early")


@dataclass
class Lying:
    seat: int
    card: str
    from_s: float
    until_s: float
    answer_rate: float = 1.0


class Script:
    def __init__(self, seed, seats):
        self.draw = random.Random(f"hands/{seed}")
        self.seats = seats
        self.counts = Counter()
        self.tags = []
        events, self.scores = honest_match(seed, seats, rounds=1)
        self.cards = [event["card"] for event in events if event["do"] == "play"]
        calls = [event["shape"] for event in events if event["do"] == "call"]
        self.last_call = calls[-1]
        self.tricks = list(self._tricks(calls))
        self.start_s = self._deal()
        # The cards of earlier tricks that still lie on the mats.
        self._left = []
        at_s = self.start_s + self.between(1.5, 2.5)
        for number in range(8):
            at_s = self._play(number, at_s)
        self.end_s = at_s

    def between(self, low, high):
        return self.draw.uniform(low, high)

    def add(self, *fields):
        self.tags.append(Lying(*fields))
        return self.tags[-1]

    def _tricks(self, calls):
        """Each as its (seat, card) in order, and its winner."""
        leader = 0
        for number, call in enumerate(calls):
            cards = self.cards[number * self.seats :][: self.seats]
            plays = [((leader + step) % self.seats, card) for step, card in enumerate(cards)]
            shape = ("ball", "cube", "cone", "star").index(call)
            following = [play for play in plays if play[1][shape] == cards[0][shape]]
            leader = max(reversed(following), key=lambda play: sum(map(int, play[1])))[0]
            yield plays, leader

    def _hand(self, seat, number):
        return [card for plays, _ in self.tricks[number:] for owner, card in plays if owner == seat]

    def _deal(self):
        """Some cards land on the mats, and are picked up a little before or after the round is started."""
        for seat in range(self.seats):
            for card in self.draw.sample(self._hand(seat, 0), self.draw.randrange(3)):
                self.add(seat, card, self.between(0, 0.5), self.between(0.7, 1.3))
        self.add(self.draw.randrange(self.seats), self.draw.choice(DECK), 0, 0.5)
        return 1

    def _play(self, number, at_s):
        """Returns when the next lead is laid."""
        plays, winner = self.tricks[number]
        habits = self._habits(number)
        times_s = [at_s, at_s + CALLING_S + self.between(0, 1)]
        for _ in plays[2:]:
            times_s.append(times_s[-1] + self.between(0.5, 1.5))
        gather_s = times_s[-1] + self.between(0.3, 2.0)
        lead_s = gather_s + self.between(0.8, 1.6)
        if "early" in habits:
            self._hurry(times_s)
        down = [self.add(*play, from_s, math.inf) for play, from_s in zip(plays, times_s, strict=True)]
        if "put back" in habits:
            delay_s = self._put_back(down, gather_s)
            gather_s += delay_s
            lead_s += delay_s
        point = next(tag for tag in down if tag.seat == winner)
        if "low hand" in habits:
            self._pass_a_hand(number, at_s, gather_s)
        self._left += down
        if "left lying" not in habits:
            self._gather(winner, gather_s, "gathered across" in habits)
            if "lead on top" in habits:
                point.until_s = math.inf
                self._left.append(point)
        if "kept beside" in habits:
            self.add(winner, point.card, gather_s + 0.5, math.inf, self.between(0.05, 0.5))
        self._leak(down, lead_s)
        return lead_s

    def _habits(self, number):
        drawn = {habit for habit in HABITS if self.draw.random() < HABIT_RATE}
        cannot = {
            "early": self.seats == 2,
            "gathered across": "left lying" in drawn,
            "lead on top": number == 7,
        }
        habits = {habit for habit in drawn if not cannot.get(habit)}
        self.counts.update(habits)
        return habits

    def _leak(self, down, lead_s):
        for tag in down:
            if self.draw.random() < NEIGHBOUR_RATE:
                self.counts["neighbour's tag"] += 1
                neighbour = (tag.seat + self.draw.choice((-1, 1))) % self.seats
                self.add(neighbour, tag.card, tag.from_s, min(tag.until_s, lead_s), self.between(0.1, 1))

    def _hurry(self, times_s):
        """Someone lays before the follower on their right."""
        place = self.draw.randrange(2, self.seats)
        times_s[place] = max(times_s[place - 1] - self.between(0.1, 1.0), times_s[0] + CALLING_S)

    def _put_back(self, down, gather_s):
        """Returns how much longer the trick then lies."""
        place = self.draw.randrange(self.seats)
        tag = down[place]
        tag.until_s = tag.from_s + self.between(0.3, 1.0)
        back_s = tag.until_s + self.between(0.2, 1.2)
        down[place] = self.add(tag.seat, tag.card, back_s, math.inf)
        return max(back_s + 0.3 - gather_s, 0)

    def _pass_a_hand(self, number, from_s, until_s):
        """Quickly with one to three cards in range, or slowly with several. Also over a neighbour's mat."""
        owner = self.draw.randrange(self.seats)
        seat = (owner + self.draw.choice((0, 0, 0, -1, 1))) % self.seats
        hand = self._hand(owner, min(number + 1, 7))
        cards = self.draw.sample(hand, min(len(hand), self.draw.randint(1, 3)))
        is_slow = len(cards) > 1 and self.draw.random() < 0.5
        at_s = self.between(from_s - 0.5, until_s)
        for_s = self.between(0.3, 1.0) if is_slow else self.between(0.05, 0.15)
        for card in cards:
            self.add(seat, card, (start_s := at_s + self.between(0, 0.06)), start_s + for_s)

    def _gather(self, winner, at_s, across):
        for tag in self._left:
            tag.until_s = at_s + self.between(0, 0.3)
            for seat in self.draw.sample(range(self.seats), 2) if across else ():
                from_s = tag.until_s + self.between(0.05, 0.2)
                self.add(seat, tag.card, from_s, from_s + self.between(0.05, 0.5))
        self._left = []


def play_round(seed, seats):
    """What became of it, and how often each habit occurred."""
    script = Script(seed, seats)
    with closing(MatTable(seats, seed, FRAME_FAULT_RATE)) as table:
        table.start(header(seats, rounds=1))
        for seat in range(seats):
            table.polls[seat] = _sparing(table, script, seat)
        coming = sorted(script.tags, key=lambda tag: -tag.from_s)
        for second in range(math.ceil(script.end_s) + 2):
            if second == script.start_s:
                table.send(START)
            # A few at a time, since every poll goes through all the tags that its mat has been given.
            while coming and coming[-1].from_s < second + 1.5:
                tag = coming.pop()
                table.lay(tag.seat, tag.card, tag.from_s - second, tag.until_s - tag.from_s, tag.answer_rate)
            table.wait(1)
        return _outcome(table, script), script.counts


def _sparing(table, script, seat):
    """To save time, a mat is polled less often while nothing moves on it, and it holds no unplayed card."""
    poll = table.polls[seat]
    clock = table.mats[seat].clock
    zero_s = table.now_s
    tags = [tag for tag in script.tags if tag.seat == seat]
    moves_s = sorted([-math.inf, math.inf, *(at_s for tag in tags for at_s in (tag.from_s, tag.until_s))])

    def poll_and_rest():
        poll()
        now_s = clock.now_s() - zero_s
        place = bisect(moves_s, now_s)
        if now_s - moves_s[place - 1] > 1 and moves_s[place] - now_s > 2 * _QUIET_POLL_S:
            played = table.match.state.round.owners
            if all(tag.card in played for tag in tags if tag.from_s < now_s < tag.until_s):
                clock.sleep(_QUIET_POLL_S)

    return poll_and_rest


def _outcome(table, script):
    state = table.match.state
    questions = {
        "a missed card": any(view.missed is not None for view in table.shown if view),
        "a second card": any(view.changed_mind is not None for view in table.shown if view),
        "who won": any(view.needs_winner for view in table.shown if view),
        "a hint": any(view.cluttered or view.is_overdue for view in table.shown if view),
        "a refusal": "refused" in table.sounds,
    }
    asked = [question for question, was_asked in questions.items() if was_asked]
    if state.phase == "winner" and state.round.trick_number == 8:
        table.send({"do": "call", "shape": script.last_call})
    owners = {card: seat for plays, _ in script.tricks for seat, card in plays}
    outcome = table.match.outcome
    if asked:
        return f"asked: {asked[0]}"
    if not outcome.finished:
        return "asked: left open"
    is_right = list(outcome.scores) == script.scores and table.match.state.round.owners == owners
    return "right" if is_right else "silently wrong"
