"""A match at one moment. Its only secrets are `Mover.chip` and `Peek.floor`, which no repr shows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from tablekeeper.games.packen_wirs.edition import Edition, Furniture
from tablekeeper.games.packen_wirs.events import Options

MOVERS = ("red", "blue", "green")
HIGHEST_NUMBER = 7
# Stands for the name of a card that the edition lacks.
UNLISTED = "?"

# "turn" is before a turn's first card and "moved" after it. "arrive" replaces both in referee-only mode.
Phase = Literal["load", "turn", "moved", "arrive", "helper", "carry", "bonus", "finished"]


@dataclass(frozen=True)
class Mover:
    name: str
    space: int = 0
    load: Furniture | None = None
    chip: int | None = field(default=None, repr=False)
    rode_lift: bool = False
    # The seat whose next turn ends its break.
    resting_for: int | None = None
    # The floors where it rang in vain with this load, in order.
    wrong_doors: tuple[int, ...] = ()

    @property
    def scanned(self) -> bool:
        return self.chip is not None

    @property
    def ready(self) -> bool:
        return self.load is not None and self.resting_for is None


@dataclass(frozen=True)
class Turn:
    seat: int = 0
    number: int = 1
    mover: str | None = None
    walked: bool = False
    lifted: bool = False
    # The movers loaded since the last turn, in order: a scanned chip is most likely theirs.
    newly_loaded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Delivery:
    seat: int
    load: Furniture
    draws: int
    # In referee-only mode the mover is not known, and the floor only if it was given.
    mover: str | None = None
    floor: int | None = None
    helper: int | None = None
    ok: bool | None = None
    coins: int = 0
    is_listed: bool = True


@dataclass(frozen=True)
class Peek:
    """The scanned chip that a seat has just earned a look at."""

    seat: int
    mover: str
    floor: int = field(repr=False)


@dataclass(frozen=True)
class State:
    seats: int
    options: Options
    # Cheapest first.
    pile: tuple[Furniture, ...]
    adjustments: tuple[int, ...]
    movers: tuple[Mover, ...] = tuple(map(Mover, MOVERS))
    turn: Turn = Turn()
    delivery: Delivery | None = None
    done: tuple[Delivery, ...] = ()
    peek: Peek | None = None
    ended_early: bool = False

    @property
    def edition(self) -> Edition:
        return self.options.edition

    @cached_property
    def phase(self) -> Phase:
        if self.delivery:
            if self.delivery.helper is None:
                return "helper"
            return "carry" if self.delivery.ok is None else "bonus"
        if self.ended_early or sum(done.is_listed for done in self.done) == len(self.edition.furniture) - 1:
            return "finished"
        if self.options.referee_only:
            return "arrive"
        if self.pile and any(mover.load is None for mover in self.movers):
            return "load"
        return "moved" if self.turn.mover else "turn"

    @property
    def acting_seat(self) -> int:
        return self.delivery.seat if self.delivery else self.turn.seat

    @property
    def has_stopped_on_stairs(self) -> bool:
        """Nobody can have arrived there, and only a break can still be played. So the ring may go unsaid."""
        if self.phase != "moved" or not self.turn.walked:
            return False
        return self.edition.floor_at(self.mover(self.turn.mover or "").space) is None

    @property
    def cheapest(self) -> tuple[Furniture, ...]:
        return tuple(item for item in self.pile if item.pay == self.pile[0].pay)

    def mover(self, name: str) -> Mover:
        return self.movers[MOVERS.index(name)]

    def with_mover(self, changed: Mover) -> "State":
        return replace(
            self, movers=tuple(changed if old.name == changed.name else old for old in self.movers)
        )
