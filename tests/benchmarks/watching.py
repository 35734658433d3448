"""What it costs to watch a still room, and to teach one on the page. Linux only.

The real server watches in a process of its own. A stand-in for `rpicam-vid` pipes it noisy JPEG frames.
"""

import os
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import tablekeeper.devices.camera  # noqa: F401 (before NumPy, as in the server)

# isort: split
import cv2
import numpy as np

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.room import DEPTH_MM, PICTURE_PX, WIDTH_MM, Scene
from tablekeeper.bench.room_picture import corners_px, draw_room
from tablekeeper.core.home import data_folder
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.rooms import syllabus
from tablekeeper.rooms.draft import Draft, DraftFolder
from tablekeeper.rooms.shelf import ProfileFile, Room
from tablekeeper.rooms.teaching_session import STILL_S, TeachingSession
from tablekeeper.vision import Lesson, Referee, make_layout
from tests.support import camera
from tests.support.server import server_process, wait_until

PIECES = ("armchair", "sofa", "dresser", "wardrobe", "piano", "table", "chair", "clock")
SIZE_PX = (1280, 960)
WATCH_S = 20
PAGE_PAUSE_S = 0.15
CHANCE = np.random.default_rng(0)
RPICAM_VID = """#!{python}
import itertools, pathlib, sys, time
frames, start_s = [path.read_bytes() for path in pathlib.Path({folder!r}).glob("*.jpg")], time.monotonic()
for number, frame in enumerate(itertools.cycle(frames)):
    time.sleep(max(0, start_s + number / 10 - time.monotonic()))
    sys.stdout.buffer.write(frame)
    sys.stdout.flush()
"""


def photograph(scene):
    picture = cv2.resize(draw_room(scene), SIZE_PX)
    noisy = np.clip(picture + 3 * CHANCE.standard_normal(picture.shape, np.float32), 0, 255)
    return cv2.imencode(".jpg", noisy.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def processor_s(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def teach_on_the_page():
    scene = Scene(PIECES)
    clock = BenchClock()
    corners = np.array(corners_px()) * SIZE_PX[0] / PICTURE_PX[0]
    fields = {"width_mm": WIDTH_MM, "depth_mm": DEPTH_MM, "corners_px": corners.tolist(), "pieces": PIECES}
    views = ["empty", "carpet", *syllabus.first_views(PIECES, list(filter(scene.can_open, PIECES)))]
    pictures = [photograph(scene.posed_for(view)) for view in views]
    with closing(Room(ProfileFile("room"), CameraSettings())) as room:
        session = TeachingSession(
            Draft(Lesson(make_layout(fields)), tuple(views)),
            DraftFolder(data_folder() / "lesson"),
            room,
            clock,
        )
        examining_s = 0
        started_s = time.process_time()
        for view, picture in zip(views, pictures, strict=True):
            assert session.prompt.view == view, session.prompt
            before_s = time.thread_time()
            for _ in range(2):
                session.see(Frame.of_jpeg(picture))
                clock.sleep(STILL_S)
            examining_s += time.thread_time() - before_s
        room.background.submit(int).result()
        further = max(session.prompt.progress[1] - len(views), 0)
        print(f"further pictures that the self-check asks for: {further}")
    print(f"teaching {len(PIECES)} pieces, {len(views)} pictures: {examining_s / len(views):.2f} s each")
    print(
        f"  learning and self-check: {time.process_time() - started_s - examining_s:.0f} s of processor time"
    )
    print(f"  peak memory: {peak_mb(os.getpid()):.0f} MB", flush=True)


def share_of_core(pid, meanwhile):
    started_s = time.monotonic()
    used_s = processor_s(pid)
    while time.monotonic() - started_s < WATCH_S:
        meanwhile()
        time.sleep(PAGE_PAUSE_S)
    return (processor_s(pid) - used_s) / (time.monotonic() - started_s)


def watch():
    with server_process() as server:
        match_id = server.start(camera.header(list(PIECES), ["chair"]))
        server.send(match_id, camera.ARRIVE, camera.HELPER)

        def is_judged():
            time.sleep(0.5)
            return "clock: not in the box" in server.client.get("/").text

        def fetch_picture():
            assert server.client.get("/page/camera/picture.jpg").status_code == 200

        wait_until(is_judged)
        pid = server.process.pid
        print(f"watching a still room: {share_of_core(pid, lambda: None):.1%} of a core (target 10%)")
        print(f"  with the live picture on a page: {share_of_core(pid, fetch_picture):.1%}")
        assert is_judged()
        print(f"  peak memory of the server: {peak_mb(pid):.0f} MB (target 300)")


def baselines(frames):
    referee = Referee(ProfileFile("room").load(()))
    last = np.zeros(SIZE_PX[::-1], np.uint8)

    def compare(picture):
        return cv2.absdiff(
            cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (21, 21), 0), last
        ).max()

    for name, work in (("comparing", compare), ("judging", lambda picture: referee.judge(picture, PIECES))):
        started_s = time.process_time()
        for frame in islice(cycle(frames), 20):
            work(cv2.imdecode(np.frombuffer(frame, np.uint8), cv2.IMREAD_COLOR))
        print(f"baseline, decoding and {name} each whole frame: {(time.process_time() - started_s) / 2:.0%}")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(TABLEKEEPER_HOME=name, PATH=f"{name}:{os.environ['PATH']}", LANGUAGE="en")
        (folder / "settings.toml").write_text('[camera]\ndevice = "pi"\n')
        (folder / "rpicam-vid").write_text(RPICAM_VID.format(python=sys.executable, folder=name))
        (folder / "rpicam-vid").chmod(0o755)
        scene = Scene(PIECES, {piece: Scene(PIECES).spot(piece) for piece in PIECES[:-1]})
        frames = [photograph(scene) for _ in range(10)]
        for number, frame in enumerate(frames):
            (folder / f"{number}.jpg").write_bytes(frame)
        print(f"frames of {SIZE_PX[0]} x {SIZE_PX[1]} pixels and {len(frames[0]) / 1000:.0f} kB, 10 a second")
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            apart.submit(teach_on_the_page).result()
        watch()
        baselines(frames)


if __name__ == "__main__":
    main()
