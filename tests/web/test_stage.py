"""What the stage and the voice give away, and to whom."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.core.words import Text, Translator
from tablekeeper.games.seat_styles import seat_style
from tablekeeper.table.announcements import announcement
from tablekeeper.web.seat_marks import short_names
from tests.support import camera, xactika
from tests.support.history import xactika_result
from tests.support.server import application, client_of, wait_until

EVERYTHING = {"camera": True, "results": True, "code": True}


def stranger(server):
    return client_of(server.app, "192.0.2.7")


def allow(server, table="main", **extras):
    assert server.client.post("/page/stage/extras", params={"table": table}, json=extras).status_code == 200


def test_results_and_the_code_are_shown_only_between_matches_and_where_the_table_allows_them():
    def shown():
        page = stranger(server).get("/stage").text
        return 'class="qr"' in page, "data-tonight" in page

    with application(lan=True) as server:
        xactika_result(server.store, {"Uma": 5, "Vic": 3})
        xactika_result(server.store, {"Wen": 5, "Vic": 3}, "2025-03-01T10:00:00Z")
        server.client.post("/page/tables/add", json={"name": "2"})
        allow(server, "2", **EVERYTHING)
        assert shown() == (False, False)
        assert stranger(server).get("/page/stage/tonight").status_code == 403
        allow(server, results=True)
        assert shown() == (False, True)
        assert re.findall(r"★ (\w+)", stranger(server).get("/page/stage/tonight").text) == ["Uma"]
        allow(server, code=True)
    with application(lan=True) as server:
        match_id = server.start(xactika.header())
        assert shown() == (True, False)
        server.send(match_id, xactika.START)
        assert shown() == (False, False)
        server.send(match_id, {"do": "finish"})
        assert shown() == (True, False)
        server.client.post("/page/tables/close", json={"name": "2"})
        server.client.post("/page/tables/add", json={"name": "2"})
        assert stranger(server).get("/page/stage/tonight?table=2").status_code == 403


def test_a_stranger_gets_the_picture_only_during_a_carry_and_if_the_table_allows_it():
    def status():
        return stranger(server).get("/page/stage/picture.jpg").status_code

    with application(bench=True) as server:
        match_id = server.start(camera.header())
        server.send(match_id, camera.ARRIVE, camera.HELPER)
        wait_until(lambda: server.settled().camera and server.settled().camera.is_watching)
        assert status() == 403
        allow(server, camera=True)
        wait_until(lambda: status() == 200)
        server.send(match_id, camera.UNDO)
        assert status() == 403


def test_nothing_on_the_stage_or_in_the_voice_tells_two_deals_apart(tmp_path, monkeypatch):
    def seen_and_heard(hidden):
        monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / hidden))
        dealt = xactika.deal("3121", f"3333 {hidden}", "2222")
        slip = {"do": "play", "card": hidden}
        script = [
            xactika.SCAN,
            *dealt[:5],
            xactika.UNDO,
            *dealt[4:],
            dealt[4],
            slip,
            *xactika.moves("3121 ball"),
        ]
        with application() as server:
            match_id = server.start(xactika.header())
            for event in [*script, *xactika.moves("1111 3333 2222"), xactika.UNDO, {"do": "drop_deal"}]:
                before = server.settled()
                server.client.post(f"/api/matches/{match_id}/events", json=event)
                yield server.client.get("/stage").text, announcement(before, server.settled())

    one, other = (list(seen_and_heard(hidden)) for hidden in ("3332", "3323"))
    assert one == other
    assert "Ben takes the trick." in [str(line.text) for _, lines in one for line in lines]


@pytest.mark.parametrize(
    ("winners", "standings"),
    [
        ([], ["open", "met", "open"]),
        ([1, 2, 2], ["open", "bust", "met"]),
        ([2, 2, 2, 2], ["bust", "met", "bust"]),
    ],
)
def test_a_bid_is_bust_when_it_is_passed_or_out_of_reach(winners, standings):
    tricks = [{"do": "trick_winner", "seat": seat} for seat in winners]
    match = xactika.played(xactika.START, *xactika.bids(5, 0, 2), *tricks, variant="bid")
    view = match.game.view(match.state, match.game.idle, None)
    assert list(map(view.bid_standing, range(3))) == standings


@given(st.lists(st.text("a山…", max_size=3).map(lambda middle: f"{'x' * 6}{middle}{'y' * 7}"), unique=True))
def test_shortened_names_stay_different(names):
    names += [name + "z" for name in names[:2]]
    assert len(set(short_names(tuple(names)))) == len(names)


def test_only_a_long_name_is_shortened():
    names = ("そんちょう", "Christopher Robin", "Alexandria Montgomery", "Alexandria Montague")
    assert short_names(names) == ("そんちょう", "Christopher…", "Alexan…gomery", "Alexan…ntague")


def test_each_seat_has_its_own_colour_light_and_mark():
    styles = [seat_style(seat) for seat in range(10)]
    assert [len({getattr(style, part) for style in styles}) for part in ("colour", "led", "mark")] == [10] * 3


def test_a_reading_stands_in_for_a_name_and_for_no_other_word():
    sentence = Text("A card for {player}, then {others}", player="A", others=[Text("{name}", name="A"), "Al"])
    assert Translator("en").aloud([sentence], {"A": "Ace"}) == "A card for Ace, then Ace, Al."
