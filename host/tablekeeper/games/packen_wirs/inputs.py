"""From tags, buttons and touches to events."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import arrival_inputs, cards, delivery_inputs, events, turn_inputs
from tablekeeper.games.packen_wirs.pending import (
    MOVER_OF_BUTTON,
    STEP_OF_BUTTON,
    Pending,
    attempt,
    mover_to_load,
    mover_to_scan,
    stepped,
    unscanned_movers,
)
from tablekeeper.games.packen_wirs.state import MOVERS, State
from tablekeeper.games.values import Card, Choice, Input, Press, Reaction, Reading, Refusal, Settled


def reading(state: State, pending: Pending, card: str | None) -> Reading:
    if state.phase in ("helper", "carry", "bonus", "finished"):
        # Cards are being tidied away and the chip laid beside its door.
        return Reading.IGNORED
    if card is None:
        return Reading.IGNORED if state.phase == "arrive" else Reading.FACE_DOWN
    furniture = cards.furniture_on(card)
    if any(mover.load and mover.load.card == furniture for mover in state.movers):
        return Reading.IGNORED
    if state.phase == "arrive" and furniture is None:
        return Reading.IGNORED
    return Reading.FACE_UP if cards.floor_on(card) is None else Reading.FACE_DOWN


def react(state: State, pending: Pending, sensed: Input) -> Reaction[Pending]:
    match sensed:
        case Card(card) if reading(state, pending, card) is not Reading.IGNORED:
            return _card(state, replace(pending, asking=None), card)
        case Press(button):
            return _press(state, pending, button)
        case Choice(name, value):
            return _choose(state, pending, name, value)
        case Settled(event):
            return turn_inputs.carry_on(state, pending, event)
    return Reaction(pending)


def pointed_at(state: State, pending: Pending) -> int | None:
    """The number that a press of OK would enter now."""
    if state.delivery:
        return delivery_inputs.pointed_at(state, state.delivery, pending)
    if state.phase == "arrive":
        return arrival_inputs.pointed_at(pending)
    return (pending.number or 0) if state.phase == "load" else pending.number


def _card(state: State, pending: Pending, card: str) -> Reaction[Pending]:
    if card in cards.TRANSPORT:
        return turn_inputs.add_card(state, pending, card)
    if (floor := cards.floor_on(card)) is not None:
        return _chip(state, pending, floor)
    furniture = cards.furniture_on(card) or ""
    if state.phase == "arrive":
        return arrival_inputs.name_furniture(state, pending, furniture)
    return attempt(state, pending, events.Load(mover=mover_to_load(state, pending) or "", card=furniture))


def _chip(state: State, pending: Pending, floor: int) -> Reaction[Pending]:
    if pending.cards:
        return Reaction(pending, refusal=Refusal("card_waiting"))
    if state.phase == "moved":
        return attempt(state, pending, events.Ring(chip=floor))
    if mover := mover_to_scan(state, pending):
        return attempt(state, pending, events.Chip(mover=mover, floor=floor))
    return Reaction(pending, refusal=Refusal("whose_chip" if unscanned_movers(state) else "no_chip_due"))


def _press(state: State, pending: Pending, button: str) -> Reaction[Pending]:
    if state.phase in ("turn", "moved"):
        return turn_inputs.press(state, pending, button)
    if state.delivery:
        return delivery_inputs.press(state, state.delivery, pending, button)
    if state.phase != "load":
        return arrival_inputs.press(state, pending, button) if state.phase == "arrive" else Reaction(pending)
    if button in MOVER_OF_BUTTON:
        return Reaction(replace(pending, mover=MOVER_OF_BUTTON[button]))
    if button in STEP_OF_BUTTON:
        place = stepped(range(len(state.cheapest)), pending.number or 0, STEP_OF_BUTTON[button])
        return Reaction(replace(pending, number=place))
    if button == "ok":
        card = state.cheapest[pending.number or 0].card
        return attempt(state, pending, events.Load(mover=mover_to_load(state, pending) or "", card=card))
    return Reaction(pending)


def _choose(state: State, pending: Pending, name: str, value: str | int | None) -> Reaction[Pending]:
    match name, value:
        case "card", str(card) if card in cards.TRANSPORT:
            # A second tap means a change of mind, not a second card.
            return turn_inputs.add_card(state, Pending(), card)
        case "mover", str(mover) if mover in MOVERS and state.phase in ("load", "turn") and not pending.cards:
            return Reaction(replace(pending, mover=mover, asking=None))
        case "seat", int(seat) if state.phase == "arrive":
            return arrival_inputs.name_seat(state, pending, seat)
        case "furniture", str() | int() as card_or_pay if state.phase == "arrive":
            return arrival_inputs.name_furniture(state, pending, card_or_pay)
        case "floor", int(floor) if state.phase == "arrive":
            return arrival_inputs.name_floor(state, pending, floor)
        case "clear", _:
            return Reaction(Pending())
    return Reaction(pending)
