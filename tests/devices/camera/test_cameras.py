"""Each driver over a stand-in for what lies beneath it: OpenCV's capture, `rpicam-vid`, a real video file."""

import os
import sys
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.devices.camera import checks
from tablekeeper.devices.camera.cameras import find_cameras, open_camera
from tablekeeper.devices.camera.checks import check_camera, working
from tablekeeper.devices.camera.feed import RETRY_S, Feed
from tablekeeper.devices.camera.frames import Frame, as_jpeg
from tablekeeper.devices.camera.interface import CameraError
from tablekeeper.devices.camera.settings import CameraSettings
from tests.support.server import wait_until

USB = CameraSettings(device="usb:0")


def grey(level):
    return np.full((120, 160, 3), level, np.uint8)


def level_of(frame):
    return round(float(frame.picture.mean()))


class Webcam:
    """Exposes 30 frames a second. Its driver queues four that are not fetched, and drops the rest."""

    def __init__(self):
        self.clock = BenchClock()
        self.fault = None
        self.offers_mjpg = True
        self.opened = 0

    def __call__(self, address, backend):
        self.opened += 1
        self.settings = {}
        self.queue = []
        self.counted = self.exposed
        return self

    @property
    def exposed(self):
        return int(self.clock.now_s() * 30 + 1e-6)

    def isOpened(self):  # noqa: N802
        return self.fault != "unplugged"

    def set(self, key, value):
        self.settings[key] = value

    def get(self, key):
        return self.settings[key] if self.offers_mjpg else 0

    def grab(self):
        if self.fault == "raising":
            raise cv2.error("select timeout")
        if self.fault in ("unplugged", "mute"):
            return False
        if not self.queue and self.counted == self.exposed:
            self.clock.sleep((self.exposed + 1) / 30 - self.clock.now_s())
        self.queue = [*self.queue, *range(self.counted + 1, self.exposed + 1)][:4]
        self.counted, self.number = self.exposed, self.queue.pop(0)
        return True

    def retrieve(self):
        picture = grey({"frozen": 99, "black": self.number % 2}.get(self.fault, 40 + self.number % 200))
        if self.settings.get(cv2.CAP_PROP_CONVERT_RGB) != 0:
            return True, picture
        return True, np.frombuffer(as_jpeg(picture)[: 300 if self.fault == "torn" else None], np.uint8)[None]

    def release(self):
        self.queue = []


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", webcam)
    return webcam


def run(feed, clock, duration_s):
    until_s = clock.now_s() + duration_s
    while clock.now_s() < until_s:
        if not feed.step():
            clock.sleep(RETRY_S)


@pytest.mark.parametrize("offers_mjpg", [True, False])
def test_a_webcam_gives_its_newest_frame_after_a_pause(webcam, offers_mjpg):
    webcam.offers_mjpg = offers_mjpg
    camera = open_camera(USB, webcam.clock)
    camera.read()
    webcam.clock.sleep(3)
    assert level_of(camera.read()) == pytest.approx(40 + webcam.exposed, abs=1)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("unplugged", "cannot be opened"),
        ("raising", "has failed (select timeout)"),
        ("mute", "gives no pictures"),
        ("frozen", "frozen"),
        ("torn", "frozen"),
        ("black", "black"),
    ],
)
def test_a_fault_is_named_until_the_camera_recovers(webcam, fault, words):
    feed = Feed(lambda: open_camera(USB, webcam.clock), webcam.clock, working(USB))
    assert feed.health is None
    run(feed, webcam.clock, 1)
    assert feed.health.ok
    webcam.fault = fault
    run(feed, webcam.clock, 2.5)
    for _ in range(100):
        assert (feed.newest, feed.health.ok) == (None, False)
        assert words in str(feed.health.detail)
        run(feed, webcam.clock, 0.1)
    assert webcam.opened > 1
    webcam.fault = None
    run(feed, webcam.clock, 1.5)
    assert feed.newest and feed.health.ok


def test_a_frame_goes_stale_while_the_driver_hangs(webcam):
    feed = Feed(lambda: open_camera(USB, webcam.clock), webcam.clock, working(USB))
    run(feed, webcam.clock, 1)
    webcam.clock.sleep(2.5)
    assert (feed.newest, feed.health.ok) == (None, False)


