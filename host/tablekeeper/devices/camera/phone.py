"""A phone as the camera. Its page posts each frame to an inbox, which the feed reads like any camera."""

import io
import queue
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text

if TYPE_CHECKING:
    from tablekeeper.devices.camera.frames import Frame

LIMIT_FRAME_BYTES = 2_000_000
SIDES_PX = range(240, 2049)
MOST_FRAMES_PER_S = 15
WAKE_IT = Text("Wake the phone and open its camera page, or invite it again.")
_WAIT_S = 0.1


class PhoneCamera:
    """It outlives the feed, which closes and opens its camera whenever that has been silent."""

    has_noise = True

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._inbox: queue.Queue[bytes] = queue.Queue(maxsize=1)
        self._arrivals_s: deque[float] = deque(maxlen=MOST_FRAMES_PER_S)
        # Anticlockwise. They bring the box back to the way that it was taught, however the phone lies.
        self.quarter_turns = 0

    def is_due(self) -> bool:
        """Whether another frame is within the rate. Each yes counts towards it."""
        now_s = self._clock.now_s()
        if len(self._arrivals_s) == MOST_FRAMES_PER_S and now_s - self._arrivals_s[0] < 1:
            return False
        self._arrivals_s.append(now_s)
        return True

    def deliver(self, jpeg: bytes) -> None:
        """Takes the place of a frame that has not been read. Raises InputError."""
        if not all(side in SIDES_PX for side in _size_of(jpeg)):
            text = Text(
                "Send a JPEG of {least} to {most} pixels a side.", least=SIDES_PX[0], most=SIDES_PX[-1]
            )
            raise InputError(text)
        self.close()
        with suppress(queue.Full):
            self._inbox.put_nowait(jpeg)

    def open(self) -> "PhoneCamera":
        """A frame from before may be hours old."""
        self.close()
        return self

    def read(self) -> "Frame | None":
        from tablekeeper.devices.camera.frames import Frame

        try:
            return Frame.of_jpeg(self._inbox.get(timeout=_WAIT_S), self.quarter_turns)
        except queue.Empty:
            return None

    def close(self) -> None:
        with suppress(queue.Empty):
            self._inbox.get_nowait()


def _size_of(jpeg: bytes) -> tuple[int, int]:
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        return JpegImageFile(io.BytesIO(jpeg)).size
    except (OSError, SyntaxError, ValueError):
        return 0, 0
