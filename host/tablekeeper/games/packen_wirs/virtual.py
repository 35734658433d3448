"""The cards and people of the virtual table. Their chips come from the seed, never from a real scan."""

import random

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import cards, events, inputs, rules
from tablekeeper.games.packen_wirs.cards import BREAK, LIFT, Trip
from tablekeeper.games.packen_wirs.pending import BUTTON_OF_MOVER, Pending, helper_seats, mover_to_scan
from tablekeeper.games.packen_wirs.state import Mover, State
from tablekeeper.games.values import Card, Pile, Press

_CLEAN_CARRIES = 0.75


def piles(state: State, pending: Pending, seed: str) -> list[Pile]:
    found = []
    if chip := _chip_to_scan(state, pending, seed):
        found.append(Pile(Text("The doorbell chips"), (chip,), face_down=True))
    if state.phase in ("load", "arrive"):
        offered = state.cheapest if state.phase == "load" else state.pile
        tags = tuple(cards.furniture_tag(item.card) for item in offered)
        found.append(Pile(Text("The furniture cards"), tags))
    if state.phase in ("turn", "moved") and (hand := _hand(state, seed)):
        found.append(Pile(state.turn.seat, hand))
    if state.has_stopped_on_stairs:
        ahead = rules.apply(state, events.Ring())
        # A break on the pad now would be taken for this turn's.
        found.append(Pile(ahead.turn.seat, tuple(card for card in _hand(ahead, seed) if card != BREAK)))
    return found


def act(state: State, pending: Pending, seed: str) -> Card | Press:
    if chip := _chip_to_scan(state, pending, seed):
        return Card(chip)
    if state.phase == "load":
        return Card(cards.furniture_tag(state.cheapest[0].card))
    if state.phase in ("turn", "moved"):
        return _finish_card(state, pending, seed) if pending.cards else _play(state, pending, seed)
    if state.phase == "arrive" and pending.seat is not None:
        if pending.furniture is None:
            return Card(cards.furniture_tag(state.pile[0].card))
        floor = random.Random(f"{seed}/floor/{len(state.done)}").randrange(len(state.edition.floors))
        return Press("ok" if floor == inputs.pointed_at(state, pending) else "up")
    wanted = _answer(state, seed)
    pointed = inputs.pointed_at(state, pending)
    if wanted == pointed:
        return Press("ok")
    lower = not wanted if state.phase == "carry" else state.phase == "bonus" and wanted < (pointed or 0)
    return Press("down" if lower else "up")


def _answer(state: State, seed: str) -> int:
    chance = random.Random(f"{seed}/{state.phase}/{len(state.done)}")
    if state.delivery is None:
        return chance.randrange(state.seats)
    if state.phase == "helper":
        return chance.choice(helper_seats(state))
    if state.phase == "carry":
        return int(chance.random() < _CLEAN_CARRIES)
    return chance.getrandbits(state.delivery.draws).bit_count()


def _chip_to_scan(state: State, pending: Pending, seed: str) -> str | None:
    name = mover_to_scan(state, pending) if state.phase in ("load", "turn") and not pending.cards else None
    return cards.chip_tag(_goal(state, state.mover(name), seed)) if name else None


def _goal(state: State, mover: Mover, seed: str) -> int:
    """The seed's chip. If the table scanned another, they try the doors that are left."""
    floors = range(1, len(state.edition.floors) + 1)
    order = random.Random(f"{seed}/{mover.load and mover.load.card}").sample(floors, len(floors))
    untried = [floor for floor in order if floor not in mover.wrong_doors]
    return untried[0] if untried else random.Random(f"{seed}/{len(mover.wrong_doors)}").choice(floors)


def _hand(state: State, seed: str) -> tuple[str, ...]:
    """Dealt afresh each turn, less the kinds of card that the turn has used up."""
    dealt = random.Random(f"{seed}/turn/{state.turn.number}").sample(cards.DECK, cards.HAND_SIZE)
    has_no_lift = state.turn.lifted or state.has_stopped_on_stairs
    spent = [*(cards.NUMBERS if state.turn.walked else ()), *([LIFT] if has_no_lift else ())]
    return tuple(sorted((card for card in dealt if card not in spent), key=cards.TRANSPORT.index))


def _best(state: State, hand: tuple[str, ...], seed: str) -> tuple[str, Trip, int] | None:
    """The card and trip that arrive, or else gain the most ground, and how many spaces that gains."""
    goals = {mover.name: state.edition.space_of(_goal(state, mover, seed)) for mover in state.movers}

    def gain(trip: Trip) -> int:
        return abs(goals[trip.mover] - state.mover(trip.mover).space) - abs(goals[trip.mover] - trip.space)

    plays = [(card, trip, gain(trip)) for card in hand if card != BREAK for trip in cards.trips(state, card)]
    return max(plays, key=lambda play: (play[1].space == goals[play[1].mover], play[2]), default=None)


def _play(state: State, pending: Pending, seed: str) -> Card | Press:
    hand = _hand(state, seed)
    best = _best(state, hand, seed)
    if state.turn.mover is None:
        return Card(best[0]) if best else Press("ok" if pending.asking == "pass" else "down")
    mover = state.mover(state.turn.mover)
    goal = _goal(state, mover, seed)
    if mover.space == state.edition.space_of(goal):
        return Press("ok") if mover.scanned else Card(cards.chip_tag(goal))
    if best and best[2] > 0:
        return Card(best[0])
    return Card(BREAK) if BREAK in hand and not rules.refusal_of(state, events.Rest()) else Press("ok")


def _finish_card(state: State, pending: Pending, seed: str) -> Press:
    best = _best(state, pending.cards[:1], seed)
    if best is None:
        return Press("ok")
    card, trip, _ = best
    if trip.mover != (state.turn.mover or pending.mover):
        return Press(BUTTON_OF_MOVER[trip.mover])
    if card == LIFT and pending.number == trip.floor:
        return Press("ok")
    return Press("up" if trip.upwards else "down")
