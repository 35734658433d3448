"""What every camera offers."""

import re
from typing import TYPE_CHECKING, Protocol

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceFault
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.settings import CameraSettings

if TYPE_CHECKING:
    from tablekeeper.devices.camera.frames import Frame

FRAMES_PER_S = 10
_USB = re.compile(r"usb(?::(?:(\d{1,3})|(/dev/.+)))?")


class CameraError(DeviceFault):
    """The camera gives no usable picture."""


class Camera(Protocol):
    # A sensor's noise makes every frame differ, so a repeated one means that it is stuck. A file has none.
    has_noise: bool

    def read(self) -> "Frame | None":
        """Waits a short while for the newest frame. Raises CameraError if the camera is gone."""

    def close(self) -> None: ...


def is_video_file(device: str) -> bool:
    return device != "pi" and not _USB.fullmatch(device)


def open_camera(settings: CameraSettings, clock: Clock) -> Camera:
    """Raises CameraError. The drivers are imported here because they load OpenCV."""
    from tablekeeper.devices.camera.pi import PiCamera
    from tablekeeper.devices.camera.usb import UsbCamera
    from tablekeeper.devices.camera.video import VideoFile

    if settings.device is None:
        raise CameraError(Text("No camera is chosen."), Text("Choose one on the page /room."))
    if settings.device == "pi":
        return PiCamera(settings)
    if usb := _USB.fullmatch(settings.device):
        return UsbCamera(usb[2] or int(usb[1] or 0), settings, clock)
    return VideoFile(settings.device, clock)
