"""What the pages assume, what they keep, and what they ask before replacing."""

import html
import re

import pytest

from tablekeeper.editions import form, shelf
from tablekeeper.editions.document import parse_edition
from tablekeeper.games.values import Card, Press
from tablekeeper.records.store import Source
from tablekeeper.table import leases
from tests.records.test_release import RELEASE
from tests.support import packen_wirs
from tests.support.server import application, wait_until
from tests.support.xactika import START, header, moves

TOML = (RELEASE / "home/editions/two-storey-house.toml").read_text("utf-8")
OWN = parse_edition(TOML, "own")


def preselected(server):
    return re.search(r"<option value='[^']*'>(.*?)<", server.client.get("/new?game=packen-wirs").text)[1]


def test_the_owners_edition_is_preselected_and_taught():
    shelf.save(OWN, TOML)
    with application() as server:
        assert preselected(server) == "Two-storey house"
        assert "山田さん" in server.client.get("/learn/packen-wirs/sheet").text


def test_a_games_last_edition_and_options_outlast_many_matches_of_the_other():
    with application() as server:
        server.start(header(rounds=3))
        for _ in range(25):
            server.start(packen_wirs.header())
        assert 'name="options.rounds" value="3"' in server.client.get("/new?game=xactika").text
        server.start(packen_wirs.header(edition=OWN.as_json()))
        for _ in range(25):
            server.start(header())
        assert preselected(server) == "Two-storey house"


def test_a_space_beyond_the_strip_is_named_on_the_page(home):
    home.mkdir()
    (home / "settings.toml").write_text("[lights]\nled_count = 30")
    with application(bench=True) as server:
        match_id = server.start(packen_wirs.header(edition=OWN.as_json()))
        server.send(match_id, {"do": "load", "mover": "red", "card": "Chair"})
        assert "does not reach" not in server.client.get("/").text
        server.send(match_id, {"do": "place", "mover": "red", "space": 8})
        assert "does not reach every space" in server.client.get("/").text


def sense(server, *inputs):
    for sensed in inputs:
        server.loop.call(lambda table, sensed=sensed: table.sense(sensed, Source("reader"))).result()


def test_cards_that_wait_for_the_call_outlast_a_restart_and_being_set_aside():
    with application() as server:
        server.send(server.start(header()), START)
        sense(server, Card("3121"), Card("3333"))
    with application() as server:
        server.start(header())
        assert server.loop.snapshot.pending.waiting == ()
        server.client.post("/api/matches/1/resume")
        assert server.loop.snapshot.pending.waiting == ("3333",)
        assert server.send("1", *moves("ball"))["seq"] == 4
    with application() as server:
        assert server.loop.snapshot.pending.waiting == ()


def test_cards_that_were_taken_back_do_not_return_at_a_restart():
    with application() as server:
        server.send(server.start(header()), START)
        sense(server, Card("3121"), Card("3333"), Press("undo"))
    with application() as server:
        assert server.loop.snapshot.pending.waiting == ()


def test_the_lights_guide_goes_on_when_its_page_comes_back(monkeypatch):
    with application(bench=True) as server:
        server.client.post("/page/lights/begin", json={"guide": "seats", "players": 2})
        server.client.post("/page/lights/press", json={"button": "ok"})
        monkeypatch.setattr(leases, "PAGE_SILENCE_S", 0.5)
        wait_until(lambda: not server.settled().leases)
        assert "faces player 2" in server.client.get("/page/lights/guide").text
        monkeypatch.setattr(leases, "PAGE_SILENCE_S", 600)
        assert "panel" in server.settled().leases


def test_a_rematch_asks_before_it_sets_a_live_match_aside():
    with application() as server:
        earlier = server.start(header(2))
        server.send(server.start(header()), START)
        assert server.client.post(f"/history/matches/{earlier}/rematch").json()["code"] == "question"
        assert server.store.current_id() == "2"
        server.client.post(f"/history/matches/{earlier}/rematch", json={"sure": True})
        assert server.store.current_id() == "3"


def edition_form(server, key):
    based_on = re.search(
        r'name="based_on" value="(\w+)"', server.client.get(f"/editions/edit?saved={key}").text
    )
    return {"game": "packen-wirs", "rows": form.rows_of(OWN), "replacing": key, "based_on": based_on[1]}


def test_a_stale_edition_form_asks_before_it_replaces_a_newer_save():
    key = shelf.save(OWN, TOML).key
    with application() as server:
        opened = edition_form(server, key)
        answers = [
            server.client.post("/page/editions/save", json=opened | fields).json().get("code")
            for fields in ({"name": "Newer"}, {"name": "Newer"}, {"name": "Stale"})
        ]
        assert (answers, shelf.find(key).edition.name) == ([None, None, "question"], "Newer")
        server.client.post("/page/editions/save", json=opened | {"name": "Stale", "sure": True})
        assert shelf.find(key).edition.name == "Stale"


@pytest.mark.parametrize("pieces", ["chair, chair", "Chair、ｃｈａｉｒ"])
def test_the_form_refuses_a_piece_that_is_named_twice_but_such_a_file_opens(pieces):
    text = TOML.replace('["chair"]', '["chair", "chair"]')
    key = shelf.save(parse_edition(text, "own"), text).key
    with application() as server:
        fields = edition_form(server, key) | {"name": "Twins"}
        fields["rows"]["furniture"][0]["pieces"] = pieces
        answer = server.client.post("/page/editions/save", json=fields)
        assert "each need a name of their own" in html.unescape(answer.json()["message"])
