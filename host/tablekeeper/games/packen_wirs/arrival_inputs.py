"""Opening a delivery in referee-only mode: who, with which card, and at whose door."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import checks, events, rules
from tablekeeper.games.packen_wirs.pending import STEP_OF_BUTTON, Pending, attempt, stepped
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event, Reaction

# What the published cards pay.
USUAL_PAYS = range(2, 9)


def answers(state: State, pending: Pending) -> list[str | int]:
    """To the question that is open: seats, then cards and pays, then floors."""
    if pending.seat is None:
        return list(range(state.seats))
    if pending.furniture is None:
        return [*(item.card for item in state.pile), *(USUAL_PAYS if state.edition.is_stand_in else ())]
    return list(range(1, len(state.edition.floors) + 1))


def pointed_at(pending: Pending) -> int | None:
    """The place among the answers that OK would give. Nobody is likelier to deliver than another."""
    return 0 if pending.number is None and pending.seat is not None else pending.number


def press(state: State, pending: Pending, button: str) -> Reaction[Pending]:
    offered = answers(state, pending)
    place = pointed_at(pending)
    if button in STEP_OF_BUTTON:
        return Reaction(replace(pending, number=stepped(range(len(offered)), place, STEP_OF_BUTTON[button])))
    if button != "ok":
        return Reaction(Pending())
    if place is None:
        return Reaction(pending, refusal=checks.out_of_order(state))
    if pending.seat is None:
        return name_seat(state, pending, place)
    if pending.furniture is None:
        return name_furniture(state, pending, offered[place])
    return name_floor(state, pending, place + 1)


def name_seat(state: State, pending: Pending, seat: int) -> Reaction[Pending]:
    return _go_on(state, pending, Pending(seat=seat, furniture=pending.furniture))


def name_furniture(state: State, pending: Pending, card_or_pay: str | int) -> Reaction[Pending]:
    return _go_on(state, pending, Pending(seat=pending.seat, furniture=card_or_pay))


def name_floor(state: State, pending: Pending, floor: int) -> Reaction[Pending]:
    if pending.seat is None or pending.furniture is None:
        return Reaction(pending)
    return attempt(state, pending, _arrival(state, pending, floor))


def _go_on(state: State, before: Pending, pending: Pending) -> Reaction[Pending]:
    arrival = _arrival(state, pending)
    if refusal := rules.refusal_of(state, arrival):
        return Reaction(before, refusal=refusal)
    if pending.seat is None or pending.furniture is None or _floor_matters(state, pending.furniture):
        return Reaction(pending)
    return Reaction(Pending(), (arrival,))


def _floor_matters(state: State, card_or_pay: str | int) -> bool:
    # Whoever types a pay into the stand-in is playing in another house.
    if isinstance(card_or_pay, int) and state.edition.is_stand_in:
        return False
    return len({floor.bonus_draws for floor in state.edition.floors}) > 1


def _arrival(state: State, pending: Pending, floor: int | None = None) -> Event:
    """What has not been given yet is filled in with something legal, so that the rest can be checked."""
    seat = pending.seat or 0
    if isinstance(pending.furniture, int):
        return events.ArriveUnlisted(seat=seat, pay=pending.furniture, floor=floor)
    card = state.pile[0].card if pending.furniture is None else pending.furniture
    return events.Arrive(seat=seat, card=card, floor=floor)
