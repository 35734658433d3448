"""[[readers]] in the settings, from the file to the table, over real serial ports."""

import json
import tomllib
from contextlib import ExitStack, closing

import pytest

from tablekeeper.app.doctor import finding
from tablekeeper.app.settings import SettingsFile
from tablekeeper.bench.led_board import usb_port
from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.devices import serial_ports
from tablekeeper.table.leases import Lease
from tests.support.readers import CAPTURED_UID, use_usb_backend
from tests.support.server import application, wait_until


def listed(*readers, within=""):
    return "".join(f'[[{within}readers]]\ndevice = "{device}"\nseat = {seat}\n' for device, seat in readers)


@pytest.fixture
def configure(home):
    home.mkdir()
    return (home / "settings.toml").write_text


@pytest.fixture
def mats(tmp_path, configure, monkeypatch):
    """Three readers, of which the first two are set up for the seats 1 and 0."""
    use_usb_backend(monkeypatch, None)
    mats = [BenchPad(SystemClock()) for _ in range(3)]
    with ExitStack() as opened:
        for number, mat in enumerate(mats):
            terminal = Pn532Terminal(BenchPn532(mat.field, mat.clock), tmp_path / f"ttyUSB{number}")
            mat.terminal = opened.enter_context(closing(terminal))
            mat.name = f"pn532:{terminal.port}"
        configure(listed((mats[0].name, 1), (mats[1].name, 0)))
        yield mats


def test_each_reader_has_its_own_arrivals_and_health(mats):
    with application() as app:
        wait_until(lambda: all(map(app.loop.snapshot.has_working, ["seat-0", "seat-1"])))
        arrivals = []
        app.loop.lend(Lease("seat-1", arrivals.append, SystemClock()))
        mats[0].place(CAPTURED_UID)
        wait_until(lambda: arrivals)
        assert [(arrival.reader, arrival.uids) for arrival in arrivals] == [("seat-1", (CAPTURED_UID,))]
        assert app.devices.pad.device == "seat-0"
        mats[1].terminal.unplug()
        wait_until(lambda: not app.loop.snapshot.has_working("seat-0"))
        assert app.loop.snapshot.has_working("seat-1")
        assert f"{mats[1].terminal.port}" in app.client.get("/setup").text.partition('id="test-seat-0"')[2]
        mats[1].terminal.plug_in()
        wait_until(lambda: app.loop.snapshot.has_working("seat-0"))


def test_the_doctor_names_the_seat_whose_reader_is_gone(mats, tablekeeper):
    mats[0].terminal.unplug()
    done = tablekeeper("doctor", "--json")
    seats = {
        check["name"]: check["ok"] for check in json.loads(done.out)["checks"] if "seat" in check["name"]
    }
    assert (done.code, seats) == (1, {"seat-0": True, "seat-1": False})


def test_the_doctor_and_the_commands_leave_a_servers_seats_alone(mats, tablekeeper):
    with application():
        wait_until(lambda: tablekeeper("doctor").out.count("From the running server: The reader") == 2)
        assert "running server holds" in tablekeeper("jig", "seats").err


def test_the_set_up_page_offers_only_a_free_reader_as_the_pad(mats, monkeypatch):
    monkeypatch.setattr(finding, "find_cameras", list)
    ports = [usb_port(str(mat.terminal.port), 0x1A86, 0x7523) for mat in mats]
    monkeypatch.setattr(serial_ports, "system_ports", lambda: ports)
    with application() as app:
        app.client.post("/setup/find")
        page = app.client.get("/setup").text
        assert [f'value="{mat.name}"' in page for mat in mats] == [False, False, True]
        form = {"reader": mats[2].name, "panel": False, "buzzer": "passive", "lights": False, "camera": ""}
        assert app.client.post("/setup/save", json=form).status_code == 200
        wait_until(lambda: all(map(app.loop.snapshot.has_working, ["reader", "seat-0", "seat-1"])))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (listed(("pn532:COM3", 0), ("pn532:COM4", 0)), "seat = 0 stands twice"),
        (listed(("pn532:COM3", 0), ("PN532:com3", 1)), "named twice"),
        ('[reader]\ndevice = "rc522"\n' + listed(("mfrc522:0.0", 0)), "named twice"),
        (listed(("pn532:COM3", 0)) + listed(("pn532:COM3", 0), within="tables.2."), "both have"),
        (listed(("pcsc", 0), ("pcsc:ACR122", 1)), "Name each"),
        (listed(("pn532:COM3", 10)), '"readers #1.seat" cannot be 10: give 9 or less'),
        (listed(("pn532:COM3", "true")), "whole number"),
        (listed(("pn532", 0)), "pn532:PORT"),
        (listed(("bench", 0)), "--bench"),
        ("[[readers]]\nseat = 0", '"readers #1.device" is missing'),
        ('[readers]\ndevice = "pn532:COM3"\nseat = 0', "[[readers]]"),
    ],
)
def test_bad_seats_stop_the_server_and_fail_the_doctor_with_their_cause(configure, tablekeeper, text, cause):
    configure(text)
    serve = tablekeeper("serve", "--port", "0")
    assert (serve.code, cause in serve.err) == (2, True), serve.err
    doctor = tablekeeper("doctor")
    assert (doctor.code, cause in doctor.out) == (1, True)


@pytest.mark.parametrize("table", ["main", "二階"])
def test_saving_replaces_one_tables_seats_and_keeps_the_rest(configure, home, table):
    others = listed(("pn532:COM8", 0), within="tables.other.")
    configure("# ours\n" + listed(("pn532:COM3", 0)) + "[lights]\nenabled = true\n" + others)
    settings = SettingsFile(table)
    readers = [{"device": "pn532:COM5", "seat": 1}, {"device": "pn532:COM4", "seat": 0}]
    for _ in range(2):
        assert list(settings.save_seat_readers(readers).readers.by_seat) == [0, 1]
    assert SettingsFile(table).current.readers == settings.current.readers
    saved = (home / "settings.toml").read_text()
    with pytest.raises(InputError, match="both have"):
        settings.save_seat_readers([{"device": "pn532:COM8", "seat": 0}])
    assert (home / "settings.toml").read_text() == saved
    assert settings.save_seat_readers([]).readers.by_seat == SettingsFile(table).current.readers.by_seat == {}
    assert saved.startswith("# ours") and tomllib.loads(saved)["lights"] == {"enabled": True}
    assert len(SettingsFile("other").current.readers.by_seat) == 1
