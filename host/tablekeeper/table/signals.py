"""Lights and sounds, redrawn from each snapshot."""

from collections.abc import Iterable, Sequence

from tablekeeper.devices.lights import LedLink, Marker, Step
from tablekeeper.devices.panel import Panel
from tablekeeper.games.values import Cue, Light
from tablekeeper.table.snapshot import Snapshot

_REFUSAL_FLASH: list[Step] = [([Marker("ring", (255, 0, 0))], 0.25), ([], 0.1)] * 2
_QUESTION = [Marker("ring", (255, 110, 0), "blink")]


def markers_of(snapshot: Snapshot) -> list[Marker]:
    if snapshot.stored is None:
        return []
    if snapshot.question:
        return _QUESTION
    match = snapshot.stored.match
    return _markers(match.game.lights(match.state, snapshot.pending))


def show_lights(link: LedLink, snapshot: Snapshot, cues: Sequence[Cue]) -> None:
    steps: list[Step] = []
    for cue in cues:
        steps += [(_markers(lights), duration_s) for lights, duration_s in cue.steps]
        steps += _REFUSAL_FLASH if cue.sound == "refused" else []
    if steps:
        link.play(steps)
    link.show(markers_of(snapshot))


def play_sounds(panel: Panel, _: Snapshot, cues: Sequence[Cue]) -> None:
    for cue in cues:
        if cue.sound:
            panel.sound(cue.sound)


def _markers(lights: Iterable[Light]) -> list[Marker]:
    return [Marker(light.place, light.colour, light.pattern) for light in lights]
