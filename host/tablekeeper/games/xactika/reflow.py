"""Mending the order of play.

Seats follow from order, so after a card is put in or taken out the later cards are laid into tricks
again. Calls stay with their trick numbers. A trick that the table settled by its word ends the shift.

A trick's winner is taken to have led the next, unless a seat's reader or `next_leader` says who did.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from tablekeeper.games.values import Event, Refusal
from tablekeeper.games.xactika import checks, events
from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.state import Round
from tablekeeper.games.xactika.trick import Trick


def mend(current: Round, event: Event) -> Round:
    match event:
        case events.InsertCard():
            tricks = _insert(current, event)
        case events.RemoveCard():
            tricks = _remove(current, event.card)
        case events.MoveCard():
            tricks = _move(current, event)
        case events.ReplaceCard():
            _require_played(current, event.card)
            checks.require_unplayed(current, event.by)
            tricks = _exchanged(current, {event.card: event.by})
        case events.SwapCards():
            _require_played(current, event.card, event.other)
            tricks = _exchanged(current, {event.card: event.other, event.other: event.card})
        case events.ChangeCall():
            checks.require_shape(event.shape)
            _index_of_place(current.tricks, event.trick, 1)
            return change_trick(current, event.trick, event, shape=event.shape)
        case events.TakeBack():
            return _take_back(current, event.card)
        case _:
            raise TypeError(f"not an event of Xactika: {event.do}")
    return _reseated(current, tricks, event.next_leader)


def change_trick(current: Round, number: int, event: events.Mend, **changes: Any) -> Round:
    if not 1 <= number <= len(current.tricks):
        raise Refusal("no_such_place")
    tricks = list(current.tricks)
    tricks[number - 1] = replace(tricks[number - 1], **changes)
    return _reseated(current, tricks, event.next_leader)


def first_lead_in_doubt(before: Round, after: Round) -> int | None:
    """The index of the first trick whose cards a correction has handed to another leader."""
    pairs = enumerate(zip(before.tricks, after.tricks, strict=False))
    return next((index for index, (old, new) in pairs if old.cards and old.leader != new.leader), None)


def _insert(current: Round, event: events.InsertCard) -> list[Trick]:
    checks.require_unplayed(current, event.card)
    tricks = [*current.closed_tricks, current.open_trick][:HAND_SIZE]
    index = _index_of_place(tricks, event.trick, event.position, spare=1)
    cards = list(current.owners)
    cards.insert(index, event.card)
    sizes = [len(trick.cards) for trick in tricks]
    absorbing = _end_of_shift(tricks, event.trick - 1)
    if event.position > current.seats or sizes[absorbing] == current.seats:
        raise Refusal("no_room_for_card")
    sizes[absorbing] += 1
    return _shifted(tricks, cards, sizes)


def _remove(current: Round, card: str) -> list[Trick]:
    _require_played(current, card)
    sizes = [len(trick.cards) for trick in current.tricks]
    giving = _end_of_shift(current.tricks, _index_of_trick(current, card))
    if not sizes[giving]:
        raise Refusal("trick_left_open")
    sizes[giving] -= 1
    return _shifted(current.tricks, [kept for kept in current.owners if kept != card], sizes)


def _move(current: Round, event: events.MoveCard) -> list[Trick]:
    _require_played(current, event.card)
    cards = [card for card in current.owners if card != event.card]
    cards.insert(_index_of_place(current.tricks, event.trick, event.position), event.card)
    return _shifted(current.tricks, cards, [len(trick.cards) for trick in current.tricks])


def _exchanged(current: Round, new_by_old: Mapping[str, str]) -> list[Trick]:
    return [
        replace(trick, cards=tuple(new_by_old.get(card, card) for card in trick.cards))
        for trick in current.tricks
    ]


def _take_back(current: Round, card: str) -> Round:
    _require_played(current, card)
    index = _index_of_trick(current, card)
    trick = current.tricks[index]
    kept = trick.cards[: trick.cards.index(card)]
    reopened = (replace(trick, cards=kept, ruled_winner=None, shown_winner=None),) if kept else ()
    return replace(
        current,
        tricks=(*current.tricks[:index], *reopened),
        doubted_tricks=min(current.doubted_tricks, index),
        dismissed=frozenset(place for place in current.dismissed if place[0] <= index),
    )


def _require_played(current: Round, *cards: str) -> None:
    if not all(card in current.owners for card in cards):
        raise Refusal("not_played")


def _index_of_trick(current: Round, card: str) -> int:
    return next(index for index, trick in enumerate(current.tricks) if card in trick.cards)


def _index_of_place(tricks: Sequence[Trick], number: int, position: int, spare: int = 0) -> int:
    if not (1 <= number <= len(tricks) and 1 <= position <= len(tricks[number - 1].cards) + spare):
        raise Refusal("no_such_place")
    return sum(len(trick.cards) for trick in tricks[: number - 1]) + position - 1


def _end_of_shift(tricks: Sequence[Trick], first: int) -> int:
    ruled = (index for index in range(first, len(tricks)) if tricks[index].ruled_winner is not None)
    return next(ruled, len(tricks) - 1)


def _shifted(tricks: Sequence[Trick], cards: list[str], sizes: list[int]) -> list[Trick]:
    laid = [
        _holding(trick, tuple(cards[end - size : end]))
        for trick, size, end in zip(tricks, sizes, accumulate(sizes), strict=True)
    ]
    return [trick for trick in laid if trick.cards or trick.ruled_winner is not None]


def _holding(trick: Trick, cards: tuple[str, ...]) -> Trick:
    """What was known about its old cards does not hold for others."""
    return replace(
        trick,
        cards=cards,
        shape=trick.shape if cards else None,
        shown_winner=trick.shown_winner if set(cards) == set(trick.cards) else None,
        is_leader_known=trick.is_leader_known and cards[:1] == trick.cards[:1],
    )


def _reseated(current: Round, tricks: list[Trick], next_leader: int | None) -> Round:
    changed = replace(current, tricks=_led(current, tricks, {}))
    index = first_lead_in_doubt(current, changed)
    if next_leader is not None and index is not None:
        leaders = {index: next_leader}
        if next_leader == current.tricks[index].leader:
            # Play went on as it was recorded, so no later trick changes hands either.
            leaders = {place: old.leader for place, old in enumerate(current.tricks) if old.cards}
        changed = replace(current, tricks=_led(current, tricks, leaders))
    # Checking the new seats against the scanned hands would let a preview be used to read them.
    return changed if changed.owners == current.owners else replace(changed, scanned=False, dealt=())


def _led(current: Round, tricks: list[Trick], leaders: Mapping[int, int]) -> tuple[Trick, ...]:
    """Each trick with its leader: the one in `leaders`, or the known one, or the last trick's winner."""
    led: list[Trick] = []
    for index, trick in enumerate(tricks):
        if led and led[-1].winner is None and led[-1].is_laid and trick.is_leader_known:
            led[-1] = replace(led[-1], shown_winner=trick.leader)
        winner = led[-1].winner if led else current.first_seat
        if winner is None:
            raise Refusal("trick_left_open")
        leader = leaders.get(index, trick.leader if trick.is_leader_known else winner)
        led.append(replace(trick, leader=leader, is_leader_known=trick.is_leader_known or leader != winner))
    return tuple(led)
