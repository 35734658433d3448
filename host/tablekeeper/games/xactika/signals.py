"""Lights and sounds, made from the public view alone."""

from tablekeeper.games.values import Cue, Light
from tablekeeper.games.xactika.deck import SHAPES
from tablekeeper.games.xactika.state import State
from tablekeeper.games.xactika.view import View

WHITE = (255, 255, 255)
BLUE = (0, 60, 255)
GREEN = (0, 255, 0)
GOLD = (255, 160, 0)
VIOLET = (170, 0, 255)


def lights(view: View) -> list[Light]:
    def at(seat: int) -> str:
        return f"seat:{seat}/{len(view.totals)}"

    if view.phase == "finished":
        return [Light(at(seat), GOLD, "pulse") for seat in view.winners]
    if view.turn is None:
        return [Light(at(view.next_dealer), BLUE, "pulse")]
    if view.phase == "deal":
        return [Light(at(view.turn), BLUE)]
    if view.phase == "bid":
        count = [Light(f"count:{view.number}", GOLD)] if view.number else []
        return [*count, Light(at(view.turn), WHITE)]
    if view.number is not None:
        return [Light(at(view.number), GREEN, "blink")]
    shown = [Light(at(view.turn), WHITE, "blink" if view.phase == "call" else "steady")]
    trick = view.tricks[-1] if view.tricks else None
    if trick and not trick.closed and trick.shape and trick.best_seat is not None:
        shown += [
            Light(at(trick.best_seat), GREEN, "pulse"),
            Light(f"button:{SHAPES.index(trick.shape)}", VIOLET),
        ]
    return shown


def cues(before: State, after: State) -> list[Cue]:
    if after.phase == "finished" and before.phase != "finished":
        return [Cue("finished")]
    won = before.in_round and sum(after.round.tricks_won) > sum(before.round.tricks_won)
    return [Cue("won")] if won else []
