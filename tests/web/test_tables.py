"""Several tables in one server, and seats that belong to their match."""

import json
import re

import pytest

from tablekeeper.app.assembly import open_app
from tablekeeper.app.device_owners import device_key
from tablekeeper.app.doctor import finding
from tablekeeper.app.doctor.device_settings import read_device_settings
from tablekeeper.app.settings import SettingsFile
from tablekeeper.core.errors import InputError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.readers import parse_address
from tablekeeper.records.tables import MOST_TABLES
from tests.support.server import application, client_of, wait_until
from tests.support.xactika import SCAN, START, bids, deal, header

PAGE = {"Accept": "text/html"}
HANDS = deal("3121", "3333", "2222")
A_CARD = "ball ×"


@pytest.fixture
def server():
    with application(lan=True) as running:
        yield running


def start_at(server, table, fields):
    answer = server.client.post("/api/matches", params={"table": table}, json=fields)
    assert answer.status_code == 201, answer.text
    return answer.json()["id"]


def tables(server):
    return {table["name"]: table["match"] for table in server.client.get("/api/tables").json()}


def join(server, table="main", seat=None, client=None):
    client = client or client_of(server.app, "192.0.2.7")
    client.get(f"/join/{server.app.tables[table].seats.joining.code()}", headers=PAGE)
    if seat is not None:
        assert client.post("/page/seats/take", json={"seat": seat}).status_code == 200
    return client


def write_settings(home, text):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(text, "utf-8")


def test_tables_are_made_on_demand_by_one_rule_for_names_and_outlast_a_restart():
    with application() as server:
        assert tables(server) == {"main": None}
        assert "which-table" not in server.client.get("/").text
        start_at(server, "ﾏﾄﾞ A/1", header())
        second = start_at(server, "マド  a/1", header(2))
        assert server.client.post("/page/tables/add", json={"name": ""}).json() == {"go": "/?table=2"}
        third = server.start(header())
    with application() as server:
        assert list(tables(server).items()) == [("main", third), ("ﾏﾄﾞ A/1", second), ("2", None)]


@pytest.mark.parametrize("name", [" ", "x" * 31, "a\x00b"])
def test_a_bad_name_or_a_bad_header_makes_no_table(server, name):
    assert server.client.post("/api/matches", params={"table": name}, json=header()).status_code == 422
    assert server.client.post("/api/matches?table=fine", json={"format": 1}).status_code == 422
    assert tables(server) == {"main": None}


def test_the_number_of_tables_is_limited(server):
    for _ in range(MOST_TABLES - 1):
        server.app.add_table()
    assert "at most 20" in server.client.post("/api/matches?table=more", json=header()).json()["message"]


def test_a_page_keeps_to_its_table_in_its_links_and_requests(server):
    server.start(header())
    start_at(server, "窓", {**header(), "players": ["Uma", "Vic"]})
    from_there = {"Referer": "http://localhost/?table=%E7%AA%93"}
    opened = server.client.get("/new?game=xactika", headers=PAGE | from_there)
    assert dict(opened.url.params) == {"game": "xactika", "table": "窓"}
    assert "Uma" in server.client.get("/page/fix", headers=from_there).text
    for headers in (
        {},
        {"Referer": "http://localhost/"},
        {"Referer": "http://other.example/?table=%E7%AA%93"},
    ):
        assert "Uma" not in server.client.get("/page/fix", headers=headers).text


def test_a_closed_tables_match_is_kept_and_its_pages_act_on_no_other(server):
    server.start(header())
    match_id = start_at(server, "window", header())
    phone = join(server, "window", seat=0)
    assert server.client.post("/page/tables/close", json={"name": "window"}).json()["code"] == "question"
    server.client.post("/page/tables/close", json={"name": "window", "sure": True})
    left_open = {"Referer": "http://localhost/?table=window"}
    assert server.client.post("/page/seats/reset", headers=left_open).json()["code"] == "no_such_table"
    assert server.client.get("/?table=window", headers=PAGE).status_code == 404
    assert server.client.get("/tables", headers=PAGE | left_open).status_code == 200
    assert server.client.post("/page/tables/close", json={"name": "main", "sure": True}).status_code == 422
    server.app.add_table("window")
    assert server.client.post(f"/api/matches/{match_id}/resume?table=window").status_code == 200
    assert "You are watching" in phone.get("/?table=window").text


def test_a_phone_has_its_seat_and_its_secrets_at_its_own_table_alone(server):
    here = server.start(header(variant="bid"))
    there = start_at(server, "window", header(variant="bid"))
    phone = join(server, "window", seat=0)
    for match_id in (here, there):
        server.send(match_id, SCAN, *HANDS)
    assert A_CARD in phone.get("/", headers=PAGE).text
    assert A_CARD not in phone.get("/?table=main").text
    assert phone.post("/page/seats/take?table=main", json={"seat": 1}).json()["code"] == "not_joined"
    assert phone.post(f"/api/matches/{here}/events", json=bids(1)[0]).status_code == 403
    join(server, "main", client=phone)
    assert A_CARD not in phone.get("/", headers=PAGE).text
    assert phone.post(f"/api/matches/{there}/events", json=bids(1)[0]).status_code == 200


