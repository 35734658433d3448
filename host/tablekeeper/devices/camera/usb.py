"""A USB webcam, through OpenCV."""

import math
import os
import sys

import cv2

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.devices.camera.interface import FRAMES_PER_S, CameraError
from tablekeeper.devices.camera.settings import CameraSettings

_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
# A grab that returns sooner than this took a frame that was already waiting in the driver's queue.
_QUEUED_S = 0.003
_LONGEST_QUEUE = 8
_FOCUSING_S = 2.0
_PERIOD_S = 0.9 / FRAMES_PER_S


class UsbCamera:
    has_noise = True

    def __init__(self, address: int | str, settings: CameraSettings, clock: Clock) -> None:
        self._name = f"usb:{address}"
        self._clock = clock
        self._due_s = clock.now_s()
        # OpenCV would otherwise wait ten seconds for each frame of a stuck camera.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
        # It would also print a warning at every attempt to reconnect.
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        on_linux = sys.platform == "linux"
        self._capture = cv2.VideoCapture(address, cv2.CAP_V4L2 if on_linux else cv2.CAP_ANY)
        if not self._capture.isOpened():
            self.close()
            raise CameraError(
                Text("The camera {name} cannot be opened.", name=self._name),
                Text('Plug it in, close any other program that uses it, and be in the group "video".'),
            )
        self._capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width_px)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height_px)
        self._capture.set(cv2.CAP_PROP_FPS, FRAMES_PER_S)
        # It focuses on the room once. Left on, it would hunt at every hand.
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._hold_focus_at_s: float | None = None
        if on_linux and self._capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            # The camera's own JPEG, undecoded.
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)

    def read(self) -> Frame | None:
        self._clock.sleep(max(0.0, self._due_s - self._clock.now_s()))
        self._grab_newest()
        self._hold_focus_once_found()
        self._due_s = self._clock.now_s() + _PERIOD_S
        try:
            found, data = self._capture.retrieve()
        except cv2.error:
            return None
        if not found or data is None:
            return None
        return Frame.of_picture(data) if data.shape[2:] == (3,) else Frame.of_jpeg(data.tobytes())

    def close(self) -> None:
        self._capture.release()

    def _hold_focus_once_found(self) -> None:
        """Counted from the first frame, since the lens moves only while the camera is streaming."""
        if self._hold_focus_at_s is None:
            self._hold_focus_at_s = self._clock.now_s() + _FOCUSING_S
        elif self._clock.now_s() >= self._hold_focus_at_s:
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._hold_focus_at_s = math.inf

    def _grab_newest(self) -> None:
        for _ in range(_LONGEST_QUEUE):
            asked_s = self._clock.now_s()
            if not self._capture.grab():
                raise CameraError(
                    Text("The camera {name} gives no pictures.", name=self._name),
                    Text("Check its cable, or plug it in again."),
                )
            if self._clock.now_s() - asked_s > _QUEUED_S:
                return
