"""The players' corrections to the record. Whether one is allowed never depends on what a chip says."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import checks, events
from tablekeeper.games.packen_wirs.edition import MOST_MARKS
from tablekeeper.games.packen_wirs.state import Mover, State
from tablekeeper.games.values import Event, Refusal


def apply(state: State, event: Event) -> State:
    match event:
        case events.ForgetChip():
            return _forget_chip(state, event.mover)
        case events.Place():
            return _place(state, event.mover, event.space)
        case events.Adjust():
            return _adjust(state, event.seat, event.marks)
    raise TypeError(f"{event.do} is not a correction")


def _on_its_way(state: State, name: str) -> Mover:
    if state.phase == "finished" or state.options.referee_only:
        raise checks.out_of_order(state)
    mover = checks.loaded_mover(state, name)
    if state.delivery and state.delivery.mover == name:
        raise Refusal("has_arrived", mover=name)
    return mover


def _forget_chip(state: State, name: str) -> State:
    mover = _on_its_way(state, name)
    if not mover.scanned:
        raise Refusal("not_scanned", mover=name)
    # The doors that it turned down were judged by the misread chip.
    state = state.with_mover(replace(mover, chip=None, wrong_doors=()))
    return replace(state, peek=None) if state.peek and state.peek.mover == name else state


def _place(state: State, name: str, space: int) -> State:
    mover = _on_its_way(state, name)
    if not 0 <= space <= state.edition.top_space:
        raise Refusal("no_such_space", last=state.edition.top_space)
    return state.with_mover(replace(mover, space=space))


def _adjust(state: State, seat: int, marks: int) -> State:
    checks.require_seat(state, seat)
    if not 1 <= abs(marks) <= MOST_MARKS:
        raise Refusal("adjustment_out_of_range", most=MOST_MARKS)
    adjustments = tuple(old + marks * (index == seat) for index, old in enumerate(state.adjustments))
    return replace(state, adjustments=adjustments)
