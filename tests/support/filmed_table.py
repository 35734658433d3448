"""The real server, with a phone that sends it a film. Its clock moves with the film and with its work."""

import time
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

import httpx

from calibration.referee.cases import layout_of, teaching_pictures
from tablekeeper.app.invitation import Invitation
from tablekeeper.bench.clock import BenchClock
from tablekeeper.rooms import self_check, syllabus
from tablekeeper.rooms.shelf import ProfileFile
from tablekeeper.vision import Lesson, Referee, make_layout, teach
from tests.support import camera
from tests.support.films import Camera, Director
from tests.support.server import server_thread, wait_until

FRAME_S = 0.2


@dataclass(frozen=True)
class Outcome:
    fault: str | None
    pieces: int
    is_paid: bool
    # From the hands' leaving to the countdown.
    delay_s: float | None
    headline: str


def teach_as_the_page_does(room):
    """Returns the number of pictures."""
    names = list(room.pieces)
    lesson = Lesson(make_layout(layout_of(room)))
    wanted = [
        "empty",
        "carpet",
        *syllabus.first_views(names, [name for name in names if room.pieces[name].door]),
    ]
    for _ in range(2):
        for view, picture in teaching_pictures(room, wanted):
            lesson = lesson.with_picture(view, picture)
        profile = teach(lesson)
        wanted = syllabus.further_views(self_check.weak_pieces(Referee(profile), names)[1])
    ProfileFile("room").save(profile)
    return len(lesson.files)


class FilmedTable:
    def __init__(self, server, phone, clock):
        self.server = server
        self.phone = phone
        self.clock = clock
        self.station = server.devices.camera
        self.steps = 0
        self.worked_s = 0
        step = self.station._step

        def timed_step():
            began_s = time.thread_time()
            step()
            self.worked_s += time.thread_time() - began_s
            self.steps += 1

        self.station._step = timed_step

    def play(self, room, fault):
        """One delivery. None if the room cannot show that fault."""
        delivery = next(filter(None, (Director(room, fault).script() for _ in range(20))), None)
        if delivery is None:
            return None
        filming = Camera(room, fault)
        match_id = self._begin(delivery, filming)
        before = self.server.result(match_id)["scores"]
        delay_s = None
        for shot in delivery.shots:
            began_s = self.clock.now_s()
            while self.clock.now_s() < began_s + shot.seconds - 0.01:
                view = self._send(filming.frame(shot))
                if view is None or view.headline is None:
                    break
                if view.seconds_left and delay_s is None and shot is delivery.shots[-1]:
                    delay_s = self.clock.now_s() - began_s
        is_paid = self.server.result(match_id)["scores"] != before
        why = "" if is_paid else f"{filming.kind}: {view.headline} {[str(hint) for hint in view.hints]}"
        return Outcome(fault, len(delivery.carried), is_paid, delay_s, why)

    def _begin(self, delivery, filming):
        listed = delivery.carried * (2 if delivery.fault == "one of two alike" else 1)
        header = camera.header(delivery.delivered, listed, [])
        card = header["options"]["edition"]["furniture"][1]
        for key, fall in (("upside_down", "head"), ("on_side", "side")):
            card[key] = [name for name, way in delivery.tipped.items() if way == fall]
        match_id = self.server.start(header)
        self.server.send(match_id, camera.ARRIVE, camera.HELPER, {"do": "deliver", "ok": True})
        self.station.room.referee().result()
        while self.station.newest() is None:
            self._send(filming.frame(delivery.shots[0]))
        self.server.send(match_id, camera.ARRIVE | {"card": "b"}, camera.HELPER)
        return match_id

    def _send(self, jpeg):
        """Frames that would have come while the server worked are lost, as they are in play."""
        self.worked_s = 0
        last = self.station._running and self.station._running[0]._last
        if jpeg:
            assert self.phone.post("/page/camera/frame", content=jpeg).status_code == 200
            give_up_s = time.monotonic() + 0.5
            wait_until(lambda: time.monotonic() > give_up_s or self._has_read_since(last))
        steps = self.steps
        wait_until(lambda: self.steps > steps + 1)
        self.clock.sleep(max(FRAME_S, self.worked_s))
        return self.server.settled().camera

    def _has_read_since(self, last):
        return self.station._running and self.station._running[0]._last is not last


@contextmanager
def filmed_table():
    clock = BenchClock()
    with (
        patch("tablekeeper.delivery.camera_station._BUSY_S", 0.004),
        server_thread(https_port=0, clock=clock) as server,
        httpx.Client(
            base_url=f"https://127.0.0.1:{server.app.https_port}", verify=False, trust_env=False
        ) as phone,
    ):
        server.client.post("/room/camera", json={"device": "phone", "room": "room"})
        phone.post(
            "/page/camera/accept", json={"code": Invitation(server.app.access, "main", "camera").code()}
        )
        yield FilmedTable(server, phone, clock)
