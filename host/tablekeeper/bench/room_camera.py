"""The camera over the bench's room, and the lessons by which the real referee gets to know that room."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING

from tablekeeper.bench.room import DEPTH_MM, PICTURE_PX, WIDTH_MM, BenchRoom, Scene
from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.interface import FRAMES_PER_S, CameraError
from tablekeeper.rooms.shelf import NotTaught
from tablekeeper.rooms.syllabus import first_views, further_views

# Whatever loads OpenCV is imported on first use, so that a virtual table with no delivery never does.
if TYPE_CHECKING:
    from tablekeeper.devices.camera.frames import Frame
    from tablekeeper.vision import Picture, Profile


class BenchCamera:
    has_noise = True

    def __init__(self, room: BenchRoom, clock: Clock) -> None:
        import numpy as np

        self._room, self._clock = room, clock
        self._check_plug()
        self._noises = cycle(np.random.default_rng(0).integers(0, 5, (3, *PICTURE_PX[::-1], 3), np.uint8))
        self._noise = next(self._noises)
        self._drawn: tuple[Scene, Picture] | None = None

    def read(self) -> "Frame":
        import cv2

        from tablekeeper.bench.room_picture import draw_room
        from tablekeeper.devices.camera.frames import Frame

        self._clock.sleep(1 / FRAMES_PER_S)
        self._check_plug()
        scene, fault = self._room.scene, self._room.fault
        if self._drawn is None or (self._drawn[0] is not scene and fault != "frozen"):
            self._drawn = scene, draw_room(scene)
        if fault != "frozen":
            self._noise = next(self._noises)
        return Frame.of_picture(self._noise if fault == "covered" else cv2.add(self._drawn[1], self._noise))

    def close(self) -> None:
        self._drawn = None

    def _check_plug(self) -> None:
        if self._room.fault == "unplugged":
            raise CameraError(Text("The simulated camera is unplugged."), Text("Plug it in again."))


class BenchProfiles:
    """Teaches each piece when it is first asked about. A lesson given on the room's page stays in memory."""

    def __init__(self, room: BenchRoom) -> None:
        self._room = room
        self._taught: tuple[tuple[str, ...], Profile] | None = None
        self._saves = 0

    def version(self, pieces: Sequence[str]) -> object:
        return self._room.scene.names, frozenset(pieces), self._saves

    def load(self, pieces: Sequence[str]) -> "Profile":
        scene = self._room.scene
        pieces = [name for name in scene.names if name in pieces] or scene.names[: len(pieces)]
        known = self._taught[1] if self._taught and self._taught[0] == scene.names else None
        if untaught := [name for name in pieces if known is None or name not in known.pieces]:
            new = self._teach(scene, untaught)
            known = _joined(known, new) if known else new
            self._taught = scene.names, known
        if known is None:
            raise NotTaught
        return known

    def save(self, profile: "Profile") -> None:
        self._taught = self._room.scene.names, profile
        self._saves += 1

    def covers(self, profile: "Profile") -> Sequence[str]:
        return self._room.scene.names

    def _teach(self, scene: Scene, pieces: Sequence[str]) -> "Profile":
        from tablekeeper.bench.room_picture import corners_px, draw_room
        from tablekeeper.vision import Lesson, make_layout, teach

        room = {"width_mm": WIDTH_MM, "depth_mm": DEPTH_MM, "corners_px": corners_px(), "pieces": pieces}
        lesson = Lesson(make_layout(room))
        opening = list(filter(scene.can_open, pieces))
        for view in ("empty", "carpet", *first_views(pieces, opening), *further_views(pieces)):
            lesson = lesson.with_picture(view, draw_room(scene.posed_for(view)))
        return teach(lesson)


def _joined(known: "Profile", new: "Profile") -> "Profile":
    pieces = known.pieces | new.pieces
    layout = known.lesson.layout.model_copy(update={"pieces": list(pieces)})
    lesson = replace(known.lesson, layout=layout, files={**new.lesson.files, **known.lesson.files})
    return replace(known, lesson=lesson, pieces=pieces)
