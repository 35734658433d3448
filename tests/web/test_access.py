"""Other machines are played by clients that call the application directly with another address."""

import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest
from fastapi import Request

from tablekeeper.app.access import GUESS_WINDOW_S, GUESSES_ALLOWED, Access, Denied
from tablekeeper.bench.clock import BenchClock
from tablekeeper.web import connections
from tablekeeper.web.failures import as_failure
from tablekeeper.web.sessions import live
from tablekeeper.web.sessions.live import LivePage
from tests.support.server import PATIENCE_S, all_routes, application, client_of, server_thread
from tests.support.xactika import SCAN, START, UNDO, bids, deal, header

ELSEWHERE = "192.0.2.7"
HANDS = deal("3121", "3333", "2222")


@pytest.fixture
def server():
    with application(lan=True) as running:
        running.send(running.start(header(variant="bid")), SCAN, *HANDS)
        yield running


def stranger(server):
    return client_of(server.app, ELSEWHERE)


def phone(server, seat=None):
    client = stranger(server)
    assert client.get(f"/join/{server.hosted.seats.joining.code()}").status_code == 200
    if seat is not None:
        assert client.post("/page/seats/take", json={"seat": seat}).status_code == 200
        answer_the_phone(server, agreed=True)
    return client


def answer_the_phone(server, agreed):
    """Taps the button on the table's screen, if it is asked."""
    for body in re.findall(r"/page/seats/answer\" data-body='(.*?)'", server.client.get("/").text):
        if json.loads(body)["agreed"] is agreed:
            assert server.client.post("/page/seats/answer", content=body).status_code == 200


def send(client, event, match_id="1"):
    answer = client.post(f"/api/matches/{match_id}/events", json=event)
    return answer.json().get("code", "accepted")


def cards_on(client):
    return {
        "".join(counts)
        for counts in re.findall(r"ball ×(.), cube ×(.), cone ×(.), star ×(.)", client.get("/").text)
    }


def test_someone_who_only_reaches_the_port_sees_the_scores_and_no_more(server):
    client = stranger(server)
    shown = client.get("/").text
    assert "Aki bids" in shown
    assert "data-event" not in shown
    assert 'class="qr"' not in shown
    assert client.get("/api/matches/1").json() == server.result("1")
    assert cards_on(client) == set()


PUBLIC = re.compile(
    r"/(|openapi.json|pair|camera|page/pair|tables|api/tables|page/stream|api/matches/\{match_id\}|learn.*|"
    r"stage|page/stage/(stream|voice)|"
    r"reader/\{device\}|history(/players(/\{record\})?|/report(.zip)?|/matches/\{match_id\}(/replay|/notes)?)?)"
)

# Well formed, so that a route which a phone may use is seen to refuse what is not that phone's to do.
BODIES = {
    "/seats": {"seat": 0},
    "/enter": {**UNDO, "after": 1 + len(HANDS)},
    "/choose": {"name": "count", "value": 1, "seat": 0, "after": 1 + len(HANDS)},
    "/own": {"card": "3333"},
    "}/tag": {"uid": "04:A8:1D:12:DE:5F:80", "touch": "1", "era": "1"},
    "/accept": {"code": "1"},
}


@pytest.mark.parametrize("seat", [None, 1])
def test_every_other_route_is_closed_to_strangers_and_to_phones(server, seat):
    client = stranger(server) if seat is None else phone(server, seat)
    closed = [(method, path) for method, path in all_routes(client) if not PUBLIC.fullmatch(path)]
    assert ("POST", "/page/preview") in closed
    for method, path in closed:
        body = next((body for word, body in BODIES.items() if word in path), UNDO)
        answer = client.request(method, re.sub(r"\{.*?\}", "1", path), json=body)
        assert answer.json()["code"] in (
            *(["real_match"] if seat and path == "/page/virtual/own" else []),
            "not_paired",
            "not_joined",
            "wrong_code",
            "not_your_move",
            "seat_taken",
            "not_invited",
        ), path
    assert server.result("1")["seq"] == 1 + len(HANDS)


def test_a_seat_sees_only_its_own_hand(server):
    assert cards_on(phone(server, 1)) == {event["card"] for event in HANDS[1::3]}
    assert cards_on(phone(server)) == cards_on(server.client) == set()


def test_a_seat_acts_only_as_itself_and_only_in_the_match_on_the_table(server):
    aki = phone(server, 0)
    ben = phone(server, 1)
    assert send(ben, *bids(1)) == "not_your_move"
    assert send(aki, {"do": "adjust", "seat": 0, "points": 5}) == "not_your_move"
    assert send(aki, *bids(1)) == "accepted"
    assert send(aki, *bids(1)) == "not_your_move"
    server.start(header())
    assert send(ben, *bids(1)) == "not_paired"


