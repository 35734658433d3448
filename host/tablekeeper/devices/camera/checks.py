"""Which cameras there are and how one is doing, for the page and for `doctor`."""

import re
import subprocess
import threading
from contextlib import closing, suppress
from pathlib import Path

from tablekeeper.core.clock import SystemClock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.feed import DEVICE, Feed
from tablekeeper.devices.camera.interface import is_video_file, open_camera
from tablekeeper.devices.camera.settings import CameraSettings

_GIVE_UP_S = 3.4
_CLOSING_S = 0.4
_VIDEO_NODES = Path("/sys/class/video4linux")


def check_camera(settings: CameraSettings) -> Health:
    """Opens the camera and waits for a live picture that is not black, for under four seconds in all."""
    clock, done = SystemClock(), threading.Event()
    feed = Feed(lambda: open_camera(settings, clock), clock, working(settings))
    found: list[Health] = []

    def look() -> None:
        with closing(feed):
            while not done.is_set() and feed.step() and not feed.newest:
                pass
            found.append(feed.health or feed.complaint())
            done.set()

    # On a thread, because a driver can block for longer than that.
    thread = threading.Thread(target=look, name="camera check", daemon=True)
    thread.start()
    done.wait(_GIVE_UP_S)
    done.set()
    thread.join(_CLOSING_S)
    return found[0] if found else feed.complaint()


def working(settings: CameraSettings) -> Health:
    if settings.device and is_video_file(settings.device):
        name = Path(settings.device).name
        return Health(DEVICE, True, Text("The video {name} stands in for a camera.", name=name))
    return Health(DEVICE, True, Text("The camera {name} gives pictures.", name=settings.device))


def find_cameras(video_nodes: Path = _VIDEO_NODES) -> list[str]:
    """Values for `device`, found without opening any camera. Webcams are listed on Linux only."""
    return [*(f"usb:{number}" for number in _webcams(video_nodes)), *(["pi"] if _has_pi_camera() else [])]


def _webcams(video_nodes: Path) -> list[int]:
    """A webcam has a second node for its metadata, and a Pi has a dozen more for its codecs."""
    numbers = []
    for node in video_nodes.glob("video*"):
        with suppress(OSError, ValueError):
            on_usb = (node / "device" / "subsystem").resolve().name == "usb"
            if on_usb and int((node / "index").read_text()) == 0:
                numbers.append(int(node.name.removeprefix("video")))
    return sorted(numbers)


def _has_pi_camera() -> bool:
    try:
        listed = subprocess.run(["rpicam-vid", "--list-cameras"], capture_output=True, timeout=3, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return bool(re.search(rb"^\d+ : ", listed.stdout + listed.stderr, re.MULTILINE))
