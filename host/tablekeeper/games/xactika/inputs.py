"""From cards on the readers, presses of buttons and trick counts to events."""

from dataclasses import replace

from tablekeeper.games.values import (
    Card,
    Choice,
    Event,
    Input,
    Press,
    Reaction,
    Reading,
    Refusal,
    Settled,
    Undo,
)
from tablekeeper.games.xactika import events, rules, shortcuts
from tablekeeper.games.xactika.deck import HAND_SIZE, SHAPES, is_card
from tablekeeper.games.xactika.pending import Pending
from tablekeeper.games.xactika.state import PLAYING, State


def reading(state: State, pending: Pending, card: str | None) -> Reading:
    current = state.round
    if not state.in_round or card in current.owners or card in pending.waiting:
        return Reading.IGNORED
    if state.phase == "deal":
        return Reading.IGNORED if card in current.dealt else Reading.FACE_DOWN
    if not current.tricks and card in current.dealt[-1:]:
        # The dealer's own last card, read once more as it is put down. The dealer never leads first.
        return Reading.IGNORED
    return Reading.FACE_DOWN if current.scanned or state.phase == "bid" else Reading.FACE_UP


def react(state: State, pending: Pending, sensed: Input) -> Reaction[Pending]:
    match sensed:
        case Card(card, seat) if is_card(card) and reading(state, pending, card) is not Reading.IGNORED:
            if state.phase == "deal":
                return _attempt(state, pending, events.Deal(card=card))
            if seat is not None:
                return _attempt(state, pending, events.Lay(seat=seat, card=card))
            return _play_in_order(state, pending, (*pending.waiting, card))
        case Press(button):
            return _press(state, pending, button)
        case Choice():
            return _choose(state, pending, sensed)
        case Settled(event):
            return _carry_on(state, pending, event)
    return Reaction(pending)


def pointed_bid(state: State, pending: Pending) -> int:
    """The bid that a press of OK would enter."""
    return state.coming_round.likeliest_bid if pending.number is None else pending.number


def _press(state: State, pending: Pending, button: str) -> Reaction[Pending]:
    if state.takes_bids:
        return _press_in_bidding(state, pending, button)
    if button in SHAPES:
        return _attempt(state, pending, events.Call(shape=button))
    if not state.in_round:
        wanted = button in ("ok", "up")
        return (
            _attempt(state, pending, events.StartRound(scan=button == "up")) if wanted else Reaction(pending)
        )
    if state.phase == "deal":
        return Reaction(pending, refusal=Refusal("deal_due", seat=state.round.turn))
    if button != "ok":
        return Reaction(replace(pending, number=_next_seat(state, pending.number, button)))
    if pending.number is None:
        return Reaction(pending)
    return _attempt(state, pending, events.TrickWinner(seat=pending.number))


def _press_in_bidding(state: State, pending: Pending, button: str) -> Reaction[Pending]:
    """The shapes bid 0 to 3 at once."""
    if button == "ok":
        return _attempt(state, pending, events.Bid(tricks=pointed_bid(state, pending)))
    if button not in SHAPES:
        stepped = pointed_bid(state, pending) + (1 if button == "up" else -1)
        return Reaction(replace(pending, number=min(max(stepped, 0), HAND_SIZE)))
    last_trick = state.round.tricks[-1] if state.round.tricks else None
    if last_trick and last_trick.lacks_call and len(last_trick.possible_winners) == 1:
        # This may be the last trick's call, which was not needed. So it waits for OK.
        return Reaction(replace(pending, number=SHAPES.index(button)))
    return _attempt(state, pending, events.Bid(tricks=SHAPES.index(button)))


def _next_seat(state: State, seat: int | None, arrow: str) -> int | None:
    among = state.round.open_trick.possible_winners if state.phase == "winner" else range(state.seats)
    # Stepping past the last seat points at nobody, so that a stray press can be taken back.
    seats = [None, *sorted(among)]
    return seats[(seats.index(seat if seat in seats else None) + (1 if arrow == "up" else -1)) % len(seats)]


def _choose(state: State, pending: Pending, choice: Choice) -> Reaction[Pending]:
    match choice:
        case Choice("clear_waiting"):
            return Reaction(replace(pending, waiting=(), number=None))
        case Choice("count" | "own_count", int(count), int(seat)) if _can_count(state, seat, count):
            counts = list(pending.counts or [None] * state.seats)
            counts[seat] = count
            pending = replace(pending, counts=tuple(counts))
            # The table's screen has an OK, since its counts may pass through 8 while they are put right.
            is_agreed = choice.name == "own_count" and None not in counts
            if is_agreed and sum(count or 0 for count in counts) == HAND_SIZE:
                return _save_counts(state, pending)
        case Choice("save_counts") if pending.counts:
            return _save_counts(state, pending)
    return Reaction(pending)


def _can_count(state: State, seat: int, count: int) -> bool:
    return state.coming_round.phase in PLAYING and 0 <= seat < state.seats and 0 <= count <= HAND_SIZE


def _save_counts(state: State, pending: Pending) -> Reaction[Pending]:
    counts = events.RoundTricks(
        tricks=tuple(count for count in pending.completed_counts if count is not None)
    )
    return _attempt(state, pending, *([] if state.in_round else [events.StartRound()]), counts)


def _attempt(state: State, pending: Pending, *wanted: Event) -> Reaction[Pending]:
    made: list[Event] = []
    try:
        for event in wanted:
            for step in (*shortcuts.lead_in(state, event), event):
                state = rules.apply(state, step)
                made.append(step)
    except Refusal as refusal:
        return Reaction(pending, refusal=refusal)
    rest = _carry_on(state, pending, wanted[-1])
    return replace(rest, events=(*made, *rest.events))


def _carry_on(state: State, pending: Pending, accepted: Event) -> Reaction[Pending]:
    if isinstance(accepted, Undo | events.Redeal):
        pending = replace(pending, counts=())
    waiting = tuple(card for card in pending.waiting if card not in state.round.owners)
    lacks_call = state.in_round and state.round.open_trick.lacks_call
    if not waiting or lacks_call or isinstance(accepted, events.Call | events.ChangeCall):
        played = _play_in_order(state, pending, waiting)
        return replace(played, waited=len(played.events))
    # The trick that they were waiting for is gone, so their seats are no longer known.
    return Reaction(_cleared(state, pending), refusal=Refusal("waiting_dropped", dropped=len(waiting)))


def _cleared(state: State, pending: Pending) -> Pending:
    """Counts last as long as their round."""
    return Pending(counts=pending.counts if state.phase in PLAYING else ())


def _play_in_order(state: State, pending: Pending, cards: tuple[str, ...]) -> Reaction[Pending]:
    plays: list[Event] = []
    for index, card in enumerate(cards):
        if not state.in_round:
            break
        if state.round.open_trick.lacks_call and state.phase != "winner":
            return Reaction(replace(_cleared(state, pending), waiting=cards[index:]), tuple(plays))
        try:
            state = rules.apply(state, events.Play(card=card))
        except Refusal as refusal:
            # The cards behind it would each go to the seat before their own.
            told = Refusal(refusal.code, **refusal.facts, dropped=len(cards) - index - 1)
            return Reaction(_cleared(state, pending), tuple(plays), told)
        plays.append(events.Play(card=card))
    return Reaction(_cleared(state, pending), tuple(plays))
