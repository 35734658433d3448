"""Half-entered input. It never holds a chip."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from tablekeeper.games.packen_wirs import rules
from tablekeeper.games.packen_wirs.state import MOVERS, State
from tablekeeper.games.values import Event, Reaction

MOVER_OF_BUTTON = dict(zip(("ball", "cube", "cone"), MOVERS, strict=True))
BUTTON_OF_MOVER = {mover: button for button, mover in MOVER_OF_BUTTON.items()}
LIFT_BUTTON = "star"
STEP_OF_BUTTON = {"up": 1, "down": -1}

Item = TypeVar("Item")


@dataclass(frozen=True)
class Pending:
    # Transport cards that have been slid and not yet played, in order.
    cards: tuple[str, ...] = ()
    mover: str | None = None
    upwards: bool | None = None
    # What up and down point at: a floor, a seat, a count of coins, a verdict, or a place in the pile.
    number: int | None = None
    # In referee-only mode, whose delivery it is, and the card that they carry or its pay.
    seat: int | None = None
    furniture: str | int | None = None
    # What the next OK confirms.
    asking: Literal["pass", "take_back"] | None = None
    # The last card could go to one mover only, whose button may yet be pressed out of habit.
    # That is nothing to take back, so it is not compared.
    is_mover_implied: bool = field(default=False, compare=False)


def attempt(state: State, pending: Pending, event: Event) -> Reaction[Pending]:
    refusal = rules.refusal_of(state, event)
    return Reaction(pending, refusal=refusal) if refusal else Reaction(Pending(), (event,))


def stepped(items: Sequence[Item], current: Item | None, step: int) -> Item:
    """The next item, round and round. From nothing, up gives the first and down the last."""
    if current is None or current not in items:
        return items[0 if step > 0 else -1]
    return items[(items.index(current) + step) % len(items)]


def mover_to_load(state: State, pending: Pending) -> str | None:
    empty = [mover.name for mover in state.movers if mover.load is None]
    return pending.mover if pending.mover in empty else next(iter(empty), None)


def unscanned_movers(state: State) -> tuple[str, ...]:
    return tuple(mover.name for mover in state.movers if mover.load and not mover.scanned)


def mover_to_scan(state: State, pending: Pending) -> str | None:
    """Whose chip the next one on the pad is, where that is clear."""
    unscanned = unscanned_movers(state)
    if pending.mover in unscanned:
        return pending.mover
    likely = [name for name in state.turn.newly_loaded if name in unscanned]
    if likely:
        return likely[0]
    return unscanned[0] if len(unscanned) == 1 else None


def helper_seats(state: State) -> list[int]:
    """The seats that may help, clockwise from the player who delivers."""
    return [(state.acting_seat + offset) % state.seats for offset in range(1, state.seats)]