def test_a_phone_cannot_move_to_another_seat_until_the_table_frees_its_own(server):
    ben = phone(server, 1)
    assert ben.post("/page/seats/take", json={"seat": 2}).status_code == 409
    assert phone(server).post("/page/seats/take", json={"seat": 1}).status_code == 409
    assert ben.post("/page/seats/take", json={"seat": -1}).status_code == 422
    server.client.post("/page/seats/free", json={"seat": 1})
    assert cards_on(ben) == set()
    assert ben.post("/page/seats/take", json={"seat": 2}).status_code == 200


def test_a_phone_keeps_its_seat_through_a_rescan_a_restart_and_a_rematch():
    with application(lan=True) as server:
        server.start(header())
        ben = phone(server, 1)
        ben.get(f"/join/{server.hosted.seats.joining.code()}")
    with application(lan=True) as server:
        match_id = server.start({**header(variant="bid"), "players": ["Ben", "Aki"]})
        server.send(match_id, START)
        again = stranger(server)
        again.cookies = ben.cookies
        assert send(again, *bids(2), match_id) == "accepted"


def test_changing_the_joining_code_dismisses_the_guests(server):
    aki = phone(server, 0)
    old_code = server.hosted.seats.joining.code()
    server.client.post("/page/seats/reset")
    assert send(aki, *bids(1)) == "not_paired"
    assert aki.get(f"/join/{old_code}").status_code == 403


def test_a_tablet_is_paired_by_link_or_typed_code_until_the_owner_resets_it(server, tablekeeper):
    link = tablekeeper("pair", "--address", "http://localhost").out.strip()
    scanned = stranger(server)
    typed = stranger(server)
    scanned.get(link)
    typed.post("/page/pair", json={"code": f" {link[-10:-5].lower()}-{link[-5:]}"})
    assert [send(tablet, UNDO) for tablet in (scanned, typed)] == ["accepted"] * 2
    tablekeeper("pair", "--reset")
    assert send(scanned, UNDO) == "not_paired"


def test_neither_the_joining_code_nor_a_guests_token_pairs_a_screen(server):
    guest = phone(server)
    assert guest.get(f"/pair/{server.hosted.seats.joining.code()}").status_code == 403
    guest.cookies.set("pair", guest.cookies["join"])
    assert send(guest, UNDO) == "not_paired"


def test_guesses_are_limited_for_each_address(server):
    clock = BenchClock()
    gate = Access(server.store.database, clock).pairing
    for attempt in range(GUESSES_ALLOWED + 1):
        with pytest.raises(Denied) as failed:
            gate.admit("違う" if attempt < GUESSES_ALLOWED else gate.code(), ELSEWHERE)
    assert as_failure(failed.value).status == 429
    assert gate.admit(gate.code(), "192.0.2.8")
    clock.sleep(GUESS_WINDOW_S)
    assert gate.holder(gate.admit(gate.code(), ELSEWHERE))


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1234"},
        {"Origin": "null"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "[broken"},
        {"Sec-Fetch-Site": "cross-site"},
        {"X-Forwarded-For": ELSEWHERE},
    ],
)
def test_another_sites_page_cannot_act_through_a_browser_on_this_machine(server, headers):
    assert server.client.post("/api/matches/1/events", json=UNDO, headers=headers).status_code == 403
    assert server.client.get("/phones", headers=headers).status_code == 403
    assert (
        server.client.post("/api/matches/1/events", json=UNDO, headers={"Origin": server.url}).status_code
        == 200
    )


def test_a_link_from_elsewhere_opens_the_page_but_no_frame_may_hold_it(server):
    answer = server.client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert answer.status_code == 200
    assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(server):
    for body in (b" " * 800_001, iter([b" " * 60_000] * 14)):
        assert server.client.post("/api/matches", content=body).status_code == 413


def test_other_machines_cannot_take_every_connection():
    one = [ELSEWHERE] * 25
    many = [f"192.0.2.{number % 200}" for number in range(301)]
    assert [connections.is_crowded(ELSEWHERE, connected) for connected in (one[1:], one, many)] == [
        False,
        True,
        True,
    ]
    assert not connections.is_crowded("192.0.2.8", [*one, "192.0.2.8"])
    assert not connections.is_crowded("127.0.0.1", [*many, *["127.0.0.1"] * 50])


