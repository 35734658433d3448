"""A video file, played at its own speed, over and over."""

import os
from pathlib import Path

import cv2

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.devices.camera.interface import FRAMES_PER_S, CameraError

_LONGEST_SIDE_PX = 4096


class VideoFile:
    has_noise = False

    def __init__(self, name: str, clock: Clock) -> None:
        self._name = name
        self._clock = clock
        if not os.path.isfile(os.path.expanduser(name)):  # noqa: PTH111, PTH113 (these never raise)
            raise CameraError(
                Text("There is no video file {name}.", name=name),
                Text('Give "usb:0", "pi", "phone" or the path of a video file.'),
            )
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "0")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self._capture = cv2.VideoCapture()
        self._read_s = clock.now_s()
        self._rewind()

    def read(self) -> Frame | None:
        self._clock.sleep(1 / FRAMES_PER_S)
        # After a pause it falls behind rather than decode all that it has missed.
        self._position_s += min(self._clock.now_s() - self._read_s, 1.0)
        self._read_s = self._clock.now_s()
        while self._grabbed <= self._position_s * self._frames_per_s:
            if not self._capture.grab():
                self._rewind()
                break
            self._grabbed += 1
        found, picture = self._capture.retrieve()
        return Frame.of_picture(picture) if found else None

    def close(self) -> None:
        self._capture.release()

    def _rewind(self) -> None:
        self._capture.open(str(Path(self._name).expanduser().absolute()), cv2.CAP_FFMPEG)
        sides = [self._capture.get(side) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)]
        if max(sides) > _LONGEST_SIDE_PX or not self._capture.grab():
            self.close()
            raise CameraError(
                Text("{name} cannot be played.", name=self._name),
                Text("Give an MP4 or AVI video of at most {side} pixels a side.", side=_LONGEST_SIDE_PX),
            )
        stated = self._capture.get(cv2.CAP_PROP_FPS)
        self._frames_per_s = stated if 0 < stated <= 240 else 30
        self._grabbed = 1
        self._position_s = 0.0