def test_the_check_gives_up_on_a_driver_that_hangs(webcam, monkeypatch):
    released = threading.Event()
    webcam.grab = lambda: not released.wait(30)
    monkeypatch.setattr(checks, "_GIVE_UP_S", 0.05)
    health = check_camera(USB)
    released.set()
    assert (health.device, health.ok, str(health.detail)) == ("camera", False, "The camera sends nothing.")


def test_a_jpeg_without_huffman_tables_is_completed_for_the_browser():
    data = as_jpeg(grey(90))
    bare = data[: data.index(b"\xff\xc4")] + data[data.index(b"\xff\xda") :]
    assert b"\xff\xc4" in Frame.of_jpeg(bare).jpeg
    assert level_of(Frame.of_jpeg(bare)) == 90


@pytest.fixture
def rpicam(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(body):
        program = tmp_path / "rpicam-vid"
        program.write_text(f"#!{sys.executable} -S\nimport os, sys, time\n{body}\n")
        program.chmod(0o755)

    return install


def test_the_pi_camera_skips_to_its_newest_whole_frame_however_much_it_logs(rpicam, tmp_path):
    stream = b"".join(as_jpeg(grey(level)) for level in (50, 60, 70, 80))
    rpicam(
        f"open({str(tmp_path / 'asked')!r}, 'w').write(f'{{os.getpid()}} ' + ' '.join(sys.argv[1:]))\n"
        f"sys.stderr.write('#1 (10.00 fps)\\n' * 20000); os.write(1, {stream[:-40]!r}); time.sleep(60)"
    )
    with closing(open_camera(CameraSettings(device="pi", focus_mm=500), BenchClock())) as camera:
        assert level_of(wait_until(camera.read)) == 70
    pid, asked = (tmp_path / "asked").read_text().split(" ", 1)
    assert all(
        option in asked for option in ("--codec mjpeg", "--flush", "--lens-position 2.00", "--mode 1640:1232")
    )
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


def test_the_pi_camera_says_why_it_stopped(rpicam):
    with pytest.raises(CameraError, match="sudo apt install"):
        open_camera(CameraSettings(device="pi"), BenchClock())
    rpicam("sys.exit('ERROR: *** no cameras available ***')")
    camera = open_camera(CameraSettings(device="pi"), BenchClock())
    with closing(camera), pytest.raises(CameraError, match="no cameras available"):
        wait_until(camera.read)


def test_cameras_are_found_without_metadata_nodes_and_codecs(rpicam, tmp_path, monkeypatch):
    for number, index, bus in [(10, 0, "usb"), (2, 0, "usb"), (3, 1, "usb"), (19, 0, "platform")]:
        node = tmp_path / f"video{number}"
        (node / "device").mkdir(parents=True)
        (node / "index").write_text(f"{index}\n")
        (node / "device" / "subsystem").symlink_to(tmp_path / "bus" / bus)
    monkeypatch.setattr("tablekeeper.devices.camera.cameras.VIDEO_NODES", tmp_path)
    assert find_cameras() == ["usb:2", "usb:10"]
    rpicam("print('Available cameras\\n-----------------\\n0 : imx708 [4608x2592 10-bit RGGB]')")
    assert find_cameras()[-1] == "pi"


def test_a_video_plays_at_its_own_speed_and_starts_again(tmp_path):
    path = tmp_path / "引越し 100%.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, (160, 120))
    for number in range(30):
        writer.write(grey(40 + 5 * number))
    writer.release()
    settings = CameraSettings(device=str(path))
    with closing(open_camera(settings, BenchClock())) as camera:
        levels = [level_of(camera.read()) for _ in range(12)]
    assert levels[:9] == pytest.approx(range(55, 190, 15), abs=8)
    assert levels[-1] < 90
    assert check_camera(settings).ok


@pytest.mark.parametrize(
    ("device", "words"),
    [
        (None, "No camera is chosen"),
        ("usb0", "not the name of a camera"),
        ("rtsp://camera/live.mp4", "not the name of a camera"),
        ("gone.mp4", "no video file"),
        (__file__, "cannot be played"),
    ],
)
def test_the_check_names_a_wrong_device(device, words):
    health = check_camera(CameraSettings(device=device))
    assert not health.ok and health.fix
    assert words in str(health.detail)


def test_a_webcam_focuses_once_and_then_holds_still(webcam):
    camera = open_camera(USB, webcam.clock)
    camera.read()
    assert webcam.settings[cv2.CAP_PROP_AUTOFOCUS] == 1
    webcam.clock.sleep(5)
    camera.read()
    assert webcam.settings[cv2.CAP_PROP_AUTOFOCUS] == 0
