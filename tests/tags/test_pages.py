"""The tags' pages on the bench, and above all that they never keep cards from a match."""

from pathlib import Path

import pytest

from tablekeeper.table import leases
from tablekeeper.table.arrivals import UnknownTag
from tablekeeper.web.sessions.borrowing import lease_of_reader
from tablekeeper.web.sessions.enrolment import EnrolmentSession
from tests.support.server import PATIENCE_S, application, client_of, wait_until

CLEAN = Path(__file__).with_name("xactika.csv").read_bytes()
A = "04:A8:1D:12:DE:5F:80"
B = "04:A9:1D:12:DE:5F:80"
MATCH = {"format": 1, "game": "xactika", "players": ["Aki", "Ben"]}


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(leases, "PAGE_SILENCE_S", PATIENCE_S)
    with application(bench=True) as running:
        wait_until(lambda: running.loop.snapshot.has_working("reader"))
        yield running


def enrol(app):
    assert app.client.post("/tags/enrol/start?game=xactika", json={"way": "order"}).status_code == 200
    return app.session(EnrolmentSession)


def play(app):
    match_id = app.start(MATCH)
    app.send(match_id, {"do": "start_round"})
    return match_id


def test_an_enrolment_takes_the_tag_and_the_table_says_why(app):
    play(app)
    session = enrol(app)
    first_topic = session.topic
    app.rig.pad.place(A)
    wait_until(lambda: 'data-card="1112"' in app.client.get("/tags/enrol").text)
    assert session.book.find(A).card == "1111" and app.app.tags.all() == []
    assert app.loop.snapshot.question is None
    assert "Another page is using the pad" in app.client.get("/").text
    assert app.client.post("/tags/enrol/act", json={"do": "skip", "topic": first_topic}).status_code == 409
    app.client.post("/tags/enrol/act", json={"do": "back", "topic": session.topic})
    assert session.book.all() == []


@pytest.mark.parametrize("how", ["closed", "silent", "forgotten", "new match", "match goes on", "restart"])
def test_cards_reach_the_match_again(app, monkeypatch, how):
    match_id = play(app)
    session = enrol(app)
    {
        "closed": lambda: app.client.post("/tags/enrol/pause"),
        "silent": lambda: monkeypatch.setattr(leases, "PAGE_SILENCE_S", 0),
        "forgotten": lambda: monkeypatch.setattr(leases, "IDLE_BESIDE_A_MATCH_S", 0),
        "new match": lambda: play(app),
        "match goes on": lambda: app.send(match_id, {"do": "play", "card": "1111"}),
        "restart": app.hosted.restart_devices,
    }[how]()
    app.settled()
    assert "Paused" in app.client.get("/tags/enrol").text
    if how == "match goes on":
        app.send(match_id, {"do": "call", "shape": "ball"})
    wait_until(lambda: app.loop.snapshot.has_working("reader"))
    app.rig.pad.place(A)
    assert wait_until(lambda: app.loop.snapshot.question) == UnknownTag(A)
    assert session.book.all() == []


def test_a_card_of_the_match_pauses_the_enrolment_which_can_go_on(app):
    play(app)
    session = enrol(app)
    app.rig.touch("xactika", ["3333"])
    wait_until(lambda: not session.is_listening)
    app.client.post("/tags/enrol/resume")
    app.client.post("/tags/enrol/hand", json={"sticker": "new"})
    assert [tag.card for tag in wait_until(session.book.all)] == ["1111"]


def test_a_failing_borrower_does_not_stop_the_reader(app):
    seen = []

    def broken(arrival):
        seen.append(arrival.uids)
        raise RuntimeError

    app.loop.lend(lease_of_reader(app.devices.pad, broken, app.app.clock))
    for count, uid in enumerate((A, B), 1):
        app.rig.pad.place(uid)
        wait_until(lambda count=count: len(seen) == count)
    assert seen == [(A,), (B,)]


def test_import_export_and_ignored_tags_without_a_reader(tablekeeper):
    tablekeeper("tags", "ignore", A)
    with application() as app:
        client = app.client
        chosen = "?game=xactika&deck=<b>club"
        refused = client.post(f"/tags/import{chosen}&name=my.csv", content=CLEAN + b"04:01,1111\n")
        assert refused.status_code == 422 and "my.csv, line 83" in refused.json()["message"]
        assert client.post(f"/tags/import{chosen}", content=b" " * 5_000_001).status_code == 413
        assert "imported: 81" in client.post(f"/tags/import{chosen}", content=CLEAN).json()["news"]
        assert client.get(f"/tags/export.csv{chosen}").content == CLEAN
        page = client.get(f"/tags{chosen}").text
        assert A in page and "Enrolling needs a reader" in page and "<b>club" not in page
        assert client.post(f"/tags/enrol/start{chosen}", json={"way": "any"}).status_code == 409
        assert client_of(app.app, "192.0.2.7").post(f"/tags/forget-deck{chosen}").status_code == 403
        client.post("/tags/forget", json={"uid": A})
        assert len(app.app.tags.all()) == 81
        client.post(f"/tags/forget-deck{chosen}")
        assert app.app.tags.all() == []
