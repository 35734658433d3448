"""A practice opponent. It has the public view, its own hand and the chips that it has peeked at."""

from collections.abc import Mapping
from dataclasses import dataclass

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import events
from tablekeeper.games.packen_wirs.cards import BREAK, Trip
from tablekeeper.games.packen_wirs.state import HIGHEST_NUMBER
from tablekeeper.games.packen_wirs.view import View
from tablekeeper.games.practice import Advice


@dataclass(frozen=True)
class Knowledge:
    view: View
    hand: tuple[str, ...]
    # By mover, the floor on its chip.
    chips: Mapping[str, int]

    def floors_left(self, mover: str) -> list[int]:
        if mover in self.chips:
            return [self.chips[mover]]
        floors = range(1, len(self.view.options.edition.floors) + 1)
        return [floor for floor in floors if floor not in self.view.movers[mover].wrong_doors]

    def distance(self, mover: str, space: int) -> float:
        """The mean distance in spaces to the flats that this mover may still be bound for."""
        goals = [self.view.options.edition.space_of(floor) for floor in self.floors_left(mover)]
        return sum(abs(goal - space) for goal in goals) / len(goals)

    def arrival_chance(self, mover: str, floor: int | None) -> float:
        floors = self.floors_left(mover)
        return (floor in floors) / len(floors)

    def promise(self, trip: Trip) -> tuple[float, bool, float]:
        """Arriving comes first, then a look at a new chip, then ground gained."""
        here = self.view.movers[trip.mover].space
        gain = self.distance(trip.mover, here) - self.distance(trip.mover, trip.space)
        return self.arrival_chance(trip.mover, trip.floor), trip.mover not in self.chips, gain


def advise(known: Knowledge) -> Advice:
    view = known.view
    if view.phase == "helper":
        poorest = min(view.helpers, key=lambda seat: (view.money[seat], (seat - view.seat) % len(view.money)))
        return Advice(events.Helper(seat=poorest), Text("The helper is paid too, so pick whoever has least."))
    trips = [trip for card in known.hand for trip in view.trips.get(card, ())]
    best = max(trips, key=known.promise, default=None)
    if view.turn.mover:
        return _after_a_card(known, view.turn.mover, best)
    if best is None:
        return Advice(events.Pass(), Text("None of your cards can be played, so pass."))
    return Advice(best.event, _purpose(known, best))


def _after_a_card(known: Knowledge, name: str, best: Trip | None) -> Advice:
    mover = known.view.movers[name]
    chance = known.arrival_chance(name, mover.floor)
    if best and known.arrival_chance(name, best.floor) > chance:
        return Advice(best.event, _purpose(known, best))
    within_reach = name in known.chips and 0 < known.distance(name, mover.space) <= HIGHEST_NUMBER
    if within_reach and BREAK in known.hand and known.view.may_rest:
        reason = Text("{mover} is near its flat. A break keeps the others off it.", mover=mover.label)
        return Advice(events.Rest(), reason)
    return Advice(events.Ring(), Text("No second card would help. Ring the doorbell."))


def _purpose(known: Knowledge, trip: Trip) -> Text:
    mover = known.view.movers[trip.mover].label
    chance = known.arrival_chance(trip.mover, trip.floor)
    if chance == 1:
        return Text("The outlined move takes {mover} to its flat.", mover=mover)
    if chance:
        return Text("The outlined move takes {mover} to a door that may be the right one.", mover=mover)
    if trip.mover not in known.chips:
        return Text("The outlined move lets you ring and peek at the chip of {mover}.", mover=mover)
    return Text(
        "No single card arrives. The outlined move does most to bring {mover} near its flat.", mover=mover
    )
