"""What every camera offers."""

from typing import TYPE_CHECKING, Protocol

from tablekeeper.core.errors import DeviceFault

if TYPE_CHECKING:
    from tablekeeper.devices.camera.frames import Frame

FRAMES_PER_S = 10


class CameraError(DeviceFault):
    """The camera gives no usable picture."""


class Camera(Protocol):
    # A sensor's noise makes every frame differ, so a repeated one means that it is stuck. A file has none.
    has_noise: bool

    def read(self) -> "Frame | None":
        """Waits a short while for the newest frame. Raises CameraError if the camera is gone."""

    def close(self) -> None: ...
