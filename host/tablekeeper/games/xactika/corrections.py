"""Shortcuts for keeping score without the cards, and corrections to the latest round."""

from dataclasses import replace

from tablekeeper.games.values import Event, Refusal
from tablekeeper.games.xactika import checks, events, reflow
from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.state import PLAYING, Round, State

LARGEST_ADJUSTMENT = 999


def apply(state: State, event: Event) -> State:
    if isinstance(event, events.Adjust):
        return _adjust(state, event)
    if isinstance(event, events.Mend) and event.next_leader is not None:
        checks.require_seat(state, event.next_leader)
    if not state.rounds:
        raise Refusal("no_round")
    return state.with_round(_corrected(state, event))


def _corrected(state: State, event: Event) -> Round:
    match event:
        case events.TrickWinner():
            return _trick_winner(state, event)
        case events.RoundTricks():
            return _round_tricks(state, event.tricks)
        case events.ChangeBid():
            return _change_bid(state, event.seat, event.tricks)
        case events.DropDeal():
            return _drop_deal(state)
        case events.Redeal():
            checks.require_phase(state, "deal", "bid", *PLAYING)
            return replace(state.new_round(state.round.number, scan=event.scan), upheld=state.round.upheld)
        case events.UpholdRevoke() | events.DismissRevoke():
            return _rule_on_revoke(state.round, event)
    _require_cards_count(state)
    return reflow.mend(state.round, event)


def _require_cards_count(state: State) -> None:
    checks.require_phase(state, *PLAYING, "between", "finished")
    if state.round.ruled_counts:
        raise Refusal("round_counted")


def _adjust(state: State, event: events.Adjust) -> State:
    checks.require_seat(state, event.seat)
    if not 0 < abs(event.points) <= LARGEST_ADJUSTMENT:
        raise Refusal("adjustment_out_of_range", most=LARGEST_ADJUSTMENT)
    adjustments = list(state.adjustments)
    adjustments[event.seat] += event.points
    return replace(state, adjustments=tuple(adjustments))


def _trick_winner(state: State, event: events.TrickWinner) -> Round:
    checks.require_seat(state, event.seat)
    current = state.round
    if event.trick is not None and not (state.in_round and event.trick == current.trick_number):
        _require_cards_count(state)
        return _doubted(reflow.change_trick(current, event.trick, event, ruled_winner=event.seat))
    checks.require_phase(state, *PLAYING)
    trick = current.open_trick
    if state.phase == "winner" and event.seat in trick.possible_winners:
        return current.with_open_trick(replace(trick, shown_winner=event.seat))
    settled = current.with_open_trick(replace(trick, ruled_winner=event.seat))
    # A trick that came up short may be short because of a read missed at any earlier point.
    return _doubted(settled) if trick.cards else settled


def _round_tricks(state: State, counts: tuple[int, ...]) -> Round:
    checks.require_phase(state, *PLAYING, "between", "finished")
    if len(counts) != state.seats or min(counts) < 0 or sum(counts) != HAND_SIZE:
        raise Refusal("counts_not_eight", seats=state.seats)
    return _doubted(replace(state.round, ruled_counts=counts))


def _doubted(current: Round) -> Round:
    # A card that was laid is known to be its seat's, whatever else was missed.
    if any(trick.is_laid for trick in current.tricks) and all(
        trick.is_laid or not trick.cards for trick in current.tricks
    ):
        return current
    return replace(current, doubted_tricks=len(current.tricks))


def _rule_on_revoke(current: Round, event: events.UpholdRevoke | events.DismissRevoke) -> Round:
    revoke = next((found for found in current.open_revokes if found.place == (event.trick, event.seat)), None)
    if revoke is None:
        raise Refusal("no_open_revoke")
    if isinstance(event, events.UpholdRevoke):
        return replace(current, upheld=(*current.upheld, revoke))
    return replace(current, dismissed=current.dismissed | {revoke.place})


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
