"""One descriptor for each kind of camera, and the way from a camera's name to an open camera.

The drivers themselves load OpenCV, so each is imported only when a camera is opened.
"""

import os
import re
import subprocess
import unicodedata
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.interface import Camera, CameraError
from tablekeeper.devices.camera.settings import CameraSettings

VIDEO_NODES = Path("/sys/class/video4linux")
PHONE = "phone"


class CameraDriver(ABC):
    # A recording plays only while a delivery is watched, so that each delivery sees it from the start.
    is_recording = False

    @abstractmethod
    def parse(self, name: str) -> str | None:
        """The port or file that the name stands for, or None if the name is not of this kind."""

    @abstractmethod
    def open(self, port: str, settings: CameraSettings, clock: Clock) -> Camera:
        """Raises CameraError, with advice on the fix."""

    def discover(self) -> list[str]:
        """Names for the settings, found without opening any camera."""
        return []

    def advise(self, port: str) -> tuple[Path, str] | None:
        """The node under /dev that the user must be able to open, and the group that grants it on a Pi."""
        return None


class _Webcam(CameraDriver):
    def parse(self, name: str) -> str | None:
        found = re.fullmatch(r"(?i:usb)(?::([0-9]{1,3}))?|(?i:usb:)?(/dev/(?!shm/).+)", _tidy(name))
        return found[2] or found[1] or "0" if found else None

    def open(self, port: str, settings: CameraSettings, clock: Clock) -> Camera:
        from tablekeeper.devices.camera.usb import UsbCamera

        return UsbCamera(int(port) if port.isdigit() else port, settings, clock)

    def discover(self) -> list[str]:
        """On Linux only. A webcam has a second node for its metadata, and a Pi a dozen for its codecs."""
        numbers = []
        for node in VIDEO_NODES.glob("video*"):
            with suppress(OSError, ValueError):
                on_usb = (node / "device" / "subsystem").resolve().name == "usb"
                if on_usb and int((node / "index").read_text()) == 0:
                    numbers.append(int(node.name.removeprefix("video")))
        return [f"usb:{number}" for number in sorted(numbers)]

    def advise(self, port: str) -> tuple[Path, str]:
        return Path(f"video{int(port)}" if port.isdigit() else port), "video"


class _PiModule(CameraDriver):
    def parse(self, name: str) -> str | None:
        return "" if _tidy(name).lower() == "pi" else None

    def open(self, port: str, settings: CameraSettings, clock: Clock) -> Camera:
        from tablekeeper.devices.camera.pi import PiCamera

        return PiCamera(settings)

    def discover(self) -> list[str]:
        try:
            listed = subprocess.run(
                ["rpicam-vid", "--list-cameras"], capture_output=True, timeout=3, check=False
            )
        except (OSError, subprocess.TimeoutExpired):
            return []
        return ["pi"] if re.search(rb"^\d+ : ", listed.stdout + listed.stderr, re.MULTILINE) else []


class _Phone(CameraDriver):
    def parse(self, name: str) -> str | None:
        return "" if _tidy(name).lower() == PHONE else None

    def open(self, port: str, settings: CameraSettings, clock: Clock) -> Camera:
        """The server, to which the phone sends, has a `PhoneCamera` of its own."""
        raise CameraError(
            Text("A phone is the camera, and it sends only to a running table."),
            Text("Start the table, and look at the page /room."),
        )


class _VideoFile(CameraDriver):
    is_recording = True

    def parse(self, name: str) -> str | None:
        # Never an address: OpenCV would open one on the network.
        looks_like_a_file = "://" not in name and re.search(r"/|\.[A-Za-z]\w{1,4}$", name)
        return name if looks_like_a_file or os.path.isfile(name) else None  # noqa: PTH113 (this never raises)

    def open(self, port: str, settings: CameraSettings, clock: Clock) -> Camera:
        from tablekeeper.devices.camera.video import VideoFile

        return VideoFile(port, clock)


DRIVERS = (_Webcam(), _PiModule(), _Phone(), _VideoFile())


@dataclass(frozen=True)
class CameraAddress:
    driver: CameraDriver
    port: str


def find_camera(name: str | None) -> CameraAddress | None:
    for driver in DRIVERS:
        if name and (port := driver.parse(name)) is not None:
            return CameraAddress(driver, port)
    return None


def is_video_file(name: str | None) -> bool:
    address = find_camera(name)
    return address is not None and address.driver.is_recording


def is_phone(name: str | None) -> bool:
    address = find_camera(name)
    return address is not None and isinstance(address.driver, _Phone)


def open_camera(settings: CameraSettings, clock: Clock) -> Camera:
    """Raises CameraError."""
    if settings.device is None:
        raise CameraError(Text("No camera is chosen."), Text("Choose one on the page /room."))
    if address := find_camera(settings.device):
        return address.driver.open(address.port, settings, clock)
    raise CameraError(
        Text("{name} is not the name of a camera.", name=settings.device),
        Text('Give "usb:0", "pi", "phone" or the path of a video file.'),
    )


def find_cameras() -> list[str]:
    return [name for driver in DRIVERS for name in driver.discover()]


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip()
