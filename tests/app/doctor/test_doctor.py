import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from tablekeeper.app.doctor import examination, machine
from tablekeeper.app.doctor.server import noting_health
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.led_board import BenchLedBoard
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.locks import sole_server
from tablekeeper.records.database import Database
from tests.support.readers import spi_modules, use_usb_backend
from tests.support.server import application, wait_until

RC522 = '[reader]\ndevice = "rc522:0.0"\n'
HANGING_SPIDEV = """
import atexit, time
from tablekeeper.app.doctor import deadline
deadline.PATIENCE_S = 2
class SpiDev:
    def open(self, bus, device):
        atexit.register(time.sleep, 600)
    def xfer2(self, values):
        time.sleep(600)
"""


@pytest.fixture(autouse=True)
def without_libusb(monkeypatch):
    use_usb_backend(monkeypatch, None)


@pytest.fixture
def configure(home):
    home.mkdir()
    return (home / "settings.toml").write_text


@pytest.fixture
def doctor(tablekeeper):
    """The checks by name, and the names of those that failed."""

    def run(*options):
        done = tablekeeper("doctor", "--json", *options)
        checks = {check["name"]: check for check in json.loads(done.out)["checks"]}
        failed = [name for name, check in checks.items() if not check["ok"]]
        assert done.code == bool(failed) and all(checks[name]["fix"] for name in failed)
        return checks, failed

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_machine_with_nothing_set_up_is_well_and_stays_empty(doctor, home):
    checks, failed = doctor()
    assert {"reader", "usb", "lights", "camera", "gpio", "permissions", "disk", "database"} <= set(checks)
    assert failed == [] and not home.exists()


def test_devices_that_are_set_up_and_absent_fail(doctor, configure, home, monkeypatch):
    monkeypatch.setattr("tablekeeper.devices.panel.gpio.MODEL_FILE", home / "none")
    configure(
        f'[reader]\ndevice = "acr122u"\n[lights]\nenabled = true\nport = "{home}/none"\n'
        f'[panel]\nenabled = true\n[camera]\ndevice = "{home}/none.avi"\n'
    )
    checks, failed = doctor()
    assert failed == ["reader", "usb", "lights", "camera", "gpio"]
    assert "libusb" in checks["usb"]["fix"]


def test_working_devices_pass(doctor, configure, monkeypatch):
    monkeypatch.setattr(examination, "open_pin_factory", lambda: MockFactory(pin_class=MockPWMPin))
    with closing(BenchLedBoard()) as board:
        port = board.ports()[0].device
        configure(
            f'[lights]\nenabled = true\nport = "{port}"\n[panel]\nenabled = true\n[jig]\nenabled = true'
        )
        checks, failed = doctor("--reader", "bench")
    assert failed == [] and checks["reader"]["simulated"]
    assert port in checks["lights"]["detail"] and "jig are ready" in checks["gpio"]["detail"]


def test_one_bad_section_does_not_hide_the_rest(doctor, configure):
    configure('[reader]\ndevice = "bench"\n[lights]\nled_count = "many"')
    checks, failed = doctor()
    assert failed == ["settings", "lights"] and "lights.led_count" in checks["settings"]["detail"]


def test_a_library_that_raises_fails_only_its_own_check(doctor):
    with spi_modules(SimpleNamespace()):
        checks, failed = doctor("--reader", "rc522:0.0")
    assert failed == ["reader"] and "AttributeError" in checks["reader"]["detail"]


def test_it_ends_although_a_device_hangs(tmp_path):
    (tmp_path / "spidev.py").write_text(HANGING_SPIDEV)
    program = "import spidev; from tablekeeper.cli.main import main; main()"
    command = [sys.executable, "-c", program, "doctor", "--json", "--reader", "rc522:0.0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=False)
    reader = next(check for check in json.loads(done.stdout)["checks"] if check["name"] == "reader")
    assert (done.returncode, reader["ok"]) == (1, False) and "No answer came" in reader["detail"]


@pytest.mark.parametrize("state", ["sound", "damaged", "newer", "cut short"])
def test_the_database_is_judged_and_left_as_it_is(doctor, home, state):
    path = home / "tablekeeper.db"
    Database(path).close()
    if state == "damaged":
        path.write_bytes(path.read_bytes()[:5000])
    if state == "newer":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version = 999")
    if state == "cut short":
        path.with_name("tablekeeper.db-journal").write_bytes(b"unfinished")
    before = contents(home)
    checks, failed = doctor()
    assert state in checks["database"]["detail"]
    assert failed == (["database"] if state in ("damaged", "newer") else [])
    assert contents(home) == before


def test_a_large_database_is_read_through_however_long_it_takes(doctor, home, monkeypatch):
    monkeypatch.setattr("tablekeeper.records.database.CHECK_AT_ONCE_BYTES", 0)
    monkeypatch.setattr("tablekeeper.app.doctor.deadline.PATIENCE_S", 0)
    path = home / "tablekeeper.db"
    with closing(Database(path)) as database, database.transaction() as connection:
        connection.execute("INSERT INTO secrets VALUES ('long', zeroblob(100000))")
    assert "is sound" in doctor()[0]["database"]["detail"]
    path.write_bytes(path.read_bytes()[:-20_000] + bytes(20_000))
    checks, failed = doctor()
    assert "database" in failed and "damaged" in checks["database"]["detail"]


def test_a_full_disk(doctor, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=99_000_000))
    assert doctor()[1] == ["disk"]


@pytest.mark.parametrize(("forbidden", "fix"), [("home", "chown"), ("spidev0.0", "usermod -aG spi")])
def test_permissions(doctor, configure, tmp_path, monkeypatch, forbidden, fix):
    configure(RC522)
    (tmp_path / "spidev0.0").touch()
    monkeypatch.setattr(machine, "DEVICE_FOLDER", tmp_path)
    # The tests may run as root, to whom nothing is forbidden.
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path / forbidden)
    with spi_modules(None):
        assert fix in doctor()[0]["permissions"]["fix"]


def test_a_running_servers_reader_is_not_touched(doctor, configure, home):
    configure(RC522)
    pad = BenchPad(BenchClock())
    with spi_modules(pad.chip), sole_server(home):
        checks, failed = doctor()
    assert (failed, pad.chip.transfers) == ([], 0) and "Not checked" in checks["reader"]["detail"]


def test_a_running_server_tells_how_its_reader_is(doctor, configure, home, monkeypatch):
    configure(RC522)
    pad = BenchPad(BenchClock())
    pad.chip.faults.bus_reads = 0xFF
    with spi_modules(pad.chip), application() as app, noting_health(app.loop, home):
        wait_until(lambda: "does not answer" in doctor()[0]["reader"]["detail"])
        monkeypatch.setenv("LANGUAGE", "ja")
        checks, failed = doctor()
    assert failed == ["reader"] and "配線" in checks["reader"]["fix"]


def test_settings_that_an_editor_has_spoilt_are_named(doctor, configure, home):
    (home / "settings.toml.txt").write_text(RC522)
    assert "settings.toml.txt is ignored" in doctor()[0]["settings"]["detail"]
    configure('[table]\nlanguage = "ja”\n')
    assert "line 2: TOML does not take the curly" in doctor()[0]["settings"]["detail"]
