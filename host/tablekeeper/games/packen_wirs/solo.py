"""What a real table holds besides the engine's state: hands, the deck, who has seen which chip, and luck."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random

from tablekeeper.games.packen_wirs import cards, chance, events, rules
from tablekeeper.games.packen_wirs.edition import STAND_IN, Edition, Furniture
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event, Refusal

_ENTRIES_KEPT = 40


@dataclass(frozen=True)
class Position:
    state: State
    seed: str
    hands: tuple[tuple[str, ...], ...] = field(repr=False)
    deck: tuple[str, ...] = field(default=(), repr=False)
    # Each seat and mover whose present chip that seat has seen.
    peeked: frozenset[tuple[int, str]] = frozenset()
    # The latest events, each with the state before it.
    entries: tuple[tuple[State, Event], ...] = ()

    def chips_known_to(self, seat: int) -> Mapping[str, int]:
        return {m.name: m.chip for m in self.state.movers if m.chip and (seat, m.name) in self.peeked}

    def luck(self, purpose: str) -> Random:
        return Random(f"{self.seed}/{purpose}/{self.state.turn.number}")

    def with_event(self, event: Event) -> "Position":
        entries = (*self.entries, (self.state, event))[-_ENTRIES_KEPT:]
        return replace(self, state=rules.apply(self.state, event), entries=entries)

    def with_hand(self, seat: int, hand: tuple[str, ...]) -> "Position":
        return replace(self, hands=(*self.hands[:seat], hand, *self.hands[seat + 1 :]))


def carry_percent(load: Furniture) -> int:
    """How often a carry comes off. Dearer cards show harder stacks; the figures are practice's own."""
    return 100 - 5 * load.pay


def start(seats: int, seed: str, edition: Edition = STAND_IN) -> Position:
    position = Position(
        rules.start(seats, events.Options(show_doors=True, edition=edition)), seed, ((),) * seats
    )
    for seat in range(seats):
        position = _refill(position, seat)
    return _settle(position)


def play(position: Position, move: Event) -> Position:
    before = position.state
    seat = position.state.acting_seat
    # The engine refuses first, as at a real table, where hands are not tracked.
    after = position.with_event(move)
    after = after.with_hand(seat, _hand_after(before, position.hands[seat], move))
    if isinstance(move, events.Ring) and before.turn.mover:
        peeked = position.peeked | {(seat, before.turn.mover)}
        after = replace(after, peeked=peeked)
    if isinstance(move, events.Ring | events.Pass):
        after = _refill(after, seat)
    return _settle(after)


def card_of(move: Event) -> str | None:
    if isinstance(move, events.Move):
        return next(card for card, number in cards.NUMBERS.items() if number == abs(move.steps))
    return (
        cards.LIFT
        if isinstance(move, events.Lift)
        else cards.BREAK
        if isinstance(move, events.Rest)
        else None
    )


def _hand_after(state: State, hand: tuple[str, ...], move: Event) -> tuple[str, ...]:
    if isinstance(move, events.Pass):
        if any(cards.trips(state, card) for card in hand if card != cards.BREAK):
            raise Refusal("can_play")
        # A hand of breaks could otherwise never change.
        return ()
    if (card := card_of(move)) is None:
        return hand
    if card not in hand:
        raise Refusal("not_in_hand")
    place = hand.index(card)
    return hand[:place] + hand[place + 1 :]


def _refill(position: Position, seat: int) -> Position:
    wanted = cards.HAND_SIZE - len(position.hands[seat])
    deck = position.deck
    if len(deck) < wanted:
        discards = list(cards.DECK)
        for card in sum(position.hands, deck):
            discards.remove(card)
        deck += tuple(position.luck("shuffle").sample(discards, len(discards)))
    hand = tuple(sorted(position.hands[seat] + deck[:wanted], key=cards.TRANSPORT.index))
    return replace(position.with_hand(seat, hand), deck=deck[wanted:])


def _settle(position: Position) -> Position:
    """Does all that is nobody's choice: the carry, the bonus, loading and the chips."""
    while event := _by_chance(position):
        position = position.with_event(event)
        if isinstance(event, events.Load):
            position = replace(position, peeked=frozenset(p for p in position.peeked if p[1] != event.mover))
    return position


def _by_chance(position: Position) -> Event | None:
    state = position.state
    if state.delivery and state.phase == "carry":
        return events.Deliver(ok=position.luck("carry").randrange(100) < carry_percent(state.delivery.load))
    if state.delivery and state.phase == "bonus":
        return chance.CHANCE.draw(state, state.delivery.draws, position.luck("bonus"))
    if state.phase not in ("load", "turn"):
        return None
    for mover in state.movers:
        if mover.load and not mover.scanned:
            floor = position.luck(mover.name).randint(1, len(state.edition.floors))
            return events.Chip(mover=mover.name, floor=floor)
        if not mover.load and state.pile:
            return events.Load(mover=mover.name, card=state.cheapest[0].card)
    return None
