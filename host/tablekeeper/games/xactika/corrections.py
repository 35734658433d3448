"""Shortcuts for keeping score without the cards, and corrections to the latest round."""

from dataclasses import replace

from tablekeeper.games.values import Event, Refusal
from tablekeeper.games.xactika import checks, events, reflow
from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.state import Round, State

LARGEST_ADJUSTMENT = 999


def apply(state: State, event: Event) -> State:
    if isinstance(event, events.Adjust):
        return _adjust(state, event)
    if not state.rounds:
        raise Refusal("no_round")
    return state.with_round(_corrected(state, event))


def _corrected(state: State, event: Event) -> Round:
    match event:
        case events.TrickWinner():
            return _trick_winner(state, event.seat, event.trick)
        case events.RoundTricks():
            return _round_tricks(state, event.tricks)
        case events.ChangeBid():
            return _change_bid(state, event.seat, event.tricks)
        case events.DropDeal():
            return _drop_deal(state)
        case events.Redeal():
            checks.require_phase(state, "deal", "bid", "play", "call")
            return state.new_round(state.round.number, scan=event.scan)
    _require_cards_count(state)
    return reflow.mend(state.round, event)


def _require_cards_count(state: State) -> None:
    checks.require_phase(state, "play", "call", "between", "finished")
    if state.round.ruled_counts:
        raise Refusal("round_counted")


def _adjust(state: State, event: events.Adjust) -> State:
    checks.require_seat(state, event.seat)
    if not 0 < abs(event.points) <= LARGEST_ADJUSTMENT:
        raise Refusal("adjustment_out_of_range", most=LARGEST_ADJUSTMENT)
    adjustments = list(state.adjustments)
    adjustments[event.seat] += event.points
    return replace(state, adjustments=tuple(adjustments))


def _trick_winner(state: State, seat: int, number: int | None) -> Round:
    checks.require_seat(state, seat)
    current = state.round
    if number is None or (state.in_round and number == current.trick_number):
        checks.require_phase(state, "play", "call")
        settled = current.with_open_trick(replace(current.open_trick, ruled_winner=seat))
        # A trick that came up short may be short because of a read missed at any earlier point.
        return _doubted(settled) if current.open_trick.cards else settled
    _require_cards_count(state)
    return _doubted(reflow.change_trick(current, number, ruled_winner=seat))


def _round_tricks(state: State, counts: tuple[int, ...]) -> Round:
    checks.require_phase(state, "play", "call", "between", "finished")
    if len(counts) != state.seats or min(counts) < 0 or sum(counts) != HAND_SIZE:
        raise Refusal("counts_not_eight", seats=state.seats)
    return _doubted(replace(state.round, ruled_counts=counts))


def _doubted(current: Round) -> Round:
    return replace(current, doubted_tricks=len(current.tricks))


def _change_bid(state: State, seat: int, tricks: int) -> Round:
    checks.require_seat(state, seat)
    if state.round.bid_of(seat) is None:
        raise Refusal("no_bid_to_change", seat=seat)
    bids = list(state.round.bids)
    bids[state.round.bid_index(seat)] = tricks
    changed = replace(state.round, bids=tuple(bids))
    checks.require_bids(changed)
    return changed


def _drop_deal(state: State) -> Round:
    if not (state.in_round and state.round.scanned):
        raise Refusal("no_scanned_deal")
    return replace(state.round, scanned=False, dealt=())
