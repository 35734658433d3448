"""A delivery, from the choice of a helper to the next seat's turn."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import checks, events
from tablekeeper.games.packen_wirs.edition import MOST_MARKS, Furniture
from tablekeeper.games.packen_wirs.state import UNLISTED, Delivery, Mover, Phase, State, Turn
from tablekeeper.games.values import Event, Refusal

# Room for any bonus of a house that nobody has described. The published one's are not known.
_DRAWS_IN_AN_UNKNOWN_HOUSE = 19


def apply(state: State, event: Event) -> State:
    match event:
        case events.Arrive() | events.ArriveUnlisted():
            return _arrive(state, event)
        case events.Helper():
            return _helper(state, event.seat)
        case events.Deliver():
            judged = replace(_under_way(state, "carry"), ok=event.ok)
            return replace(state, delivery=judged) if judged.draws else _finish(state, judged)
        case events.Bonus():
            return _bonus(state, event.coins, event.bag_draws)
    raise TypeError(f"{event.do} is not an event of this game")


def take_from_pile(state: State, card: str, *, cheapest_only: bool) -> tuple[State, Furniture]:
    load = next((item for item in state.pile if item.card == card), None)
    if load is None:
        known = any(item.card == card for item in state.edition.furniture)
        raise Refusal("card_used" if known else "no_such_card")
    if cheapest_only and load not in state.cheapest:
        raise Refusal("not_cheapest", pay=state.pile[0].pay)
    return replace(state, pile=tuple(item for item in state.pile if item is not load)), load


def next_turn(state: State) -> State:
    seat = (state.acting_seat + 1) % state.seats
    movers = tuple(
        replace(mover, resting_for=None) if mover.resting_for == seat else mover for mover in state.movers
    )
    return replace(state, movers=movers, turn=Turn(seat, state.turn.number + 1), delivery=None)


def _under_way(state: State, phase: Phase) -> Delivery:
    checks.require_phase(state, phase)
    assert state.delivery
    return state.delivery


def _arrive(state: State, event: events.Arrive | events.ArriveUnlisted) -> State:
    checks.require_phase(state, "arrive")
    checks.require_seat(state, event.seat)
    # If the floor is not known, any bonus that the house has may be due.
    draws = max(floor.bonus_draws for floor in state.edition.floors)
    if isinstance(event, events.Arrive):
        state, load = take_from_pile(state, event.card, cheapest_only=False)
    elif 0 <= event.pay <= MOST_MARKS:
        load = Furniture(card=UNLISTED, pay=event.pay, pieces=())
        draws = _DRAWS_IN_AN_UNKNOWN_HOUSE if state.edition.is_stand_in else draws
    else:
        raise Refusal("pay_out_of_range", most=MOST_MARKS)
    if event.floor is not None:
        checks.require_floor(state, event.floor)
        draws = state.edition.floors[event.floor - 1].bonus_draws
    is_listed = isinstance(event, events.Arrive)
    return replace(state, delivery=Delivery(event.seat, load, draws, floor=event.floor, is_listed=is_listed))


def _helper(state: State, seat: int) -> State:
    delivery = _under_way(state, "helper")
    checks.require_seat(state, seat)
    if seat == delivery.seat:
        raise Refusal("own_helper", seat=seat)
    return replace(state, delivery=replace(delivery, helper=seat))


def _bonus(state: State, coins: int, bag_draws: int | None) -> State:
    delivery = _under_way(state, "bonus")
    if not 0 <= coins <= (delivery.draws if bag_draws is None else bag_draws) <= delivery.draws:
        raise Refusal("coins_out_of_range", most=delivery.draws)
    return _finish(state, replace(delivery, coins=coins))


def _finish(state: State, delivery: Delivery) -> State:
    if delivery.mover:
        state = state.with_mover(Mover(delivery.mover, resting_for=state.mover(delivery.mover).resting_for))
    return next_turn(replace(state, done=(*state.done, delivery)))
