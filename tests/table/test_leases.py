"""The loop ends a lease by the clock that it was given."""

from contextlib import closing

import pytest

from tablekeeper.records.store import Source
from tablekeeper.table.leases import IDLE_BESIDE_A_MATCH_S, IDLE_S, PAGE_SILENCE_S, Lease
from tests.support.bench_table import BenchTable
from tests.support.server import wait_until
from tests.support.xactika import START, header


@pytest.fixture
def table():
    with closing(BenchTable()) as bench:
        yield bench


def lend(table, device="panel", **terms):
    received = []
    lease = table.loop.lend(Lease(device, received.append, table.pad.clock, **terms))
    table.do(lambda _: None)
    return lease, received


def keep_the_page_open(table, lease, duration_s):
    table.pad.clock.sleep(duration_s % 1)
    for _ in range(int(duration_s)):
        table.pad.clock.sleep(1)
        lease.renew()
    table.do(lambda _: None)


def test_a_silent_page_loses_its_lease_though_nothing_else_happens(table):
    ended = []
    lease, _ = lend(table, on_end=lambda: ended.append(True))
    table.pad.clock.sleep(PAGE_SILENCE_S + 0.01)
    wait_until(lambda: not table.loop.snapshot.leases)
    assert (lease.holds, ended) == (False, [True])


@pytest.mark.parametrize(("has_match", "patience_s"), [(True, IDLE_BESIDE_A_MATCH_S), (False, IDLE_S)])
def test_an_open_page_that_is_not_used_loses_it_sooner_beside_a_match(table, has_match, patience_s):
    if has_match:
        table.start(header())
    lease, _ = lend(table)
    keep_the_page_open(table, lease, patience_s - 1)
    assert lease.holds
    keep_the_page_open(table, lease, 2)
    assert not lease.holds


def test_play_ends_a_lease_unless_it_is_the_cameras_kind(table):
    table.start(header())
    buttons, _ = lend(table)
    camera, _ = lend(table, "camera", yields_to_play=False)
    table.send(START)
    assert (buttons.holds, camera.holds) == (False, True)


def test_a_device_has_one_borrower_and_then_serves_the_match_again(table):
    def press():
        table.do(lambda inner: inner.button_pressed("panel", "ok", Source("panel")))

    table.start(header())
    first, to_first = lend(table)
    second, to_second = lend(table)
    press()
    assert (first.holds, to_first, to_second, table.loop.snapshot.stored.match.seq) == (False, [], ["ok"], 0)
    second.end()
    press()
    assert (to_second, table.loop.snapshot.stored.match.seq) == (["ok"], 1)
