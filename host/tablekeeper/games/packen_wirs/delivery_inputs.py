"""Entering a delivery: up and down point at an answer, and OK gives it."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import checks, events, rules
from tablekeeper.games.packen_wirs.pending import STEP_OF_BUTTON, Pending, attempt, helper_seats, stepped
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Reaction


def press(state: State, pending: Pending, button: str) -> Reaction[Pending]:
    if state.phase == "finished":
        return Reaction(pending)
    if button in STEP_OF_BUTTON:
        return Reaction(replace(pending, number=_pointed(state, pending, STEP_OF_BUTTON[button])))
    if button == "ok":
        return _confirm(state, pending)
    # Any other button takes a half-given answer back.
    return Reaction(Pending())


def pointed_at(state: State, pending: Pending) -> int | None:
    """The number that a press of OK would enter now."""
    if pending.number is not None:
        return pending.number
    if state.phase == "helper" and state.seats == 2:
        return helper_seats(state)[0]
    starts_at_zero = state.phase in ("bonus", "load") or (
        state.phase == "arrive" and pending.seat is not None
    )
    return 0 if starts_at_zero else None


def name_seat(state: State, pending: Pending, seat: int) -> Reaction[Pending]:
    if pending.furniture is not None:
        return attempt(state, pending, events.Arrive(seat=seat, card=pending.furniture))
    refusal = rules.refusal_of(state, events.Arrive(seat=seat, card=state.pile[0].card))
    return Reaction(pending, refusal=refusal) if refusal else Reaction(Pending(seat=seat))


def name_furniture(state: State, pending: Pending, card: str) -> Reaction[Pending]:
    if pending.seat is not None:
        return attempt(state, pending, events.Arrive(seat=pending.seat, card=card))
    refusal = rules.refusal_of(state, events.Arrive(seat=0, card=card))
    return Reaction(pending if refusal else replace(pending, furniture=card), refusal=refusal)


def _pointed(state: State, pending: Pending, step: int) -> int:
    current = pointed_at(state, pending)
    if state.delivery is None:
        return stepped(range(state.seats if pending.seat is None else len(state.pile)), current, step)
    if state.phase == "helper":
        return stepped(helper_seats(state), current, step)
    if state.phase == "carry":
        return int(step > 0)
    return min(max((current or 0) + step, 0), state.delivery.draws)


def _confirm(state: State, pending: Pending) -> Reaction[Pending]:
    answer = pointed_at(state, pending)
    if answer is None:
        return Reaction(pending, refusal=checks.out_of_order(state))
    match state.phase:
        case "arrive" if pending.seat is None:
            return name_seat(state, pending, answer)
        case "arrive":
            return name_furniture(state, pending, state.pile[answer].card)
        case "helper":
            return attempt(state, pending, events.Helper(seat=answer))
        case "carry":
            return attempt(state, pending, events.Deliver(ok=bool(answer)))
    return attempt(state, pending, events.Bonus(coins=answer))
