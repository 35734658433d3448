"""The camera in the running server."""

import subprocess
import sys

import cv2
import pytest

from tablekeeper.bench.room import BenchRoom
from tablekeeper.bench.room_camera import BenchProfiles
from tablekeeper.bench.room_picture import draw_room
from tablekeeper.rooms.shelf import ProfileFile
from tests.support.camera import ARRIVE, HELPER, PAY, header
from tests.support.server import application, client_of, wait_until

CORNERS = [[16, 15], [84, 15], [84, 84], [16, 84]]
LESSON = {"corners": CORNERS, "width_mm": 340, "depth_mm": 260, "carpet": True, "pieces": [{"name": "a"}]}


@pytest.fixture
def short_waits(home, monkeypatch):
    monkeypatch.setattr("tablekeeper.delivery.camera_station._WAKING_S", 0)
    monkeypatch.setattr("tablekeeper.delivery.frame_judge.STILL_S", 0.1)
    home.mkdir()
    (home / "settings.toml").write_text("[camera]\ncountdown_s = 2\n")


def sources(server, match_id):
    store = server.store
    return [entry.source for entry in store.entries(store.summary(match_id)) if entry.event.do == "deliver"]


def test_opencv_is_not_loaded_before_a_delivery():
    script = (
        "import sys\n"
        "from tests.support import packen_wirs, server\n"
        "with server.application(bench=True) as running:\n"
        "    running.start(packen_wirs.header())\n"
        "    assert running.client.get('/').is_success\n"
        "    server.wait_until(lambda: running.loop.snapshot.has_working('reader'))\n"
        "    station = running.devices.camera\n"
        "    steps, step = [], station._step\n"
        "    station._step = lambda: steps.append(step())\n"
        "    server.wait_until(lambda: len(steps) >= 2)\n"
        "sys.exit('cv2' in sys.modules or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_virtual_people_deliver_under_the_camera_and_reach_the_end(monkeypatch, short_waits):
    monkeypatch.setattr("tablekeeper.app.virtual_carry._CLEAN_CARRIES", 1)
    holds = []
    monkeypatch.setattr("tablekeeper.devices.lights.link.LedLink.hold", lambda _, held: holds.append(held))
    with application(bench=True) as server:
        match_id = server.start(header(["chair"], ["sofa"]))
        server.send(match_id, ARRIVE, HELPER)
        server.client.post("/page/virtual/play", json={"pause_s": 0.3})
        wait_until(lambda: server.loop.snapshot.stored.match.outcome.finished)
        assert server.result(match_id)["scores"] == [PAY, PAY, 0]
        assert sources(server, match_id) == ["bench camera"]
        assert server.store.picture_seqs(match_id) == [3]
        assert holds[-2:] == [True, False]


def test_the_virtual_people_decide_what_the_camera_leaves_to_them(monkeypatch, short_waits):
    monkeypatch.setattr("tablekeeper.app.virtual_carry._CLEAN_CARRIES", 1)
    monkeypatch.setattr("tablekeeper.vision.referee._PAYOUT_CONFIDENCE", 2)
    monkeypatch.setattr("tablekeeper.games.packen_wirs.virtual._CLEAN_CARRIES", 1)
    with application(bench=True) as server:
        match_id = server.start(header(["chair"], ["sofa"]))
        server.send(match_id, ARRIVE, HELPER)
        server.client.post("/page/virtual/play", json={"pause_s": 0.3})
        wait_until(lambda: server.loop.snapshot.stored.match.outcome.finished)
        assert server.result(match_id)["scores"] == [PAY, PAY, 0]
        assert "camera" not in sources(server, match_id)[0]


def test_a_video_of_a_delivery_pays_in_a_real_match(tmp_path, short_waits):
    room = BenchRoom()
    path = tmp_path / "配達.avi"
    room.stock(["chair"])
    ProfileFile("居間").save(BenchProfiles(room).load(["chair"]))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 0.5, (960, 720))
    for place, frames in (("outside", 2), ("spot", 30)):
        room.put("chair", place)
        for _ in range(frames):
            writer.write(draw_room(room.scene))
    writer.release()
    with application() as server:
        assert server.client.post("/room/camera", json={"device": str(path), "room": "居間"}).is_success
        match_id = server.start(header(["chair"], ["sofa"]))
        server.send(match_id, ARRIVE, HELPER)
        wait_until(lambda: (call := server.loop.snapshot.camera) and call.is_watching)
        assert "was not taught: sofa." in server.client.get("/").text
        wait_until(lambda: server.loop.snapshot.stored.match.outcome.finished)
        assert sources(server, match_id) == ["camera"]
        assert not server.loop.snapshot.stored.bench


