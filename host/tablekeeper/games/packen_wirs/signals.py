"""Lights and sounds, made from the public view alone."""

from typing import Literal

from tablekeeper.games.packen_wirs import cards, events
from tablekeeper.games.packen_wirs.state import MOVERS
from tablekeeper.games.packen_wirs.view import MoverView, View
from tablekeeper.games.seat_styles import seat_light
from tablekeeper.games.values import Colour, Cue, Event, Light

WHITE = (255, 255, 255)
GOLD = (255, 160, 0)
VIOLET = (170, 0, 255)
COLOURS = {"red": (255, 0, 0), "blue": (0, 60, 255), "green": (0, 255, 0)}
# So that the movers can be told apart without seeing colours.
PATTERNS: dict[str, Literal["steady", "blink", "pulse"]] = {
    "red": "steady",
    "blue": "blink",
    "green": "pulse",
}
STEP_S = 0.2
FLASH_S = 0.25
_DIMMED_BY = 4


def lights(view: View) -> list[Light]:
    return [*_movers(view), *_targets(view), *_ring(view)]


def _dimmed(colour: Colour) -> Colour:
    return colour[0] // _DIMMED_BY, colour[1] // _DIMMED_BY, colour[2] // _DIMMED_BY


def _marker(mover: MoverView) -> Light:
    colour = COLOURS[mover.name] if mover.resting_for is None else _dimmed(COLOURS[mover.name])
    return Light(f"space:{mover.space}", colour, PATTERNS[mover.name])


def _movers(view: View, without: str | None = None) -> list[Light]:
    return [_marker(mover) for mover in view.movers.values() if mover.in_play and mover.name != without]


def _targets(view: View) -> list[Light]:
    if view.delivery and view.delivery.mover:
        return [Light(f"space:{view.movers[view.delivery.mover].space}", GOLD)]
    floors = {trip.space: trip.floor for trip in view.reachable}
    if view.pending.cards[:1] != (cards.LIFT,):
        return [Light(f"space:{space}", WHITE) for space in floors]
    return [
        Light(f"space:{space}", VIOLET, "blink" if floor == view.pointed else "steady")
        for space, floor in floors.items()
    ]


def _seat(view: View, seat: int) -> str:
    return f"seat:{seat}/{len(view.money)}"


def _count(number: int | None, colour: Colour) -> list[Light]:
    return [Light(f"count:{number}", colour)] if number else []


def _button(mover: str) -> Light:
    return Light(f"button:{MOVERS.index(mover)}", COLOURS[mover], PATTERNS[mover])


def _ring(view: View) -> list[Light]:
    if view.phase == "finished":
        return [Light(_seat(view, seat), GOLD, "pulse") for seat in view.winners]
    if view.to_load:
        return [_button(view.to_load), *_count((view.pointed or 0) + 1 if view.cheapest[1:] else None, GOLD)]
    if view.phase == "arrive" and view.pending.seat is not None:
        return [seat_light(view.pending.seat, len(view.money)), *_count((view.pointed or 0) + 1, GOLD)]
    if view.phase == "arrive":
        return [] if view.pointed is None else [seat_light(view.pointed, len(view.money), "blink")]
    seat = view.seat if view.next_seat is None else view.next_seat
    player = seat_light(seat, len(view.money), "blink" if view.pending.asking == "pass" else "steady")
    return _delivery_ring(view, player) if view.delivery else [player, *_turn_ring(view)]


def _turn_ring(view: View) -> list[Light]:
    if view.pointed:
        return _count(view.pointed, VIOLET)
    movers = dict.fromkeys(trip.mover for trip in view.reachable)
    lift = [Light("button:3", VIOLET)] if view.pending.cards[:1] == (cards.LIFT,) else []
    return [*map(_button, movers), *lift]


def _delivery_ring(view: View, player: Light) -> list[Light]:
    if view.phase == "bonus":
        return [Light(player.place, GOLD, "pulse"), *_count(view.pointed, GOLD)]
    if view.delivery and view.delivery.helper is not None:
        if view.pending.number is not None:
            return [
                Light("ring", COLOURS["green"]) if view.pointed else Light("ring", COLOURS["red"], "blink")
            ]
        return [player, seat_light(view.delivery.helper, len(view.money))]
    return [player, Light(_seat(view, view.pointed or 0), GOLD, "blink")]


def cues(before: View, event: Event, after: View) -> list[Cue]:
    if after.phase == "finished" and before.phase != "finished":
        return [Cue("finished")]
    match event:
        case events.Move() | events.Lift():
            return [_journey(before, event, after)]
        case events.Ring() if after.delivery and after.delivery.mover:
            others = _movers(after, after.delivery.mover)
            space = after.movers[after.delivery.mover].space
            flash = (*others, Light(f"space:{space}", GOLD), Light("ring", GOLD))
            return [Cue("won", ((flash, FLASH_S), (tuple(others), FLASH_S)) * 2)]
        case events.Ring() | events.Pass():
            return [Cue("read")]
        case events.Deliver(ok=True):
            return [Cue("won")]
    return []


def _journey(before: View, event: events.Move | events.Lift, after: View) -> Cue:
    """On foot it lights every space on the way, and by lift every floor."""
    start = before.movers[event.mover].space
    end = after.movers[event.mover].space
    step = 1 if end > start else -1
    spaces = list(range(start + step, end + step, step))
    colour = COLOURS[event.mover]
    if isinstance(event, events.Lift):
        doors = {floor.space for floor in after.options.edition.floors}
        spaces = [space for space in spaces if space in doors]
        colour = VIOLET
    rest = (*_movers(after, event.mover), *_ring(after))
    # A mover that is passed gives way, since lights on one LED would take turns too slowly to be seen.
    frames = (
        (*(light for light in rest if light.place != place), Light(place, colour))
        for place in (f"space:{space}" for space in spaces)
    )
    return Cue(steps=tuple((frame, STEP_S) for frame in frames))
