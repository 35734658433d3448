"""The Raspberry Pi's camera module, which OpenCV cannot read, through a pipe from `rpicam-vid`."""

import os
import select
import subprocess

from tablekeeper.core.files import MEGABYTE
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.frames import JPEG_END, JPEG_START, Frame
from tablekeeper.devices.camera.interface import FRAMES_PER_S, CameraError
from tablekeeper.devices.camera.settings import CameraSettings

_PATIENCE_S = 0.25
_LIMIT_BYTES = 8 * MEGABYTE
_KEPT_LOG_BYTES = 2000


class PiCamera:
    has_noise = True

    def __init__(self, settings: CameraSettings) -> None:
        command = ["rpicam-vid", "--codec", "mjpeg", "-t", "0", "-n", "-o", "-", "-q", "90", "--flush"]
        command += ["--width", str(settings.width_px), "--height", str(settings.height_px)]
        # The whole sensor. Left to itself, a Camera Module 3 takes a crop no larger than the box.
        command += ["--mode", "1640:1232"]
        command += ["--framerate", str(FRAMES_PER_S), "--lens-position", f"{1000 / settings.focus_mm:.2f}"]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise CameraError(
                Text("The program rpicam-vid cannot be started."),
                Text("Install it with: sudo apt install rpicam-apps-lite"),
            ) from error
        assert self._process.stdout and self._process.stderr
        self._video = self._process.stdout
        self._log = self._process.stderr
        self._stream = bytearray()
        self._logged = b""

    def read(self) -> Frame | None:
        """Takes all that the pipe holds, and skips to its last whole frame."""
        wait_s = _PATIENCE_S
        while len(self._stream) < _LIMIT_BYTES and self._receive(wait_s):
            wait_s = 0
        end = self._stream.rfind(JPEG_END)
        if end < 0:
            if len(self._stream) >= _LIMIT_BYTES:
                self._stream.clear()
            return None
        data = bytes(self._stream[max(0, self._stream.rfind(JPEG_START, 0, end)) : end + 2])
        del self._stream[: end + 2]
        return Frame.of_jpeg(data)

    def close(self) -> None:
        self._video.close()
        self._log.close()
        self._process.terminate()
        try:
            self._process.wait(1)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _receive(self, wait_s: float) -> bool:
        # It logs a line for each frame, and would stall once that pipe was full.
        ready = select.select([self._video, self._log], [], [], wait_s)[0]
        said = os.read(self._log.fileno(), MEGABYTE) if self._log in ready else b""
        self._logged = (self._logged + said)[-_KEPT_LOG_BYTES:]
        if self._video not in ready:
            return bool(said)
        shown = os.read(self._video.fileno(), MEGABYTE)
        if not shown and not said:
            last_line = self._logged.decode(errors="replace").strip().rpartition("\n")[2]
            raise CameraError(
                Text("The Pi camera has stopped ({reason}).", reason=last_line[:200] or "rpicam-vid"),
                Text("Close any other program that uses it, or switch off and check its ribbon cable."),
            )
        self._stream += shown
        return True
