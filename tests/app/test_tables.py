"""What belongs to one table, or to one device, touches no other."""

import threading

from tablekeeper.app.assembly import open_app
from tablekeeper.app.devices import Hardware
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.clock import SystemClock
from tablekeeper.records.parsing import parse_header
from tablekeeper.table.arrivals import UnknownTag
from tablekeeper.table.leases import Lease
from tests.support.server import PATIENCE_S, application, wait_until
from tests.support.xactika import START, header

UID = "04:A8:1D:12:DE:5F:80"


def add_table(app):
    return app.add_table("window")


def test_a_second_table_keeps_its_own_match_through_a_restart():
    with application() as server:
        first = server.start(header())
        second = add_table(server.app).loop.call(lambda table: table.start(parse_header(header(2)))).result()
        server.send(second.id, START)
        assert server.client.post(f"/api/matches/{second.id}/resume").json()["code"] == "on_another_table"
    with open_app() as app:
        stored = {name: hosted.loop.snapshot.stored for name, hosted in app.tables.items()}
    assert {name: (on.id, on.match.seq) for name, on in stored.items()} == {
        "main": (first, 0),
        "window": (second.id, 1),
    }


def test_seats_and_joining_codes_are_one_tables():
    with open_app() as app:
        stored = app.store.create(parse_header(header(2)))
        main = app.tables["main"].seats
        window = add_table(app).seats
        token = main.joining.admit(main.joining.code(), "192.0.2.7")
        main.take(main.joining.holder(token), stored, 1)
        assert (window.joining.holder(token), window.taken(stored)) == (None, [False, False])
        window.dismiss_guests()
        assert main.seat_of(main.joining.holder(token), stored) == 1


def test_a_healthy_reader_does_not_hide_a_dead_one_and_each_is_lent_alone():
    pads = {device: BenchPad(SystemClock()) for device in ("reader", "reader 2")}
    pads["reader"].chip.faults.bus_reads = 0xFF
    with application() as server:
        server.send(server.start(header()), START)
        server.hosted.supervisor.use(
            Hardware(server.app.tags, {name: pads[name].open_reader for name in pads})
        )
        wait_until(lambda: len(server.loop.snapshot.health) == 2)
        assert {health.device: health.ok for health in server.loop.snapshot.health} == {
            "reader": False,
            "reader 2": True,
        }
        pads["reader"].chip.faults.bus_reads = None
        wait_until(lambda: server.loop.snapshot.has_working("reader"))
        lent = []
        lease = server.loop.lend(Lease("reader 2", lent.append, server.app.clock))
        pads["reader 2"].place(UID)
        assert [arrival.reader for arrival in wait_until(lambda: lease.renew() or lent)] == ["reader 2"]
        assert server.settled().question is None
        pads["reader"].place(UID)
        assert wait_until(lambda: server.loop.snapshot.question) == UnknownTag(UID)


def test_play_goes_on_while_the_bench_is_slow_to_stop_and_its_cards_do_not_count(monkeypatch):
    may_stop = threading.Event()
    with application() as server:
        server.client.post("/page/start", json={"game": "xactika", "players": [], "mode": "virtual"})
        wait_until(lambda: server.loop.snapshot.has_working("panel"))
        close = server.devices.close
        monkeypatch.setattr(server.devices, "close", lambda: may_stop.wait(PATIENCE_S) and close())
        real = server.loop.call(lambda table: table.start(parse_header(header()))).result()
        server.rig.press("ok")
        assert server.send(real.id, START)["seq"] == 1
        assert not server.loop.snapshot.stored.bench
        may_stop.set()
        wait_until(lambda: server.loop.snapshot.health == ())


def test_a_virtual_match_stays_virtual_if_scored_by_touch_or_restarted_untouched():
    with application() as server:
        server.client.post("/page/start", json={"game": "xactika", "players": [], "mode": "virtual"})
    with application() as server:
        assert server.hosted.supervisor.is_simulating
        server.send("1", START)
        assert server.store.summary("1").bench
