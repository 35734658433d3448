"""Requests that overlap with each other, with the table's loop or with a busy disk."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.records.parsing import parse_event
from tablekeeper.records.store import Source
from tablekeeper.table import leases
from tablekeeper.table.table import Refused
from tablekeeper.web.sessions.borrowing import lease_of_buttons
from tests.support.server import PATIENCE_S, application, client_of, wait_until
from tests.support.xactika import START, bids, header


@contextmanager
def busy_loop(server):
    free = threading.Event()
    server.loop.post(lambda table: free.wait())
    try:
        yield
    finally:
        free.set()


def at_once(*jobs):
    together = threading.Barrier(len(jobs))

    def run(job):
        together.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_buttons_that_are_lent_twice_running_are_shown_as_working_again(monkeypatch):
    monkeypatch.setattr(leases, "PAGE_SILENCE_S", 600)
    with application(bench=True) as server:
        wait_until(lambda: server.loop.snapshot.has_working("panel"))
        first = server.loop.lend(lease_of_buttons(print, server.app.clock))
        assert not server.settled().has_working("panel")
        with busy_loop(server):
            first.end()
            second = server.loop.lend(lease_of_buttons(print, server.app.clock))
        assert not server.settled().has_working("panel")
        second.end()
        assert server.settled().has_working("panel")


@pytest.mark.parametrize("path", ["/new", "/join/WRONG", "/history"])
def test_a_request_that_waits_for_the_disk_holds_up_no_other(path, monkeypatch):
    with application(lan=True) as server, ThreadPoolExecutor(2) as pool:
        database = server.store.database
        waiting = threading.Event()
        free = threading.Event()
        query = database.query

        def slow_query(*arguments):
            waiting.set()
            free.wait()
            return query(*arguments)

        monkeypatch.setattr(database, "query", slow_query)
        try:
            pool.submit(server.client.get, path)
            assert waiting.wait(PATIENCE_S)
            assert pool.submit(server.client.get, "/static/base.css").result(10).status_code == 200
        finally:
            free.set()


def test_looking_up_an_old_match_does_not_take_the_tables_time():
    with application() as server, ThreadPoolExecutor(1) as pool:
        old = server.start(header())
        server.start(header())
        with busy_loop(server):
            assert pool.submit(server.result, old).result(10)["seq"] == 0


def test_two_phones_cannot_take_one_seat():
    with application(lan=True) as server:
        server.start(header())
        phones = [client_of(server.app, f"192.0.2.{number}") for number in (1, 2)]
        for phone in phones:
            phone.get(f"/join/{server.hosted.seats.joining.code()}")
        answers = at_once(*(lambda p=phone: p.post("/page/seats/take", json={"seat": 0}) for phone in phones))
        assert sorted(answer.status_code for answer in answers) == [200, 409]


def test_a_phones_event_does_not_follow_its_match_off_the_table():
    with application() as server:
        old = server.start(header(variant="bid"))
        server.send(old, START)
        bid = parse_event(server.loop.snapshot.stored.match.game, bids(1)[0])
        server.start(header())
        with pytest.raises(Refused, match="stale"):
            server.loop.call(lambda table: table.submit(old, bid, Source("phone"), seat=0)).result()


def test_a_double_tap_on_watch_leaves_no_players_that_cannot_be_paused():
    def playing():
        return sum(thread.name == "virtual players" for thread in threading.enumerate())

    with application(bench=True) as server:
        match_id = server.start(header())
        virtual = server.hosted.virtual
        virtual.play(match_id, 10)
        at_once(*[lambda: virtual.play(match_id, 10)] * 4)
        virtual.pause()
        assert playing() == 0


def test_settings_that_are_saved_at_once_are_all_kept():
    at_once(
        lambda: save_section("lights", LightSettings, {"brightness": 0.125}),
        lambda: save_section("panel", PanelSettings, {"mute": True}),
    )
    assert read_section("lights", LightSettings).brightness == 0.125
    assert read_section("panel", PanelSettings).mute


def test_hands_that_reach_the_virtual_table_as_it_closes_do_nothing():
    with application(bench=True) as server:
        rig = server.rig
    rig.press("ok")
    rig.board.replug()
    assert not rig.board.plugged_in


def test_settings_that_were_spoilt_meanwhile_are_named_when_a_virtual_match_starts(home):
    with application() as server:
        (home / "settings.toml").write_text("[lights]\nbrightness = 7")
        answer = server.client.post("/page/start", json={"game": "xactika", "players": [], "mode": "virtual"})
        assert answer.status_code == 422
        assert "lights.brightness" in answer.json()["message"]
        assert server.store.summaries() == []
