"""Entering a delivery by buttons.

OK gives the likeliest answer, and up and down point at another first. A shape gives its answer at once.
"""

from dataclasses import replace

from tablekeeper.games.packen_wirs import events
from tablekeeper.games.packen_wirs.pending import STEP_OF_BUTTON, Pending, attempt, helper_seats, stepped
from tablekeeper.games.packen_wirs.state import Delivery, State
from tablekeeper.games.values import Event, Reaction

_SHAPES = ("ball", "cube", "cone", "star")


def press(state: State, delivery: Delivery, pending: Pending, button: str) -> Reaction[Pending]:
    pointed = pointed_at(state, delivery, pending)
    if button in STEP_OF_BUTTON:
        return Reaction(replace(pending, number=_stepped(state, delivery, pointed, STEP_OF_BUTTON[button])))
    answer = pointed if button == "ok" else answers_of_shapes(state, delivery).get(button)
    return Reaction(Pending()) if answer is None else attempt(state, pending, _event(state, answer))


def answers_of_shapes(state: State, delivery: Delivery) -> dict[str, int]:
    if state.phase == "carry":
        # Only the last shape, so that a doubled press for the helper is hardly ever taken for a verdict.
        return {"star": 0}
    answers = helper_seats(state) if state.phase == "helper" else range(delivery.draws + 1)
    return dict(zip(_SHAPES, answers, strict=False))


def pointed_at(state: State, delivery: Delivery, pending: Pending) -> int:
    """The seat, the verdict or the coins that a press of OK would enter now."""
    if pending.number is not None:
        return pending.number
    if state.phase == "helper":
        return helper_seats(state)[0]
    if state.phase == "carry":
        return 1
    if delivery.floor is None:
        return 0
    bag = state.options.bag_coins + state.options.bag_buttons
    return min((delivery.draws + 1) * state.options.bag_coins // bag, delivery.draws)


def _stepped(state: State, delivery: Delivery, pointed: int, step: int) -> int:
    if state.phase == "helper":
        return stepped(helper_seats(state), pointed, step)
    if state.phase == "carry":
        return int(step > 0)
    return min(max(pointed + step, 0), delivery.draws)


def _event(state: State, answer: int) -> Event:
    if state.phase == "helper":
        return events.Helper(seat=answer)
    return events.Deliver(ok=bool(answer)) if state.phase == "carry" else events.Bonus(coins=answer)
