"""What each event of ordinary play does."""

from dataclasses import replace

from tablekeeper.games.values import Event, Finish, Refusal
from tablekeeper.games.xactika import checks, corrections
from tablekeeper.games.xactika.deck import count_of
from tablekeeper.games.xactika.events import MOST_ROUNDS, AddRound, Bid, Call, Deal, Options, Play, StartRound
from tablekeeper.games.xactika.state import Round, State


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
    checks.require_phase(state, "deal", "bid", "play", "call")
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
    current = state.round
    trick = state.round.open_trick
    checks.require_unplayed(current, card)
    seat = trick.seat_at(len(trick.cards))
    if current.scanned and card not in current.hand(seat):
        raise Refusal("not_in_hand", seat=seat)
    if current.scanned and trick.shape and card not in legal_cards(current, seat):
        raise Refusal(
            "must_follow", seat=seat, shape=trick.shape, count=count_of(trick.cards[0], trick.shape)
        )
    return current.with_open_trick(replace(trick, cards=(*trick.cards, card)))


def legal_cards(current: Round, seat: int) -> tuple[str, ...]:
    """The cards of a scanned hand that may go on the open trick."""
    hand = current.hand(seat)
    following = tuple(filter(current.open_trick.follows, hand))
    # In a trick that the table settled by its word, any of these may have left the hand unseen.
    unseen = sum(seat not in trick.plays for trick in current.closed_tricks)
    return following if len(following) > unseen else hand


def _call(state: State, shape: str) -> Round:
    if state.phase == "play" and not state.round.open_trick.cards:
        raise Refusal("nothing_led", seat=state.round.turn)
    checks.require_phase(state, "call")
    checks.require_shape(shape)
    return state.round.with_open_trick(replace(state.round.open_trick, shape=shape))
