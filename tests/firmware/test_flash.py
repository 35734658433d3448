"""`tablekeeper firmware`, through the real mpremote, against a real interpreter."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tablekeeper.bench.led_board import usb_port
from tablekeeper.devices import serial_ports
from tablekeeper.devices.lights import flash, ports
from tablekeeper.devices.lights.markers import Marker
from tests.support.lights import RED, OtherDevice, linked, lit, show
from tests.support.pico import MicroPythonBoard, require_raw_repl
from tests.support.server import wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def usb(tmp_path, monkeypatch):
    """What is plugged in. No test sees the computer's real ports."""
    monkeypatch.setattr(ports, "USB_DEVICES", tmp_path / "usb")

    def plug(*listings):
        monkeypatch.setattr(
            serial_ports, "system_ports", lambda: [port for each in listings for port in each()]
        )

    plug()
    return plug


def installed(board):
    return {path.name: path.read_bytes() for path in [board.drive / "main.py", *board.drive.glob("*/*")]}


def sources(folder=flash.SOURCE_FOLDER):
    return {path.name: path.read_bytes() for path in folder.glob("*.py")}


def test_a_wheel_flashes_a_pico_and_keeps_its_owners_program(tmp_path):
    require_raw_repl()
    site = tmp_path / "site"
    with zipfile.ZipFile(
        next(WheelBuilder(str(ROOT)).build(directory=tmp_path, versions=["standard"]))
    ) as wheel:
        wheel.extractall(site)
    with (site / flash.PACKAGE / "__init__.py").open("a") as file:
        file.write("# from the wheel\n")
    with MicroPythonBoard(tmp_path, flashed=False) as board:
        (board.drive / "main.py").write_text("print('mine')\n")
        done = subprocess.run(
            [sys.executable, "-m", "tablekeeper", "firmware", "flash", "--port", board.port],
            env=os.environ | {"PYTHONPATH": str(site)},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        assert done.stdout == f"The firmware is installed. The LED board answers at {board.port}.\n"
        assert "main.py.1.bak" in done.stderr
        assert (board.drive / "main.py.1.bak").read_text() == "print('mine')\n"
        assert installed(board) == sources(site / flash.PACKAGE)
        assert sorted(installed(board)) == sorted(sources())
        with linked(board) as link:
            show(link, Marker("space:0", RED))
            assert lit(board.colours()) == {24: RED}


def test_running_firmware_of_another_release_is_replaced(tmp_path, tablekeeper, usb):
    require_raw_repl()
    with MicroPythonBoard(tmp_path) as board:
        old = board.drive / flash.PACKAGE / "protocol.py"
        old.write_text(old.read_text().replace("VERSION = 1", "VERSION = 0"))
        old.with_name("retired.py").touch()
        board.replug()
        usb(board.ports)
        wait_until(lambda: b"TABLEKEEPER 0" in board.printed)
        refused = tablekeeper("firmware", "test")
        assert refused.code == 1
        assert "another release" in refused.err
        assert "tablekeeper firmware flash" in refused.err

        done = tablekeeper("firmware", "flash")
        assert done.code == 0, done.err
        assert installed(board) == sources()
        assert list(board.drive.glob("*.bak")) == []


def test_an_old_micropython_is_named_and_nothing_is_changed(tmp_path, tablekeeper, usb):
    require_raw_repl()
    with MicroPythonBoard(tmp_path, flashed=False, environment={"PICO_WITHOUT_DMA": "yes"}) as board:
        usb(board.ports)
        done = tablekeeper("firmware", "flash")
        assert done.code == 1
        assert "1.22 or later" in done.err
        assert list(board.drive.iterdir()) == []


def test_a_copy_that_fails_says_so(tmp_path, tablekeeper, usb):
    require_raw_repl()
    with MicroPythonBoard(tmp_path, flashed=False) as board:
        (board.drive / flash.PACKAGE).write_text("a file where the folder belongs")
        usb(board.ports)
        done = tablekeeper("firmware", "flash")
    assert done.code == 1
    assert "Copying the firmware failed: OSError" in done.err


def test_a_port_with_no_micropython_behind_it(tablekeeper, monkeypatch):
    monkeypatch.setattr(flash, "PROBE_TIMEOUT_S", 0.5)
    with OtherDevice() as device:
        done = tablekeeper("firmware", "flash", "--port", device.port)
    assert done.code == 1
    assert "MicroPython does not answer" in done.err
    assert ".uf2" in done.err


@pytest.mark.parametrize("product", ["0003", "000f"])
def test_a_pico_in_bootsel_mode(tmp_path, tablekeeper, product):
    device = tmp_path / "usb" / "1-1"
    device.mkdir(parents=True)
    (device / "idVendor").write_text("2e8a\n")
    (device / "idProduct").write_text(product + "\n")
    done = tablekeeper("firmware", "flash")
    assert done.code == 1
    assert "in BOOTSEL mode" in done.err
    assert ".uf2" in done.err


def test_no_pico_at_all(tablekeeper):
    done = tablekeeper("firmware", "flash")
    assert done.code == 1
    assert "cable that carries data" in done.err


def test_a_pico_with_other_firmware_is_not_written_to(tablekeeper, usb):
    with OtherDevice() as device:
        usb(lambda: [usb_port(device.port, pid=0x000A)])
        found = tablekeeper("firmware", "flash")
        chosen = tablekeeper("firmware", "flash", "--port", device.port)
        assert device.heard() == b""
    assert (found.code, chosen.code) == (1, 2)
    assert "something other than MicroPython" in found.err
    assert "nothing was written" in chosen.err


def test_two_unknown_picos_need_a_choice(tablekeeper, usb):
    with OtherDevice() as one, OtherDevice() as other:
        usb(lambda: [usb_port(one.port), usb_port(other.port)])
        done = tablekeeper("firmware", "flash")
        assert one.heard() == other.heard() == b""
    assert done.code == 2
    assert "--port" in done.err


def test_a_port_that_serve_is_using(tmp_path, tablekeeper, usb):
    with MicroPythonBoard(tmp_path) as board, linked(board):
        usb(board.ports)
        done = tablekeeper("firmware", "flash")
    assert done.code == 1
    assert "Another program is using" in done.err


def test_the_self_test_command_lights_every_led(tmp_path, tablekeeper, usb, home):
    home.mkdir()
    (home / "settings.toml").write_text("[lights]\nled_count = 4\n[lights.layout]\nring_count = 0\n")
    with MicroPythonBoard(tmp_path) as board:
        usb(board.ports)
        done = tablekeeper("firmware", "test")
        pictures = [frame.colours[:5] for frame in board.take_frames()]
    assert done.code == 0
    for colour in [(64, 0, 0), (0, 64, 0), (0, 0, 64)]:
        assert [colour] * 4 + [(0, 0, 0)] in pictures
