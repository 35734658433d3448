"""Take one or two sticks, and whoever takes the last wins.

The pile's size is scanned face down, so that the game has a secret to keep.
"""

import random
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import Field

from tablekeeper.core.words import Text
from tablekeeper.games.protocol import Game
from tablekeeper.games.values import (
    Card,
    Event,
    Light,
    Outcome,
    Reaction,
    Reading,
    Record,
    Refusal,
    SheetRow,
    best_seats,
)


class Options(Record):
    prize: int = Field(default=1, ge=1)


class Hide(Event):
    do: Literal["hide"] = "hide"
    sticks: int = Field(repr=False)


class Take(Event):
    do: Literal["take"] = "take"
    sticks: int


@dataclass(frozen=True)
class State:
    seats: int
    prize: int
    pile: int | None = field(default=None, repr=False)
    taken: tuple[int, ...] = ()

    @property
    def finished(self):
        return self.pile is not None and sum(self.taken) >= self.pile


class LastStick(Game):
    name = "last-stick"
    title = Text("Last Stick")
    seats = range(2, 4)
    options_model = Options
    events = (Hide, Take)
    idle = None

    def start(self, seats, options):
        return State(seats, options.prize)

    def apply(self, state, event):
        hiding = isinstance(event, Hide)
        if state.finished or hiding != (state.pile is None):
            raise Refusal("not_now")
        if event.sticks not in (range(5, 10) if hiding else (1, 2)):
            raise Refusal("no_such_card")
        return (
            replace(state, pile=event.sticks)
            if hiding
            else replace(state, taken=(*state.taken, event.sticks))
        )

    def outcome(self, state):
        winner = (len(state.taken) - 1) % state.seats if state.finished else None
        scores = tuple(state.prize * (seat == winner) for seat in range(state.seats))
        return Outcome(state.finished, scores, best_seats(scores) if state.finished else ())

    def sheet(self, state):
        return [SheetRow(Text("The last stick"), self.outcome(state).scores)]

    def explain(self, refusal, players):
        return Text("Hide a pile of 5 to 9 first, then take 1 or 2.")

    def describe(self, before, event, players):
        return Text("A pile is hidden") if event.do == "hide" else Text("{sticks} taken", sticks=event.sticks)

    def cards(self, options):
        return {str(sticks): Text("A pile of {sticks}", sticks=sticks) for sticks in range(5, 10)}

    def reading(self, state, pending, card):
        return Reading.FACE_DOWN if state.pile is None else Reading.IGNORED

    def react(self, state, pending, sensed):
        hides = isinstance(sensed, Card) and state.pile is None
        return Reaction(None, (Hide(sticks=int(sensed.name)),) if hides else ())

    def view(self, state, pending, seat):
        return {"turn": len(state.taken) % state.seats, "hidden": state.pile is not None}

    def lights(self, state, pending):
        return [Light(f"seat:{len(state.taken) % state.seats}/{state.seats}", (255, 255, 255))]

    def act(self, state, pending, seed):
        chance = random.Random(f"{seed}/{len(state.taken)}")
        return Card(str(chance.randint(5, 9))) if state.pile is None else Take(sticks=chance.randint(1, 2))
