"""What each event does. Only `ring` reads a chip."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import checks, corrections, deliveries, events, scoring
from tablekeeper.games.packen_wirs.edition import Furniture
from tablekeeper.games.packen_wirs.state import HIGHEST_NUMBER, Delivery, Mover, Peek, State
from tablekeeper.games.values import Event, Finish, Refusal


def start(seats: int, options: events.Options) -> State:
    pile = tuple(sorted(options.edition.furniture, key=lambda item: item.pay))
    return State(seats, options, pile, adjustments=(0,) * seats)


def apply(state: State, event: Event) -> State:
    match event:
        case events.Load():
            return _load(state, event.mover, event.card)
        case events.Chip():
            return _chip(state, event.mover, event.floor)
        case events.Move():
            return _move(state, event.mover, event.steps)
        case events.Lift():
            return _lift(state, event.mover, event.floor)
        case events.Rest():
            return _rest(state)
        case events.Ring():
            return _ring(state, event.chip)
        case events.Pass():
            checks.require_phase(state, "turn")
            return deliveries.next_turn(replace(state, peek=None))
        case Finish():
            return _finish(state)
    mending = isinstance(event, events.CORRECTIONS)
    return corrections.apply(state, event) if mending else deliveries.apply(state, event)


def refusal_of(state: State, event: Event) -> Refusal | None:
    try:
        apply(state, event)
    except Refusal as refusal:
        return refusal
    return None


def _finish(state: State) -> State:
    if state.phase == "finished":
        raise checks.out_of_order(state)
    return replace(state, done=scoring.judged(state), delivery=None, peek=None, ended_early=True)


def _load(state: State, name: str, card: str) -> State:
    checks.require_phase(state, "load")
    mover = checks.named_mover(state, name)
    if mover.load:
        raise Refusal("already_loaded", mover=name)
    state, load = deliveries.take_from_pile(state, card, cheapest_only=True)
    turn = replace(state.turn, newly_loaded=(*state.turn.newly_loaded, name))
    return replace(state, turn=turn).with_mover(replace(mover, load=load))


def _chip(state: State, name: str, floor: int) -> State:
    checks.require_phase(state, "load", "turn")
    mover = checks.loaded_mover(state, name)
    if mover.scanned:
        raise Refusal("already_scanned", mover=name)
    checks.require_floor(state, floor)
    return state.with_mover(replace(mover, chip=floor))


def _move(state: State, name: str, steps: int) -> State:
    mover = checks.movable_mover(state, name)
    if state.turn.walked:
        raise Refusal("second_number")
    if not 1 <= abs(steps) <= HIGHEST_NUMBER:
        raise Refusal("no_such_number")
    if not 0 <= mover.space + steps <= state.edition.top_space:
        raise Refusal("off_the_path", mover=name)
    turn = replace(state.turn, mover=name, walked=True)
    return replace(state, turn=turn).with_mover(replace(mover, space=mover.space + steps))


def _lift(state: State, name: str, floor: int) -> State:
    mover = checks.movable_mover(state, name)
    if state.turn.lifted:
        raise Refusal("second_lift")
    here = state.edition.floor_at(mover.space)
    if here is None:
        raise Refusal("no_lift_door", mover=name)
    checks.require_floor(state, floor)
    if floor in (here, len(state.edition.floors)):
        raise Refusal("same_floor" if floor == here else "lift_to_top")
    moved = replace(mover, space=state.edition.space_of(floor), rode_lift=True)
    return replace(state, turn=replace(state.turn, mover=name, lifted=True)).with_mover(moved)


def _moved_mover(state: State) -> tuple[Mover, Furniture]:
    checks.require_phase(state, "moved")
    mover = state.mover(state.turn.mover or "")
    assert mover.load
    return mover, mover.load


def _rest(state: State) -> State:
    mover, _ = _moved_mover(state)
    if mover.resting_for is not None:
        raise Refusal("resting", mover=mover.name, seat=mover.resting_for)
    if sum(other.ready for other in state.movers) == 1:
        raise Refusal("last_awake", mover=mover.name)
    return state.with_mover(replace(mover, resting_for=state.turn.seat))


def _ring(state: State, shown: int | None) -> State:
    mover, load = _moved_mover(state)
    here = state.edition.floor_at(mover.space)
    if not mover.scanned and shown not in (None, here):
        raise Refusal("wrong_chip", mover=mover.name)
    if here is not None and here == (mover.chip or shown):
        draws = state.edition.floors[here - 1].bonus_draws if bonus_stands(state, mover) else 0
        return replace(state, delivery=Delivery(state.turn.seat, load, draws, mover.name, here), peek=None)
    if here is not None:
        state = state.with_mover(replace(mover, wrong_doors=(*mover.wrong_doors, here)))
    peek = Peek(state.turn.seat, mover.name, mover.chip) if mover.chip else None
    return deliveries.next_turn(replace(state, peek=peek))


def bonus_stands(state: State, mover: Mover) -> bool:
    """Whether the lift has not cost this mover's load its stair bonus."""
    if state.options.lift_spoils == "turn":
        return not (state.turn.lifted and state.turn.mover == mover.name)
    return not mover.rode_lift
