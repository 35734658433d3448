"""What each event of ordinary play does."""

from dataclasses import replace

from tablekeeper.games.values import Event, Finish, Refusal
from tablekeeper.games.xactika import checks, corrections
from tablekeeper.games.xactika.deck import HAND_SIZE, SHAPES, count_of
from tablekeeper.games.xactika.events import (
    MOST_ROUNDS,
    AddRound,
    Bid,
    Call,
    Deal,
    Lay,
    Options,
    Play,
    StartRound,
)
from tablekeeper.games.xactika.state import PLAYING, Round, State
from tablekeeper.games.xactika.trick import Trick


def start(seats: int, options: Options) -> State:
    return State(seats, options, adjustments=(0,) * seats, rounds_to_play=options.rounds)


def apply(state: State, event: Event) -> State:
    match event:
        case StartRound():
            return state.with_round(_start_round(state, event.scan))
        case Deal():
            return state.with_round(_deal(state, event.card))
        case Bid():
            return state.with_round(_bid(state, event.tricks))
        case Play():
            return state.with_round(_play(state, event.card))
        case Lay():
            return state.with_round(_lay(state, event.seat, event.card))
        case Call():
            return state.with_round(_call(state, event.shape))
        case Finish():
            return _finish(state)
        case AddRound():
            return _add_round(state)
    return corrections.apply(state, event)


def _finish(state: State) -> State:
    if state.phase == "finished":
        raise Refusal("match_over")
    if state.in_round:
        unscored = (*state.unscored_revokes, *state.round.revokes)
        state = replace(state, rounds=state.rounds[:-1], unscored_revokes=unscored)
    return replace(state, rounds_to_play=len(state.rounds))


def _add_round(state: State) -> State:
    if state.rounds_to_play == MOST_ROUNDS:
        raise Refusal("too_many_rounds", most=MOST_ROUNDS)
    return replace(state, rounds_to_play=state.rounds_to_play + 1)


def _start_round(state: State, scan: bool) -> Round:
    if state.in_round:
        raise Refusal("round_under_way")
    checks.require_phase(state, "between")
    return state.new_round(len(state.rounds) + 1, scan=scan)


def _deal(state: State, card: str) -> Round:
    checks.require_phase(state, "deal", "bid", *PLAYING)
    current = state.round
    if current.bids or current.tricks or (current.scanned and current.phase != "deal"):
        raise Refusal("deal_over")
    checks.require_card(card)
    if card in current.dealt:
        raise Refusal("already_dealt")
    return replace(current, scanned=True, dealt=(*current.dealt, card))


def _bid(state: State, tricks: int) -> Round:
    if state.options.variant != "bid":
        raise Refusal("no_bidding")
    checks.require_phase(state, "bid")
    changed = replace(state.round, bids=(*state.round.bids, tricks))
    checks.require_bids(changed)
    return changed


def _play(state: State, card: str) -> Round:
    checks.require_phase(state, "play")
    trick = state.round.open_trick
    if trick.lacks_call:
        raise Refusal("call_due", seat=trick.leader)
    return _with_card(state.round, trick, card)


def _lay(state: State, seat: int, card: str) -> Round:
    checks.require_phase(state, *PLAYING)
    checks.require_seat(state, seat)
    current = _won_by_leading(state, seat) if state.phase == "winner" else state.round
    trick = current.open_trick
    if trick.is_complete:
        raise Refusal("call_due", seat=trick.leader)
    if seat != (due := trick.seat_at(len(trick.cards))):
        raise Refusal("out_of_turn", seat=due)
    laid = replace(trick, is_laid=True, is_leader_known=trick.is_leader_known or not trick.cards)
    return _with_card(current, laid, card)


def _won_by_leading(state: State, seat: int) -> Round:
    current = state.round
    if current.trick_number == HAND_SIZE:
        raise Refusal("winner_due", seat=current.turn)
    if seat not in current.open_trick.possible_winners:
        raise Refusal("cannot_have_won", seat=seat)
    return current.with_open_trick(replace(current.open_trick, shown_winner=seat))


def _with_card(current: Round, trick: Trick, card: str) -> Round:
    checks.require_unplayed(current, card)
    seat = trick.seat_at(len(trick.cards))
    if current.scanned and card not in current.hand(seat):
        raise Refusal("not_in_hand", seat=seat)
    if current.scanned and card not in legal_cards(current, seat):
        if trick.shape is None:
            raise Refusal("must_follow_any", seat=seat)
        count = count_of(trick.cards[0], trick.shape)
        raise Refusal("must_follow", seat=seat, shape=trick.shape, count=count)
    return current.with_open_trick(replace(trick, cards=(*trick.cards, card)))


def legal_cards(current: Round, seat: int) -> tuple[str, ...]:
    """The cards of a scanned hand that may go on the open trick, under any call that may have been made."""
    hand = current.hand(seat)
    trick = current.open_trick
    if not trick.cards or trick.is_complete:
        return hand
    # In a trick that the table settled by its word, any of these may have left the hand unseen.
    unseen = sum(seat not in closed.plays for closed in current.closed_tricks)
    legal: set[str] = set()
    for shape in (trick.shape,) if trick.shape else SHAPES:
        following = [card for card in hand if trick.matches(card, shape)]
        legal.update(following if len(following) > unseen else hand)
    return tuple(card for card in hand if card in legal)


def _call(state: State, shape: str) -> Round:
    checks.require_phase(state, *PLAYING)
    trick = state.round.open_trick
    if not trick.lacks_call:
        raise Refusal("play_due" if trick.cards else "nothing_led", seat=state.round.turn)
    checks.require_shape(shape)
    return state.round.with_open_trick(replace(trick, shape=shape))
