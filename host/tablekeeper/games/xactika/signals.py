"""Lights and sounds, made from the public view alone."""

from tablekeeper.games.seat_styles import seat_light
from tablekeeper.games.values import Cue, Light
from tablekeeper.games.xactika.deck import SHAPES
from tablekeeper.games.xactika.state import State
from tablekeeper.games.xactika.view import View

BLUE = (0, 60, 255)
RED = (255, 0, 0)
GREEN = (0, 255, 0)
GOLD = (255, 160, 0)
VIOLET = (170, 0, 255)


def lights(view: View) -> list[Light]:
    accused = [Light(_at(view, revoke.seat), RED, "blink") for revoke in view.open_revokes]
    return [*accused, *_of_play(view)]


def _at(view: View, seat: int) -> str:
    return f"seat:{seat}/{len(view.totals)}"


def _of_play(view: View) -> list[Light]:
    if view.phase == "finished":
        return [Light(_at(view, seat), GOLD, "pulse") for seat in view.winners]
    if view.bidder is not None and (view.phase == "bid" or view.number is not None):
        count = [Light(f"count:{view.pointed_bid}", GOLD)] if view.pointed_bid else []
        return [*count, seat_light(view.bidder, len(view.totals))]
    if view.turn is None:
        return [Light(_at(view, view.next_dealer), BLUE, "pulse")]
    if view.phase == "deal":
        return [Light(_at(view, view.turn), BLUE)]
    if view.number is not None:
        return [Light(_at(view, view.number), GREEN, "blink")]
    return _of_trick(view, view.turn)


def _of_trick(view: View, turn: int) -> list[Light]:
    trick = view.tricks[-1] if view.tricks else None
    if trick and trick.possible_winners:
        return [Light(_at(view, seat), GREEN, "pulse") for seat in trick.possible_winners]
    if trick and trick.closed and trick.plays and not trick.shape:
        return [Light(_at(view, turn), GREEN)]
    shown = [seat_light(turn, len(view.totals), "blink" if view.phase == "call" else "steady")]
    if trick and not trick.closed and trick.shape and trick.best_seat is not None:
        shown += [
            Light(_at(view, trick.best_seat), GREEN, "pulse"),
            Light(f"button:{SHAPES.index(trick.shape)}", VIOLET),
        ]
    return shown


def cues(before: State, after: State) -> list[Cue]:
    if after.phase == "finished" and before.phase != "finished":
        return [Cue("finished")]
    if len(after.round.open_revokes) > len(before.round.open_revokes) and before.in_round:
        return [Cue("refused")]
    won = before.in_round and sum(after.round.tricks_won) > sum(before.round.tricks_won)
    return [Cue("won")] if won else []
