"""Entering a turn: a card, then its mover and its way, each only where there is a choice."""

from dataclasses import replace

from tablekeeper.games.packen_wirs import cards, checks, events, rules
from tablekeeper.games.packen_wirs.cards import BREAK, LIFT, NUMBERS, Trip
from tablekeeper.games.packen_wirs.pending import (
    LIFT_BUTTON,
    MOVER_OF_BUTTON,
    STEP_OF_BUTTON,
    Pending,
    attempt,
)
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event, Reaction, Refusal


def add_card(state: State, pending: Pending, card: str) -> Reaction[Pending]:
    if state.phase not in ("turn", "moved"):
        return Reaction(pending, refusal=checks.out_of_order(state))
    if state.has_stopped_on_stairs and card != BREAK:
        return _begin_next_turn(state, pending, card)
    waiting = list(pending.cards)
    alike = [old for old in waiting if old == card or (old in NUMBERS and card in NUMBERS)]
    if alike:
        waiting[waiting.index(alike[0])] = card
    else:
        waiting.append(card)
    return _advance(state, replace(pending, cards=tuple(waiting), asking=None, is_mover_implied=False))


def press(state: State, pending: Pending, button: str) -> Reaction[Pending]:
    if button == "ok":
        return _confirm(state, pending)
    asked = pending.asking
    pending = replace(pending, asking=None)
    if button == LIFT_BUTTON:
        return Reaction(Pending()) if pending.cards == (LIFT,) else add_card(state, pending, LIFT)
    if button in MOVER_OF_BUTTON:
        return _pick_mover(state, pending, MOVER_OF_BUTTON[button])
    if button in STEP_OF_BUTTON and pending.cards:
        return _point(state, pending, STEP_OF_BUTTON[button])
    # Passing takes two different buttons, so that a doubled OK cannot cost the next player their turn.
    wants_to_pass = button == "down" and state.phase == "turn" and not asked
    return Reaction(Pending(asking="pass") if wants_to_pass else pending)


def carry_on(state: State, pending: Pending, accepted: Event) -> Reaction[Pending]:
    """After a whole event from the page, the cards slid behind the one that it played still count."""
    if not pending.cards or not isinstance(
        accepted, events.Lift if pending.cards[0] == LIFT else events.Move
    ):
        return Reaction(Pending())
    return _advance(state, Pending(cards=pending.cards[1:]))


def _begin_next_turn(state: State, pending: Pending, card: str) -> Reaction[Pending]:
    begun = add_card(rules.apply(state, events.Ring()), Pending(mover=pending.mover), card)
    if begun.refusal and not begun.pending.cards:
        return begun
    return replace(begun, events=(events.Ring(), *begun.events))


def _pick_mover(state: State, pending: Pending, name: str) -> Reaction[Pending]:
    if state.turn.mover not in (None, name):
        if state.has_stopped_on_stairs:
            # The next player names their mover before their card.
            return Reaction(Pending(mover=name))
        return Reaction(pending, refusal=Refusal("other_mover", mover=state.turn.mover))
    if pending.cards:
        return _advance(state, replace(pending, mover=name, number=None))
    if state.phase == "turn":
        return Reaction(replace(pending, mover=name))
    mover = state.mover(name)
    here = state.edition.floor_at(mover.space)
    if mover.scanned or here is None or pending.is_mover_implied:
        return Reaction(Pending())
    # For a chip that has no tag: the player shows it to the table.
    return attempt(state, pending, events.Ring(chip=here))


def _point(state: State, pending: Pending, step: int) -> Reaction[Pending]:
    if pending.cards[0] != LIFT:
        return _advance(state, replace(pending, upwards=step > 0))
    name = state.turn.mover or pending.mover
    if name is None:
        return Reaction(pending, refusal=Refusal("mover_due"))
    floors = [trip.floor or 0 for trip in cards.trips(state, LIFT, name)][::step]
    current = pending.number or state.edition.floor_at(state.mover(name).space) or 0
    beyond = (floor for floor in floors if (floor - current) * step > 0)
    return Reaction(replace(pending, number=next(beyond, floors[0])))


def _confirm(state: State, pending: Pending) -> Reaction[Pending]:
    if pending.asking == "take_back":
        return Reaction(Pending())
    if not pending.cards:
        return attempt(state, pending, events.Pass() if pending.asking == "pass" else events.Ring())
    name = state.turn.mover or pending.mover
    if name and pending.cards[0] == LIFT and pending.number:
        return _play(state, pending, events.Lift(mover=name, floor=pending.number))
    return Reaction(replace(pending, asking="take_back"), refusal=Refusal("card_unfinished"))


def _advance(state: State, pending: Pending) -> Reaction[Pending]:
    """Plays the first waiting card if nothing about it is left to choose."""
    if not pending.cards:
        return Reaction(Pending())
    card = pending.cards[0]
    name = state.turn.mover or pending.mover
    if card == BREAK:
        return _play(state, pending, events.Rest())
    possible = cards.trips(state, card, name)
    if not possible:
        return _refuse(state, pending, card, name)
    if name is None:
        if len({trip.mover for trip in possible}) > 1:
            return Reaction(pending)
        played = _advance(state, replace(pending, mover=possible[0].mover))
        return replace(played, pending=replace(played.pending, is_mover_implied=bool(played.events)))
    if card == LIFT:
        return _play(state, pending, possible[0].event) if len(possible) == 1 else Reaction(pending)
    return _walk(state, pending, possible)


def _walk(state: State, pending: Pending, possible: tuple[Trip, ...]) -> Reaction[Pending]:
    chosen = [trip for trip in possible if pending.upwards in (None, trip.upwards)]
    if not chosen:
        refusal = Refusal("off_the_path", mover=possible[0].mover)
        return Reaction(replace(pending, mover=None, upwards=None), refusal=refusal)
    return _play(state, pending, chosen[0].event) if len(chosen) == 1 else Reaction(pending)


def _refuse(state: State, pending: Pending, card: str, name: str | None) -> Reaction[Pending]:
    if name is None:
        return Reaction(Pending(), refusal=Refusal("card_useless"))
    refusal = rules.refusal_of(state, cards.attempts(state, card, name)[-1])
    # The card stays on the pad if another mover can use it.
    kept = pending.cards if cards.trips(state, card) else ()
    return Reaction(Pending(cards=kept), refusal=refusal)


def _play(state: State, pending: Pending, event: Event) -> Reaction[Pending]:
    try:
        after = rules.apply(state, event)
    except Refusal as refusal:
        return Reaction(Pending(), refusal=refusal)
    rest = _advance(after, Pending(cards=pending.cards[1:]))
    return replace(rest, events=(event, *rest.events))