def test_a_missing_camera_is_reported_and_play_goes_on(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    with application() as server:
        server.client.post("/room/camera", json={"device": "pi", "room": ""})
        match_id = server.start(header())
        wait_until(lambda: "rpicam-vid cannot be started" in server.client.get("/").text)
        assert server.client.get("/page/camera/picture.jpg").status_code == 204
        assert server.send(match_id, ARRIVE, HELPER, {"do": "deliver", "ok": True})["scores"] == [PAY, PAY, 0]


def test_a_lesson_in_the_middle_of_a_carry_leaves_it_to_the_table():
    with application(bench=True) as server:
        wait_until(lambda: server.client.get("/page/camera/picture.jpg").status_code == 200)
        assert server.client.post("/room/teach", json=LESSON).is_success
        server.send(server.start(header()), ARRIVE, HELPER)
        wait_until(
            lambda: (
                server.client.get("/room/status?guided=true")
                and "is using the camera" in server.client.get("/").text
            )
        )
        server.client.post("/room/end")
        watcher = server.devices.camera.watcher
        assert wait_until(lambda: watcher.watched.carry.notes.doubt) == "unwatched"


def test_pictures_and_answers_are_for_the_tables_own_screen():
    with application(bench=True, lan=True) as server:
        phone = client_of(server.app, "192.0.2.7")
        for path in ("/room", "/room/teach", "/room/status", "/room/last.jpg", "/page/camera/picture.jpg"):
            assert phone.get(path).status_code == 403
        for path in ("/room/teach", "/room/camera", "/page/camera/confirm", "/page/camera/stop"):
            assert phone.post(path, json={}).status_code == 403


def test_mistakes_on_the_rooms_page_get_their_reason():
    mistakes = [
        ("/room/teach", LESSON | {"corners": [[0, 0]] * 4}, "Click the four corners"),
        ("/room/teach", LESSON | {"width_mm": 100}, "do not fit the box's size"),
        ("/room/teach", LESSON | {"pieces": [{"name": "a"}, {"name": " a"}]}, "is there twice"),
        ("/room/teach", LESSON | {"pieces": [{"name": " "}]}, "Name at least one piece"),
        ("/room/check", {}, "not been taught"),
        ("/room/step", {"do": "back"}, "No room is being taught"),
        ("/room/camera", {"device": "", "room": "../elsewhere"}, "room"),
    ]
    with application(bench=True) as server:
        wait_until(lambda: server.client.get("/page/camera/picture.jpg").status_code == 200)
        for path, fields, words in mistakes:
            answer = server.client.post(path, json=fields)
            assert answer.is_client_error
            assert words in answer.json()["message"]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short"])
def test_a_damaged_profile_is_named_on_the_page(home, content):
    (home / "rooms").mkdir(parents=True)
    (home / "rooms" / "room.profile").write_bytes(content)
    (home / "settings.toml").write_text('[camera]\ndevice = "missing.avi"\n')
    with application() as server:
        assert "is not a room profile, or it is damaged" in server.client.get("/room").text


def taught_so_far(server):
    return server.client.get("/room/status?guided=true").text


def test_a_lesson_survives_a_second_form_saved_settings_and_a_restart(monkeypatch):
    monkeypatch.setattr("tablekeeper.rooms.teaching_session.STILL_S", 0.1)
    with application(bench=True) as server:
        wait_until(lambda: server.client.get("/page/camera/picture.jpg").status_code == 200)
        assert server.client.post("/room/teach", json=LESSON).is_success
        wait_until(lambda: "Picture 2 of 4" in taught_so_far(server))
        picture = server.client.get("/room/last.jpg").content
        for path, form in (("/room/teach", LESSON), ("/room/check", {})):
            assert server.client.post(path, json=form).json()["code"] == "lesson_under_way"
        assert server.client.post("/room/camera", json={"device": "", "room": "room"}).is_success
        assert "Picture 2 of 4" in taught_so_far(server)
    with application(bench=True) as server:
        assert "Picture 2 of 4" in taught_so_far(server)
        assert server.client.get("/room/last.jpg").content == picture
        server.client.post("/room/end")
    with application(bench=True) as server:
        assert server.client.get("/room/status?guided=true").status_code == 205


def test_the_teaching_form_offers_each_edition_and_begins_with_the_owners():
    rows = {
        "floors": [{"resident": "A", "space": "1"}, {"resident": "B", "space": "2"}],
        "furniture": [
            {"card": "x", "pay": "2", "pieces": "harp"},
            {"card": "y", "pay": "3", "pieces": "こたつ"},
        ],
    }
    with application(bench=True) as server:
        form = {"game": "packen-wirs", "name": "Ours", "rows": rows}
        assert server.client.post("/page/editions/save", json=form).is_success
        own, stand_in = (server.client.get(f"/room/teach{query}").text for query in ("", "?edition=1"))
    assert ('value="こたつ"' in own, 'value="sofa"' in own) == (True, False)
    assert ('value="こたつ"' in stand_in, 'value="sofa"' in stand_in) == (False, True)
