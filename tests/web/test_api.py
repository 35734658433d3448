import importlib
import json
import pkgutil

import pytest

from tablekeeper.web import routes
from tests.support.server import application
from tests.support.xactika import SCAN, START, UNDO, deal, header, honest_match, moves


@pytest.fixture
def server():
    with application() as running:
        yield running


def post(server, match_id, event):
    return server.client.post(f"/api/matches/{match_id}/events", json=event)


def test_a_program_plays_a_match_and_reads_its_result(server):
    events, scores = honest_match(2, seats=3, rounds=1)
    match_id = server.start(header(rounds=1))
    expected = {"finished": False, "scores": [0, 0, 0], "winners": [], "revokes": [], "seq": 0}
    assert server.result(match_id) == expected
    result = server.send(match_id, *events, UNDO, events[-1])
    assert (result["finished"], result["scores"], result["seq"]) == (True, scores, len(events) + 2)
    assert server.result(match_id) == result


def test_a_refused_or_stale_event_changes_nothing(server):
    match_id = server.start(header())
    server.send(match_id, {**START, "after": 0})
    refused = post(server, match_id, START)
    stale = post(server, match_id, {**UNDO, "after": 0})
    assert (refused.status_code, refused.json()["code"]) == (409, "round_under_way")
    assert (stale.status_code, stale.json()["code"]) == (409, "stale")
    assert set(stale.json()) == {"code", "message"}
    assert server.result(match_id)["seq"] == 1


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b'{"do": "dance"}',
        b'{"do": "play"}',
        b'{"do": "undo", "after": "0"}',
    ],
)
def test_a_malformed_body_is_422(server, body):
    match_id = server.start(header())
    for route in ("/api/matches", f"/api/matches/{match_id}/events"):
        answer = server.client.post(route, content=body)
        assert (answer.status_code, answer.json()["code"]) == (422, "malformed")


def test_a_broken_character_in_a_body_is_422_too(server):
    match_id = server.start(header())
    for body in (
        rb'{"do": "\ud800"}',
        rb'{"do": "undo", "\ud800": 1, "\ud800": 2}',
        rb'{"do": "play", "card": "\ud800"}',
    ):
        assert server.client.post(f"/api/matches/{match_id}/events", content=body).status_code == 422


@pytest.mark.parametrize("match_id", ["2", "nope", "01", "1.0", "9" * 40])
def test_an_unknown_match_is_404(server, match_id):
    server.start(header())
    assert server.client.get(f"/api/matches/{match_id}").status_code == 404
    assert post(server, match_id, START).status_code == 404


def test_an_unfinished_match_is_set_aside_and_can_be_resumed(server):
    first = server.start(header())
    server.send(first, START)
    second = server.start(header(2))
    assert server.send(first, *moves("3121"))["seq"] == 2
    assert f'data-match="{second}"' in server.client.get("/").text
    assert server.client.post(f"/api/matches/{first}/resume").json()["seq"] == 2
    assert "Aki calls a suit" in server.client.get("/").text


def test_the_interface_describes_itself(server):
    paths = server.client.get("/openapi.json").json()["paths"]
    body = paths["/api/matches/{match_id}/events"]["post"]["requestBody"]["content"]["application/json"]
    assert {"play", "undo"} <= {event["properties"]["do"]["const"] for event in body["schema"]["anyOf"]}
    assert not [path for path in paths if path.startswith("/page")]


def test_a_refusal_is_worded_in_the_callers_language(server):
    answer = server.client.post(
        f"/api/matches/{server.start(header())}/events", json=UNDO, headers={"Accept-Language": "ja-JP,en"}
    )
    assert answer.json()["message"] == "取り消せる記録がありません。"


def all_that_is_public(hands, home, monkeypatch):
    monkeypatch.setenv("TABLEKEEPER_HOME", str(home))
    seen = []
    with application() as server:
        match_id = server.start(header(2))
        for event in [SCAN, *hands, UNDO, hands[-1], hands[0], *moves("3333 3121 ball 2222 3111")]:
            seen.append(post(server, match_id, event).text)
            seen += [server.client.get(path).text for path in ("/", "/page/fix", f"/api/matches/{match_id}")]
            seen.append(server.client.post("/page/preview", json={"do": "drop_deal"}).text)
            snapshot = server.loop.snapshot
            seen.append(snapshot.stored.match.game.lights(snapshot.stored.match.state, snapshot.pending))
        for card in ("3122", "1333"):
            seen.append(
                server.client.post(
                    "/page/preview", json={"do": "replace_card", "card": "3121", "by": card}
                ).text
            )
            seen.append(server.client.post("/page/preview", json={"do": "play", "card": card}).text)
    return seen


def test_scanned_hands_reach_neither_the_shared_page_nor_the_public_api(tmp_path, monkeypatch):
    one = all_that_is_public(deal("3121 3122 2111 2112", "3111 2222 1333"), tmp_path / "one", monkeypatch)
    other = all_that_is_public(deal("1333 2323 3121", "2222 3122 3111 3212"), tmp_path / "other", monkeypatch)
    assert one == other
    assert any("Aki took trick 1" in str(answer) for answer in one)


def test_every_route_is_loaded_by_its_own_path():
    for found in pkgutil.iter_modules(routes.__path__):
        module = importlib.import_module(f"{routes.__name__}.{found.name}")
        routers = [getattr(module, name) for name in ("router", "open_router") if hasattr(module, name)]
        paths = [route.path for router in routers for route in router.routes]
        assert paths and all(found.name in routes.modules_for(path) for path in paths), found.name


def test_curl_needs_no_content_type_or_may_send_its_own(server):
    for headers in ({}, {"Content-Type": "application/x-www-form-urlencoded"}):
        assert (
            server.client.post("/api/matches", content=json.dumps(header()), headers=headers).status_code
            == 201
        )
