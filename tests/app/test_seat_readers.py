"""[[readers]] in the settings, from the file to the table, over real serial ports."""

import json
import tomllib

import pytest

from tablekeeper.app.doctor import finding
from tablekeeper.app.settings import SettingsFile
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.table.leases import Lease
from tablekeeper.web.sessions.setup import SetupSession
from tests.support.mats import list_only, listed, plugged_in_mats
from tests.support.readers import CAPTURED_UID, use_usb_backend
from tests.support.server import application, wait_until


@pytest.fixture
def configure(home):
    home.mkdir()
    return (home / "settings.toml").write_text


@pytest.fixture
def mats(tmp_path, configure, monkeypatch):
    """Three readers, of which the first two are set up for the seats 1 and 0."""
    use_usb_backend(monkeypatch, None)
    with plugged_in_mats(tmp_path, 3) as mats:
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
    list_only(mats, monkeypatch)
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


def guide_of(app):
    return app.session(SetupSession).seat_guide


def lay_at_each(app, mats):
    assert app.client.post("/setup/seats/listen").status_code == 200

    def shown(words):
        return words in app.client.get("/setup/seats").text

    for seat, mat in enumerate(mats, 1):
        wait_until(lambda mat=mat: shown("seat") and mat.name in guide_of(app).search.working)
        mat.place(CAPTURED_UID)
        wait_until(lambda seat=seat: shown(f'"s-done">{seat}<'))
        mat.lift(CAPTURED_UID)


def test_the_guide_takes_the_pads_reader_for_a_seat_and_leaves_another_tables_alone(
    mats, configure, monkeypatch
):
    list_only(mats, monkeypatch)
    pad = f'[reader]\ndevice = "{mats[0].name}"\ngain_db = 38\n'
    configure(pad + listed((mats[2].name, 0), within="tables.2."))
    with application() as app:
        lay_at_each(app, mats[:1])
        assert app.client.post("/setup/seats/save").status_code == 422
        lay_at_each(app, [])
        assert wait_until(lambda: guide_of(app).search.names) == [mats[0].name, mats[1].name]
        app.client.post("/setup/seats/phone")
        assert app.client.post("/setup/seats/save").status_code == 200
        assert "there is no pad" in app.client.get("/setup/seats").text
        saved = SettingsFile().current
        assert saved.reader.device is None
        assert [(each.device, each.gain_db) for each in saved.readers.root] == [
            (mats[0].name, 38),
            ("phone", 33),
        ]
        app.client.post("/setup/seats/forget")
        assert (SettingsFile().current.readers.root, app.devices.readers) == ((), {})


def test_a_forgotten_guide_gives_the_table_its_readers_back_and_keeps_its_place(mats, monkeypatch):
    list_only(mats, monkeypatch)
    with application() as app:
        lay_at_each(app, mats[:1])
        assert app.devices.readers == {}
        monkeypatch.setattr("tablekeeper.web.sessions.seat_guide.PAGE_SILENCE_S", 0)
        wait_until(lambda: all(map(app.loop.snapshot.has_working, ["seat-0", "seat-1"])))
        page = app.client.get("/setup/seats").text
        assert "Paused" in page and '"s-done">1<' in page
