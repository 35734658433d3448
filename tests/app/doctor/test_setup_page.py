import tomllib

import cv2
import numpy as np
import pytest

from tablekeeper.app.doctor import finding
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.clock import SystemClock
from tablekeeper.devices.lights.checks import check_lights
from tablekeeper.table import leases
from tablekeeper.web.sessions.trials import BUTTONS
from tests.support.readers import CAPTURED_UID, spi_modules, use_usb_backend
from tests.support.server import PATIENCE_S, application, wait_until

NOTHING = {"reader": "", "panel": False, "buzzer": "passive", "lights": False, "camera": ""}


@pytest.fixture(autouse=True)
def pad(monkeypatch, tmp_path):
    """A machine with an RC522 on its SPI bus, and no other device."""
    monkeypatch.setattr(leases, "PAGE_SILENCE_S", PATIENCE_S)
    monkeypatch.setattr("tablekeeper.app.doctor.reader_probe.RECORDED_POLLS", 5)
    monkeypatch.setattr("tablekeeper.devices.panel.gpio.MODEL_FILE", tmp_path / "none")
    monkeypatch.setattr(finding, "find_cameras", list)
    monkeypatch.setattr(finding, "check_lights", lambda settings: check_lights(settings, ports=list))
    use_usb_backend(monkeypatch, None)
    pad = BenchPad(SystemClock())
    with spi_modules(pad.chip):
        yield pad


def shows(app, words):
    return wait_until(lambda: words in app.client.get("/setup").text)


def test_a_first_run_finds_saves_tests_and_reports(pad, home, tablekeeper, tmp_path):
    with application() as app:
        assert app.client.post("/setup/try/tag").status_code == 409
        app.client.post("/setup/find")
        assert shows(app, '"rc522:0.0" selected') and shows(app, "No Pico with MicroPython")
        assert not (home / "settings.toml").exists()
        app.client.post("/setup/save", json=NOTHING | {"reader": "rc522:0.0"})
        assert tomllib.loads((home / "settings.toml").read_text()) == {
            "format": 1,
            "reader": {"device": "rc522:0.0"},
        }
        assert shows(app, "The reader rc522:0.0 is ready")
        app.client.post("/setup/try/tag")
        pad.place(CAPTURED_UID)
        assert shows(app, f"The pad read {CAPTURED_UID}")
        assert "--reader" not in app.client.get("/setup").text
        (tmp_path / "report.json").write_bytes(
            app.client.get(app.client.post("/setup/report").json()["go"]).content
        )
        wait_until(lambda: app.loop.snapshot.has_working("reader"))
    assert tablekeeper("doctor", "--replay", tmp_path / "report.json").out == f"5 × {CAPTURED_UID}\n"


def test_it_says_when_the_command_line_overrides_the_reader():
    with application(reader="rc522:0.0") as app:
        assert shows(app, "started with --reader")
        app.client.post("/setup/save", json=NOTHING | {"reader": "acr122u"})
        assert shows(app, "started with --reader")


def test_bad_settings_or_choices_stop_no_device(home):
    with application(reader="rc522:0.0") as app:
        running = app.devices.pad
        assert app.client.post("/setup/save", json=NOTHING | {"camera": "film.avi"}).status_code == 422
        (home / "settings.toml").write_text("[lights]\nled_count = 0")
        assert app.client.post("/setup/find").status_code == 422
        assert shows(app, "lights.led_count") and app.devices.pad is running


def test_buttons_buzzer_and_lights_on_the_bench_leave_the_match_alone(pad):
    with application(bench=True) as app:
        rig = app.rig
        loop = app.loop
        assert shows(app, "(--bench)") and app.client.post("/setup/find").status_code == 409
        match_id = app.start({"format": 1, "game": "xactika", "players": ["Aki", "Ben"]})
        app.client.post("/setup/try/buzzer")
        assert rig.buttons.sounds()[-1] == "finished"
        app.client.post("/setup/try/buttons")
        for button in BUTTONS:
            assert "Every button works" not in app.client.get("/setup").text
            rig.press(button)
        assert shows(app, "Every button works") and app.result(match_id)["seq"] == 0
        wait_until(lambda: loop.snapshot.has_working("lights") and loop.snapshot.has_working("panel"))
        assert app.client.post("/setup/try/lights").status_code == 200
        wait_until(lambda: (0, 0, 0) not in rig.board.colours())
        rig.press("ok")
        wait_until(lambda: app.result(match_id)["seq"] == 1)
    assert pad.chip.transfers == 0


def test_a_camera_gives_a_picture_or_its_fault(home):
    home.mkdir()
    film = home / "film.avi"
    (home / "settings.toml").write_text(f'[camera]\ndevice = "{film}"')
    with application() as app:
        app.client.post("/setup/try/camera")
        assert shows(app, "film.avi") and app.client.get("/setup/picture.jpg").status_code == 404
        writer = cv2.VideoWriter(str(film), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 240))
        for _ in range(50):
            writer.write(np.full((240, 320, 3), 120, np.uint8))
        writer.release()
        app.hosted.restart_devices()
        app.client.post("/setup/try/camera")
        assert app.client.get("/setup/picture.jpg").content.startswith(b"\xff\xd8")
