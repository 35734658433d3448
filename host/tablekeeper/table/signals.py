"""Lights and sounds, redrawn from each snapshot."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tablekeeper.devices.lights.markers import Marker, Step
from tablekeeper.games.values import Cue, Light
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.table.snapshot import Snapshot

if TYPE_CHECKING:
    from tablekeeper.devices.lights.link import LedLink
    from tablekeeper.devices.panel.panel import Panel

_REFUSAL_FLASH: list[Step] = [([Marker("ring", (255, 0, 0))], 0.25), ([], 0.1)] * 2
_QUESTION = [Marker("ring", (255, 110, 0), "blink")]


def markers_of(snapshot: Snapshot) -> list[Marker]:
    if snapshot.stored is None:
        return []
    if snapshot.has_question:
        return _QUESTION
    match = snapshot.stored.match
    return _markers(match.game.lights(match.state, snapshot.pending))


class LightShow:
    """A listener of the loop."""

    def __init__(self, link: "LedLink") -> None:
        self._link = link
        self._is_held = False

    def __call__(self, snapshot: Snapshot, cues: Sequence[Cue]) -> None:
        # First, so that the lights are free again to celebrate a payout.
        if holds_still(snapshot) != self._is_held:
            self._is_held = not self._is_held
            self._link.hold(self._is_held)
        steps: list[Step] = []
        for cue in cues:
            steps += [(_markers(lights), duration_s) for lights, duration_s in cue.steps]
            steps += _REFUSAL_FLASH if cue.sound == "refused" else []
        if steps:
            self._link.play(steps)
        self._link.show(markers_of(snapshot))


def holds_still(snapshot: Snapshot) -> bool:
    """Whether the camera is judging or being taught."""
    return CAMERA in snapshot.leases or (snapshot.camera is not None and snapshot.camera.holds_lights)


def play_sounds(panel: "Panel", _: Snapshot, cues: Sequence[Cue]) -> None:
    for cue in cues:
        if cue.sound:
            panel.sound(cue.sound)


def _markers(lights: Iterable[Light]) -> list[Marker]:
    return [Marker(light.place, light.colour, light.pattern) for light in lights]
