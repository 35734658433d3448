"""What the page and the lights may know. Of a face-down chip that is only whether it was scanned."""

from dataclasses import dataclass
from functools import cached_property

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import (
    arrival_inputs,
    cards,
    delivery_inputs,
    events,
    inputs,
    labels,
    rules,
    scoring,
)
from tablekeeper.games.packen_wirs.building import Building, draw_building
from tablekeeper.games.packen_wirs.cards import Trip
from tablekeeper.games.packen_wirs.edition import Furniture
from tablekeeper.games.packen_wirs.pending import (
    BUTTON_OF_MOVER,
    Pending,
    helper_seats,
    mover_to_load,
    mover_to_scan,
)
from tablekeeper.games.packen_wirs.stacks import Boxes, stack_of
from tablekeeper.games.packen_wirs.state import Delivery, Mover, Peek, Phase, State, Turn


@dataclass(frozen=True)
class MoverView:
    name: str
    label: Text
    button: str
    space: int
    floor: int | None
    load: Furniture | None
    in_play: bool
    scanned: bool
    bonus_stands: bool
    resting_for: int | None
    # Empty unless the table chose to be reminded.
    wrong_doors: tuple[int, ...]


@dataclass(frozen=True)
class View:
    options: events.Options
    phase: Phase
    turn: Turn
    seat: int
    # Where the mover has stopped on the stairs, the seat whose card would end this turn.
    next_seat: int | None
    movers: dict[str, MoverView]
    pile: tuple[Furniture, ...]
    cheapest: tuple[Furniture, ...]
    to_load: str | None
    to_scan: str | None
    pending: Pending
    # The number that a press of OK would enter.
    pointed: int | None
    # In referee-only mode, what it points among. In a delivery, what each shape's button would enter.
    answers: tuple[str | int, ...]
    answers_of_shapes: dict[str, int]
    # Where the waiting card can take a mover.
    reachable: tuple[Trip, ...]
    may_rest: bool
    delivery: Delivery | None
    helpers: tuple[int, ...]
    sheet: tuple[tuple[Delivery, tuple[int, ...]], ...]
    adjustments: tuple[int, ...]
    money: tuple[int, ...]
    winners: tuple[int, ...]
    # Only for the seat that has just rung.
    peek: Peek | None
    # By transport card, what it could do now, and what it could do for `next_seat`.
    trips: dict[str, tuple[Trip, ...]]
    next_trips: dict[str, tuple[Trip, ...]]

    @cached_property
    def building(self) -> Building:
        return draw_building(self.options.edition)

    @property
    def is_at_a_door(self) -> bool:
        """Whether this turn's mover stands where a ring could be answered."""
        return self.turn.mover is not None and self.movers[self.turn.mover].floor is not None

    def named(self, text: str) -> Text:
        return labels.named(self.options.edition, text)

    def resident(self, floor: int) -> Text:
        return labels.resident(self.options.edition, floor)

    def pieces(self, load: Furniture) -> list[Text]:
        return labels.stacked(load)

    def stack(self, load: Furniture) -> Boxes:
        return stack_of(load)


def view(state: State, pending: Pending, seat: int | None) -> View:
    outcome = scoring.outcome(state)
    ahead = rules.apply(state, events.Ring()) if state.has_stopped_on_stairs else None
    trips = _trips(state) if state.phase in ("turn", "moved") else {}
    waiting = trips.get(pending.cards[0], ()) if pending.cards else ()
    return View(
        options=state.options,
        phase=state.phase,
        turn=state.turn,
        seat=state.acting_seat,
        next_seat=ahead.acting_seat if ahead else None,
        movers={} if state.options.referee_only else {m.name: _mover_view(state, m) for m in state.movers},
        pile=state.pile,
        cheapest=state.cheapest,
        to_load=mover_to_load(state, pending) if state.phase == "load" else None,
        to_scan=mover_to_scan(state, pending) if state.phase in ("load", "turn") else None,
        pending=pending,
        pointed=inputs.pointed_at(state, pending),
        answers=tuple(arrival_inputs.answers(state, pending)) if state.phase == "arrive" else (),
        answers_of_shapes=delivery_inputs.answers_of_shapes(state, state.delivery) if state.delivery else {},
        reachable=tuple(trip for trip in waiting if pending.mover in (None, trip.mover)),
        may_rest=rules.refusal_of(state, events.Rest()) is None,
        delivery=state.delivery,
        helpers=tuple(helper_seats(state)),
        sheet=tuple((delivery, scoring.payout(delivery, state.seats)) for delivery in scoring.judged(state)),
        adjustments=state.adjustments,
        money=outcome.scores,
        winners=outcome.winners,
        peek=state.peek if state.peek and state.peek.seat == seat else None,
        trips=trips,
        next_trips=_trips(ahead) if ahead else {},
    )


def _trips(state: State) -> dict[str, tuple[Trip, ...]]:
    return {card: cards.trips(state, card) for card in (*cards.NUMBERS, cards.LIFT)}


def _mover_view(state: State, mover: Mover) -> MoverView:
    return MoverView(
        name=mover.name,
        label=labels.MOVERS[mover.name],
        button=BUTTON_OF_MOVER[mover.name],
        space=mover.space,
        floor=state.edition.floor_at(mover.space),
        load=mover.load,
        in_play=bool(mover.load or state.pile),
        scanned=mover.scanned,
        bonus_stands=rules.bonus_stands(state, mover),
        resting_for=mover.resting_for,
        wrong_doors=tuple(sorted(set(mover.wrong_doors))) if state.options.show_doors else (),
    )
