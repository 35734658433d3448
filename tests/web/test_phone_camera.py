"""A phone as the camera: who may send, within which limits, and over which certificate."""

import re
import ssl
from datetime import UTC, datetime, timedelta

import cv2
import httpx
import numpy as np
import pytest
from cryptography import x509
from fastapi.testclient import TestClient

from tablekeeper.app.certificate import certificate_file
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.room import BenchRoom
from tablekeeper.bench.room_camera import BenchProfiles
from tablekeeper.bench.room_picture import corners_px, draw_room
from tablekeeper.core.errors import InputError
from tablekeeper.devices.camera.frames import as_jpeg
from tablekeeper.devices.camera.phone import LIMIT_FRAME_BYTES, PhoneCamera
from tablekeeper.rooms.shelf import ProfileFile
from tablekeeper.web.server import listen, listen_for_https
from tests.support.camera import header
from tests.support.server import application, server_thread, wait_until

NOISE = np.random.default_rng(0)
FRAME = as_jpeg(NOISE.integers(0, 255, (240, 320, 3), np.uint8))


@pytest.fixture
def server():
    with application(lan=True) as running:
        running.app.https_port = 8443
        assert running.client.post("/room/camera", json={"device": "phone", "room": "room"}).is_success
        yield running


def code_on(server):
    return re.search(
        r'data-link="https://[^"]+:8443/camera\?table=main#(\w+)"', server.client.get("/room/status").text
    )[1]


def phone_of(server, code=None):
    phone = TestClient(server.web, base_url="https://localhost", client=("192.0.2.7", 50000))
    if code:
        phone.post("/page/camera/accept", json={"code": code})
    return phone


def send(phone, frame=FRAME):
    return phone.post("/page/camera/frame", content=frame)


def test_only_the_phone_that_was_invited_last_may_send(server):
    code = code_on(server)
    first = phone_of(server, code)
    assert [send(each).status_code for each in (first, phone_of(server), phone_of(server, code))] == [
        200,
        403,
        403,
    ]
    assert send(server.client).status_code == 403
    second = phone_of(server, code_on(server))
    assert [send(each).status_code for each in (first, second)] == [403, 200]


def test_the_right_to_send_gives_nothing_else(server):
    phone = phone_of(server, code_on(server))
    server.start(header())
    for path in ("/room", "/room/status", "/page/camera/picture.jpg", "/history", "/phones"):
        assert phone.get(path).status_code == 403
    assert phone.post("/api/matches/1/events", json={"do": "undo"}).status_code == 403
    other = server.app.add_table("2")
    assert phone.post(f"/page/camera/frame?table={other.name}", content=FRAME).status_code == 403


def test_the_phone_is_still_invited_after_a_restart():
    with application(lan=True) as server:
        server.app.https_port = 8443
        server.client.post("/room/camera", json={"device": "phone", "room": "room"})
        cookies = phone_of(server, code_on(server)).cookies
    with application(lan=True) as server:
        phone = phone_of(server)
        phone.cookies = cookies
        assert send(phone).status_code == 200


def test_frames_past_the_limits_are_refused(server):
    phone = phone_of(server, code_on(server))
    assert send(phone, FRAME + bytes(LIMIT_FRAME_BYTES)).status_code == 413
    assert "Send a JPEG of 240 to 2048" in send(phone, b"not a picture").json()["message"]
    clock = BenchClock()
    camera = PhoneCamera(clock)
    for size in ((240, 2049), (100, 320)):
        with pytest.raises(InputError):
            camera.deliver(as_jpeg(np.zeros((*size, 3), np.uint8)))
    assert [camera.is_due() for _ in range(16)] == [True] * 15 + [False]
    clock.sleep(1)
    assert camera.is_due()


def test_a_phone_is_told_of_the_box_and_its_picture_is_turned_as_taught(server, monkeypatch):
    monkeypatch.setattr("tablekeeper.rooms.framing._STILL_S", 0.01)
    room = BenchRoom()
    room.stock(["chair"])
    ProfileFile("room").save(BenchProfiles(room).load(["chair"]))
    phone = phone_of(server, code_on(server))
    picture = draw_room(room.scene)

    def told(shown):
        return send(phone, as_jpeg(cv2.add(shown, NOISE.integers(0, 4, shown.shape, np.uint8)))).json()[
            "message"
        ]

    wait_until(lambda: "is not in view" in told(picture[:, 400:].copy()))
    turned = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
    station = server.devices.camera
    wait_until(lambda: "is in view" in told(turned) and not station.framed.quarter_turns)
    assert np.array(station.framed.box.points) * (960, 720) == pytest.approx(np.array(corners_px()), abs=3)


def test_https_serves_the_same_table_under_a_certificate_that_is_kept():
    for _ in range(2):
        with server_thread(https_port=0) as server:
            trusting = ssl.create_default_context(cafile=certificate_file())
            with httpx.Client(verify=trusting, trust_env=False) as client:
                answer = client.get(f"https://127.0.0.1:{server.app.https_port}/api/tables")
            assert answer.json() == server.client.get("/api/tables").json()


def test_the_certificate_is_private_fit_for_ios_and_renewed_only_near_its_end():
    now = datetime(2030, 1, 1, tzinfo=UTC)
    first = certificate_file(now).read_bytes()
    certificate = x509.load_pem_x509_certificate(first)
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(days=825)
    assert (
        x509.ExtendedKeyUsageOID.SERVER_AUTH
        in certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    )
    assert certificate_file(now).stat().st_mode & 0o077 == 0
    assert certificate_file(now + timedelta(days=700)).read_bytes() == first
    assert certificate_file(now + timedelta(days=790)).read_bytes() != first


def test_the_https_port_follows_the_plain_one_unless_it_is_taken():
    with listen(0, lan=False) as taken:
        port = taken.getsockname()[1]
        with listen_for_https(port - 443, lan=False) as other:
            assert other.getsockname()[1] != port
    with listen_for_https(port - 443, lan=False) as listener:
        assert listener.getsockname()[1] == port