def test_a_second_browser_is_asked_before_it_takes_over_and_may_open_a_table_of_its_own(server):
    form = {"game": "xactika", "players": ["Aki", "Ben"]}
    for _ in range(2):
        assert server.client.post("/page/start", json=form).json() == {"go": "/"}
    second = client_of(server.app)
    assert "Start at a new table" in second.get("/new").text
    assert "Aki, Ben are playing" in second.post("/page/start", json=form).json()["message"]
    assert second.post("/page/start", json=form | {"mode": "new_table"}).json() == {"go": "/?table=2"}
    assert tables(server) == {"main": "2", "2": "3"}
    second.post("/page/start", json=form | {"sure": True})
    assert tables(server) == {"main": "4", "2": "3"}


def test_the_lobby_shows_a_stranger_every_table_and_no_control(server):
    server.start(header())
    start_at(server, "<i>窓", {**header(), "players": ["Uma", "Vic"]})
    shown = client_of(server.app, "192.0.2.7").get("/tables").text
    assert all(text in shown for text in ("Main table", "Aki", "&lt;i&gt;窓", "Uma"))
    assert "data-post" not in shown


def test_seats_are_still_held_after_another_match_and_a_resume(server):
    first = server.start(header(variant="bid"))
    aki = join(server, seat=0)
    server.send(first, SCAN, *HANDS)
    server.start({**header(), "players": ["Uma", "Björn"]})
    assert aki.post("/page/seats/take", json={"seat": 0}).status_code == 200
    # In the first match, that name has a hand and no phone.
    nosy = join(server, seat=1)
    server.client.post(f"/api/matches/{first}/resume")
    assert "You are Aki" in aki.get("/").text
    assert A_CARD not in nosy.get("/").text
    assert nosy.post("/page/seats/take", json={"seat": 0}).json()["code"] == "seat_taken"


def test_a_new_match_seats_a_phone_under_any_spelling_of_its_name_until_it_is_freed(server):
    server.start(header())
    aki = join(server, seat=0)
    match_id = server.start({**header(), "players": ["Ben", "ＡＫＩ"]})
    server.send(match_id, START)
    assert "You are ＡＫＩ" in aki.get("/").text
    server.client.post("/page/seats/free", json={"seat": 1})
    server.start(header())
    assert "You are" not in aki.get("/").text


def test_a_page_of_an_earlier_match_frees_nobody(server):
    server.start(header())
    aki = join(server, seat=0)
    (body,) = re.findall(r"seats/free\" data-body='(.*?)'", server.client.get("/phones").text)
    server.start({**header(), "players": ["Uma", "Aki"]})
    uma = join(server, seat=0)
    assert server.client.post("/page/seats/free", json=json.loads(body)).json()["code"] == "stale"
    assert "You are Uma" in uma.get("/").text and "You are Aki" in aki.get("/").text


def test_each_table_has_its_own_devices_and_a_fault_stays_there(home):
    write_settings(
        home, '[reader]\ndevice = "bench"\n[tables.Window.reader]\ndevice = "bench"\ngain_db = 43\n'
    )
    with application() as server:
        window = server.app.find_table("window")
        assert [hosted.settings.current.reader.gain_db for hosted in (server.hosted, window)] == [33, 43]
        here = server.start(header())
        start_at(server, "window", header())
        wait_until(
            lambda: all(hosted.loop.snapshot.has_working("reader") for hosted in (server.hosted, window))
        )
        window.virtual.rig.plug("reader", False)
        wait_until(lambda: not window.loop.snapshot.has_working("reader"))
        server.send(here, START)
        server.rig.touch("xactika", ["3121"])
        wait_until(lambda: server.result(here)["seq"] == 2)
        assert window.loop.snapshot.stored.match.seq == 0
        assert (
            server.client.post("/page/tables/close", json={"name": "window", "sure": True}).status_code == 422
        )


def test_a_tables_page_saves_that_tables_settings(home):
    write_settings(home, "# Ours\n[panel]\nmute = false\n")
    with application() as server:
        server.app.add_table("窓 1.5")
        form = {"lights": {"brightness": 0.5}, "mute": True}
        assert server.client.post("/page/lights/settings?table=窓 1.5", json=form).status_code == 200
    assert [SettingsFile(table).current.panel.mute for table in ("main", "窓 1.5")] == [False, True]
    assert "# Ours" in (home / "settings.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '[reader]\ndevice = "rc522:0.0"\n[tables.b.reader]\ndevice = "mfrc522:0.0"',
            "both have mfrc522:0.0",
        ),
        ('[tables.a.camera]\ndevice = "usb:0"\n[tables.b.camera]\ndevice = "usb:0"', "a, b both have usb:0"),
        ("[lights]\nenabled = true\n[tables.b.lights]\nenabled = true", "Give each a port"),
        ("[tables.b.reader]\ngain_db = 1", "tables.b.reader.gain_db"),
        ("[tables.b.jig]", '"tables.b.jig" is not a section'),
        ("[tables.Main.reader]", "stand outside them"),
        ("[tables.b]\n[tables.B]", "tables.B"),
        ("[tables]\nb = 1", "tables.b"),
        ('[tables.""]', "Give the table a name"),
    ],
)
def test_settings_that_would_mix_tables_up_are_refused(home, text, cause):
    write_settings(home, text)
    with pytest.raises(InputError, match=re.escape(cause)), open_app():
        pass


def test_a_search_for_devices_leaves_another_tables_alone(monkeypatch):
    def pass_all(probes):
        return [Health(name, True, Text("OK")) for name in probes]

    monkeypatch.setattr(
        finding, "discover", lambda _: [parse_address("rc522:0.0"), parse_address("rc522:0.1")]
    )
    monkeypatch.setattr(finding, "probe_all", pass_all)
    in_use = {device_key("rc522:0.0")}
    assert finding.find_devices(read_device_settings(), None, in_use).readers == ["rc522:0.1"]
