"""Whether the camera has the whole box in view. It looks once in each still scene."""

from dataclasses import dataclass

import numpy as np

from tablekeeper.core.clock import Clock
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.rooms.marks import Mark, mark
from tablekeeper.rooms.shelf import Room
from tablekeeper.rooms.stillness import Stillness
from tablekeeper.vision import Outline
from tablekeeper.vision.corners import propose_corners

# Later than the referee looks, so as not to hold it up.
_STILL_S = 1.0


@dataclass(frozen=True)
class Framed:
    # None unless the whole box is in view.
    box: Mark | None
    # Clockwise, by which the picture shows the box turned from the way that it was taught.
    quarter_turns: int = 0


class Framing:
    def __init__(self, room: Room, clock: Clock) -> None:
        self._room = room
        self._clock = clock
        self._stillness = Stillness()
        self._has_looked = False

    def see(self, frame: Frame) -> Framed | None:
        """None if there is nothing new to say."""
        still_for_s = self._stillness.still_for_s(frame, self._clock.now_s())
        if still_for_s is None:
            self._has_looked = False
        if self._has_looked or (still_for_s or 0) < _STILL_S or not (loading := self._room.referee()).done():
            return None
        self._has_looked = True
        referee = None if loading.exception() else loading.result()
        corners = referee.find_box(frame.picture) if referee else propose_corners(frame.picture)
        self._stillness.look_at(corners, frame)
        if not corners:
            return Framed(None)
        taught = tuple(referee.profile.lesson.layout.corners_px) if referee else corners
        turn_deg = np.angle(_top_edge(corners) / _top_edge(taught), deg=True)
        return Framed(mark("good", corners, frame.size_px), round(turn_deg / 90) % 4)


def _top_edge(corners: Outline) -> complex:
    return complex(*corners[1]) - complex(*corners[0])
