"""A phone as a reader: who may send for which place, what counts once, and what the other tools say of it."""

import json
import re

import pytest
from fastapi.testclient import TestClient

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import roll_of_uids
from tablekeeper.core.clock import SystemClock
from tablekeeper.devices.nfc.phone import MOST_TAGS_WAITING, PhoneReader
from tablekeeper.table.leases import Lease
from tests.support.mats import listed
from tests.support.readers import CAPTURED_UID
from tests.support.server import application, wait_until


@pytest.fixture(autouse=True)
def settings(home):
    home.mkdir()
    (home / "settings.toml").write_text('[reader]\ndevice = "phone"\n' + listed(("phone", 0), ("Phone", 1)))


@pytest.fixture
def server():
    with application(lan=True) as running:
        yield running


def phone_of(server, device=None):
    server.app.https_port = 8443
    phone = TestClient(server.web, base_url="https://localhost", client=("192.0.2.7", 50000))
    if device:
        code = re.search(rf"/reader/{device}\?table=main#(\w+)", server.client.get("/setup").text)[1]
        assert phone.post(f"/page/reader/{device}/accept", json={"code": code}).status_code == 200
    return phone


def send(phone, device, uid=CAPTURED_UID, era=None):
    era = era or phone.post(f"/page/reader/{device}/listening").json().get("era", "")
    return phone.post(f"/page/reader/{device}/tag", json={"uid": uid, "touch": uid[:40], "era": era})


def test_a_phone_reads_for_its_own_seat_and_can_do_nothing_else(server):
    phone = phone_of(server, "seat-1")
    phone.post("/page/reader/seat-1/listening")
    wait_until(lambda: server.loop.snapshot.has_working("seat-1"))
    arrivals = []
    server.loop.lend(Lease("seat-1", arrivals.append, SystemClock()))
    assert [send(phone, device).status_code for device in ("reader", "seat-0", "seat-1")] == [403, 403, 200]
    assert wait_until(lambda: arrivals)[0].uids == (CAPTURED_UID,)
    assert send(phone, "seat-1", "nonsense").status_code == 422
    assert send(phone_of(server), "seat-1").status_code == 403
    assert [phone.get(path).status_code for path in ("/setup", "/tags", "/history")] == [403] * 3
    assert [phone.get(f"/reader/{device}").status_code for device in ("seat-1", "seat-x")] == [200, 404]
    phone_of(server, "seat-1")
    assert send(phone, "seat-1").status_code == 403


def test_after_a_restart_the_phone_is_still_invited_but_an_earlier_touch_does_not_count():
    with application(lan=True) as server:
        phone = phone_of(server, "reader")
        era = phone.post("/page/reader/reader/listening").json()["era"]
    with application(lan=True) as server:
        again = phone_of(server)
        again.cookies = phone.cookies
        assert [send(again, "reader", era=each).status_code for each in (era, None)] == [409, 200]


def test_a_touch_counts_once_and_never_late():
    clock = BenchClock()
    phone = PhoneReader(clock)

    def arrival(touch, after_s):
        clock.sleep(after_s)
        phone.deliver(CAPTURED_UID, touch)
        return bool(phone.wait_for_arrival(0))

    touches = [("first", 0), ("wobble", 0.6), ("wobble again", 0.6), ("first", 2), ("second", 0)]
    assert [arrival(*touch) for touch in touches] == [True, False, False, False, True]
    accepted = [phone.deliver(uid, uid) for uid in roll_of_uids(MOST_TAGS_WAITING + 1)]
    assert accepted == [True] * MOST_TAGS_WAITING + [False]
    clock.sleep(3.5)
    assert phone.wait_for_arrival(0) == ()


def test_the_doctor_takes_a_phones_health_from_the_server(tablekeeper):
    def phones():
        checks = json.loads(tablekeeper("doctor", "--json").out)["checks"]
        return [check["ok"] for check in checks if re.search(r"\b(a|The) phone\b", check["detail"])]

    assert phones() == [True] * 3
    with application():
        wait_until(lambda: phones() == [False] * 3)


def test_the_jigs_page_says_that_it_needs_another_reader(server):
    page = server.client.get("/jig").text
    assert "cannot test one" in page and 'id="start"' not in page


@pytest.mark.parametrize("command", ["tags scan --seconds 1", "jig run --tags 1 --json"])
def test_a_command_says_that_a_phone_needs_the_server(tablekeeper, command):
    done = tablekeeper(*command.split())
    assert (done.code, "only for the running server" in done.err) == (1, True)
