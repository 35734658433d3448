"""How a camera is doing, for the page and for `doctor`."""

import threading
from contextlib import closing
from pathlib import Path

from tablekeeper.core.clock import SystemClock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.cameras import is_phone, is_video_file, open_camera
from tablekeeper.devices.camera.feed import DEVICE, Feed
from tablekeeper.devices.camera.settings import CameraSettings

_GIVE_UP_S = 3.4
_CLOSING_S = 0.4


def check_camera(settings: CameraSettings) -> Health:
    """Opens the camera and waits for a live picture that is not black, for under four seconds in all."""
    clock = SystemClock()
    done = threading.Event()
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
    if is_phone(settings.device):
        return Health(DEVICE, True, Text("The phone sends pictures."))
    if settings.device and is_video_file(settings.device):
        name = Path(settings.device).name
        return Health(DEVICE, True, Text("The video {name} stands in for a camera.", name=name))
    return Health(DEVICE, True, Text("The camera {name} gives pictures.", name=settings.device))
