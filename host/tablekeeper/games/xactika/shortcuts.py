"""What people at the table need not enter, and what they seldom do."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.values import Clarification, Event, Finish, Offer
from tablekeeper.games.xactika import events, reflow, rules
from tablekeeper.games.xactika.state import State

_SCAN = Offer(
    events.StartRound(scan=True),
    Text("Scan the deal first"),
    Text("Scan the deal of this round?"),
    is_on_board=True,
)
_ADD_ROUND = Offer(events.AddRound(), Text("One more round"), Text("Play one more round?"))


def lead_in(state: State, event: Event) -> Sequence[Event]:
    is_next_trick = isinstance(event, events.TrickWinner) and event.trick is None
    if state.phase == "between" and (is_next_trick or isinstance(event, events.Bid | events.Play)):
        return (events.StartRound(),)
    if not isinstance(event, events.TrickWinner | events.RoundTricks) or not state.round.open_revokes:
        return ()
    # These put the cards in doubt. A revoke that the table has been told of must not vanish with that.
    remaining = rules.apply(state, event).round.revokes
    vanishing = [revoke for revoke in state.round.open_revokes if revoke not in remaining]
    return [events.UpholdRevoke(trick=revoke.trick, seat=revoke.seat) for revoke in vanishing]


def offers(state: State) -> Sequence[Offer]:
    longer = [_ADD_ROUND] if state.rounds_to_play < events.MOST_ROUNDS else []
    if state.phase == "finished":
        return longer
    question = Text("End the match now, with the scores as they stand?")
    if state.in_round:
        question = Text("End the match now? This round will not be scored.")
    finish = Offer(Finish(), Text("End the match now"), question)
    return [finish, *longer] if state.in_round else [_SCAN, finish, *longer]


def clarify(state: State, correction: Event) -> Clarification:
    if isinstance(correction, events.ReplaceCard) and correction.by in state.round.owners:
        correction = events.SwapCards(card=correction.card, other=correction.by)
    if not isinstance(correction, events.Mend):
        return Clarification(correction)
    answers = tuple(correction.model_copy(update={"next_leader": seat}) for seat in range(state.seats))
    before = state.round
    after = rules.apply(state, correction.model_copy(update={"next_leader": None})).round
    index = reflow.first_lead_in_doubt(before, after)
    if index is None:
        return Clarification(correction)
    if correction.next_leader is None:
        # Cards that have shifted were with the wrong seats already, so there is nothing to keep.
        has_shifted = isinstance(correction, events.InsertCard | events.RemoveCard) or (
            isinstance(correction, events.MoveCard)
            and before.tricks[index].cards != after.tricks[index].cards
        )
        correction = answers[(after if has_shifted else before).tricks[index].leader]
    question = Text("That changes who took trick {trick}. Who really led the next one?", trick=index)
    return Clarification(correction, question, answers)
