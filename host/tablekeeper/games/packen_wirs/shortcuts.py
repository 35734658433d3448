"""What people at the table need not enter, and what they seldom do."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import events
from tablekeeper.games.packen_wirs.pending import helper_seats
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event, Finish, Offer

_FINISH = Offer(Finish(), Text("End the match now"), Text("End the match now, with the money as it stands?"))


def lead_in(state: State, event: Event) -> Sequence[Event]:
    begins_a_turn = isinstance(event, events.Move | events.Lift | events.Pass)
    return (events.Ring(),) if begins_a_turn and state.has_stopped_on_stairs else ()


def follow_up(state: State) -> Event | None:
    if state.phase == "helper" and len(helper_seats(state)) == 1:
        return events.Helper(seat=helper_seats(state)[0])
    empty = [mover.name for mover in state.movers if mover.load is None]
    if state.phase == "load" and len(empty) == len(state.cheapest) == 1:
        return events.Load(mover=empty[0], card=state.cheapest[0].card)
    return None


def offers(state: State) -> Sequence[Offer]:
    return () if state.phase == "finished" else (_FINISH,)