def test_a_reset_takes_the_hand_off_a_page_that_is_already_open(server):
    cookie = f"join={phone(server, seat=0).cookies['join']}"
    headers = [(b"host", b"localhost"), (b"cookie", cookie.encode())]
    request = Request(
        {
            "type": "http",
            "path": "/",
            "headers": headers,
            "client": (ELSEWHERE, 50000),
            "app": server.client.app,
        }
    )

    async def watch():
        async with aclosing(LivePage(server.app, server.hosted).updates(request)) as updates:
            _ = await anext(updates)
            before = await anext(updates)
            Access(server.store.database, BenchClock()).reset()
            server.hosted.changes.announce()
            return before.decode(), (await anext(updates)).decode()

    with ThreadPoolExecutor(1) as pool:
        before, after = pool.submit(asyncio.run, watch()).result()
    assert "ball ×3" in before
    assert "Aki bids" in after
    assert "ball ×3" not in after


def test_a_seat_with_a_hand_to_see_is_given_only_if_the_tables_screen_agrees(server):
    nosy = phone(server)
    ben = phone(server)
    nosy.post("/page/seats/take", json={"seat": 1})
    assert "must agree first" in nosy.get("/").text and cards_on(nosy) == set()
    assert ben.post("/page/seats/take", json={"seat": 1}).json()["code"] == "seat_taken"
    answer_the_phone(server, agreed=False)
    assert "Who are you?" in nosy.get("/").text and cards_on(nosy) == set()
    ben.post("/page/seats/take", json={"seat": 1})
    answer_the_phone(server, agreed=True)
    assert (len(cards_on(ben)), cards_on(nosy)) == (8, set())


def test_a_seat_with_no_secret_is_taken_at_one_tap(server):
    server.start(header())
    ben = phone(server)
    ben.post("/page/seats/take", json={"seat": 1})
    assert "You are Ben" in ben.get("/").text


@pytest.mark.parametrize(
    "path",
    [
        "/history",
        "/history/players",
        "/history/players/1",
        "/history/matches/1",
        "/history/report?match=1",
        "/history/report.zip?match=1",
        "/api/matches/1",
    ],
)
def test_past_matches_need_the_joining_code(server, path):
    server.start(header())
    refused = stranger(server).get(path)
    assert (refused.status_code, "Aki" in refused.text) == (403, False)
    assert phone(server).get(path).status_code == 200
    assert [stranger(server).get(live).status_code for live in ("/", "/api/matches/2")] == [200, 200]


def test_only_the_tables_screen_is_told_which_folder_has_failed(server, home):
    aki = phone(server, 0)
    (home / "tablekeeper.db").unlink()
    answer = aki.post("/api/matches/1/events", json=bids(1)[0])
    assert answer.status_code == 507
    assert str(home) in server.client.get("/").text
    assert str(home) not in answer.text + aki.get("/").text + stranger(server).get("/").text


def test_the_server_turns_away_what_is_crowded_and_hangs_up_on_silence(monkeypatch):
    def is_hung_up_on():
        with socket.create_connection(("127.0.0.1", server.client.base_url.port), PATIENCE_S) as connection:
            return connection.recv(1) == b""

    with server_thread() as server:
        with monkeypatch.context() as patch:
            patch.setattr(connections, "FIRST_REQUEST_WITHIN_S", 0.05)
            assert is_hung_up_on()
        with monkeypatch.context() as patch:
            patch.setattr(connections, "FIRST_REQUEST_WITHIN_S", 10 * PATIENCE_S)
            patch.setattr(connections, "is_crowded", lambda newcomer, connected: set(connected) == {newcomer})
            assert is_hung_up_on()
        assert server.client.get("/").status_code == 200


def test_a_change_is_drawn_once_for_all_who_see_the_same(server, monkeypatch):
    drawn_for = []
    render = live.render_live
    monkeypatch.setattr(
        live, "render_live", lambda *facts: drawn_for.append(facts[-1].seat) or render(*facts)
    )
    cookies = ["", "", "", f"join={phone(server, seat=0).cookies['join']}"]
    page = LivePage(server.app, server.hosted)

    async def first_update(cookie):
        headers = [(b"host", b"localhost"), (b"cookie", cookie.encode())]
        scope = {"type": "http", "path": "/", "headers": headers, "client": (ELSEWHERE, 1), "app": server.web}
        async with aclosing(page.updates(Request(scope))) as updates:
            await anext(updates)
            return (await anext(updates)).decode()

    async def watch():
        return [await first_update(cookie) for cookie in cookies]

    with ThreadPoolExecutor(1) as pool:
        updates = pool.submit(asyncio.run, watch()).result()
    assert drawn_for == [None, 0]
    assert ["ball ×3" in update for update in updates] == [False, False, False, True]
