"""Keeps a camera open and its newest frame at hand, and notices when it is unplugged, frozen or black."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.interface import Camera, CameraError

if TYPE_CHECKING:
    from tablekeeper.devices.camera.frames import Frame

DEVICE = "camera"
RETRY_S = 1.0
STALE_S = 1.0
FAULT_S = 2.0
# A camera may take seconds to give its first frame, and to find its exposure.
REOPEN_S = 6.0
REPLUG = Text("Check its cable, or plug it in again.")


class Feed:
    """One thread steps it. Any may read `newest` and `health`, which age even while that one is stuck."""

    def __init__(
        self, open_camera: Callable[[], Camera], clock: Clock, working: Health, advice: Text = REPLUG
    ) -> None:
        self._advice = advice
        self._open_camera = open_camera
        self._clock = clock
        self._working = working
        self._camera: Camera | None = None
        self._fault: CameraError | None = None
        self._last: Frame | None = None
        self._good: tuple[Frame, float] | None = None
        self._started_s = self._opened_s = clock.now_s()

    @property
    def newest(self) -> "Frame | None":
        good = self._good
        return good[0] if good and not self._fault and self._clock.now_s() - good[1] < STALE_S else None

    @property
    def health(self) -> Health | None:
        """`None` while the camera is starting."""
        good = self._good
        fault = self._fault
        give_up_s = good[1] + FAULT_S if good else self._started_s + REOPEN_S
        if fault is None and self._clock.now_s() < give_up_s:
            return self._working if good else None
        return self.complaint()

    def complaint(self) -> Health:
        """Why there is no good frame."""
        fault = self._fault or self._silence()
        return Health(DEVICE, False, fault.cause, fault.fix, self._working.simulated)

    def run(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                if not self.step():
                    stop.wait(RETRY_S)
        finally:
            self.close()

    def step(self) -> bool:
        """Reads once. False if the camera had to be closed, so that the next step opens it again."""
        try:
            if self._camera is None:
                self._camera = self._open_camera()
                self._opened_s = self._clock.now_s()
            if frame := self._camera.read():
                self._take(frame, self._camera.has_noise)
            if self._clock.now_s() - max(self._opened_s, self._good[1] if self._good else 0) > REOPEN_S:
                raise self._silence()
        except CameraError as error:
            self._fault = error
        except Exception as error:
            # Drivers raise all sorts when a camera is pulled out, and none of it may end the reconnecting.
            cause = Text("The camera has failed ({reason}).", reason=str(error).strip()[:200])
            self._fault = CameraError(cause, self._advice)
        else:
            return True
        self.close()
        return False

    def close(self) -> None:
        camera = self._camera
        self._camera = None
        if camera:
            camera.close()

    def _take(self, frame: "Frame", has_noise: bool) -> None:
        last = self._last
        self._last = frame
        # Also the first frame waits for a second that differs: it may be one that a stuck camera has kept.
        if not frame.is_black and not (has_noise and (last is None or frame.repeats(last))):
            self._good = (frame, self._clock.now_s())
            self._fault = None

    def _silence(self) -> CameraError:
        if self._last and self._last.is_black:
            return CameraError(
                Text("The camera's picture is black."), Text("Uncover the lens, or switch on the light.")
            )
        cause = Text("The camera's picture is frozen.") if self._last else Text("The camera sends nothing.")
        return CameraError(cause, self._advice)
