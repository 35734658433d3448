"""A Pi's clock is wrong, and is set right at any moment."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tablekeeper.core import clock
from tablekeeper.records import history, timestamps
from tests.support.history import HTTP, opened_store, short_header, whole_match
from tests.support.server import application, client_of, wait_until
from tests.support.xactika import header

HEADER = short_header("xactika")
EVENING = datetime(2026, 5, 1, 19, tzinfo=UTC)


@pytest.fixture
def pi(monkeypatch):
    """It starts at the beginning of the evening. `error_s` is how wrong its clock is."""
    pi = SimpleNamespace(uptime_s=0, error_s=0, synchronised=False)
    monkeypatch.setattr(
        clock, "time", SimpleNamespace(time=lambda: EVENING.timestamp() + pi.uptime_s + pi.error_s)
    )
    monkeypatch.setattr(clock, "is_synchronised", lambda: pi.synchronised)
    for module in (clock, timestamps):
        monkeypatch.setattr(module, "uptime_s", lambda: pi.uptime_s)
    return pi


def play_ten_minutes(store, pi, set_right_after=None):
    stored = store.create(HEADER)
    for minute, event in enumerate(whole_match(HEADER)[:10]):
        if minute == set_right_after:
            pi.error_s = 0
        pi.uptime_s += 60
        stored = store.append(stored, [event], HTTP)


def dates(store, match_id="1"):
    timeline = history.timeline_of(store, match_id)
    return timeline.summary.started_at, timeline.minutes


@pytest.mark.parametrize(
    "error", [timedelta(days=-7), timedelta(minutes=-40), timedelta(minutes=5), -timedelta(days=20_000)]
)
@pytest.mark.parametrize("set_right_after", [0, 4, None])
def test_dates_follow_a_correction_and_durations_do_not(pi, error, set_right_after):
    pi.error_s = error.total_seconds()
    with opened_store() as store:
        play_ten_minutes(store, pi, set_right_after)
        pi.error_s = 0
        store.timestamps.follow_clock()
        assert dates(store) == (EVENING, 10)


def test_the_matches_of_an_earlier_evening_keep_their_dates(pi):
    with opened_store() as store:
        play_ten_minutes(store, pi)
    pi.error_s = -3000
    with opened_store() as store:
        play_ten_minutes(store, pi, set_right_after=3)
        assert (dates(store), dates(store, "2")) == ((EVENING, 10), (EVENING + timedelta(minutes=10), 10))


@pytest.mark.parametrize(
    ("synchronised", "screen_error_s", "error_s"), [(False, 0, 0), (True, 0, -9000), (False, -20_000, -9000)]
)
def test_a_screen_supplies_the_date_only_to_a_clock_that_stood_still(
    pi, synchronised, screen_error_s, error_s
):
    pi.error_s = -9000
    pi.synchronised = synchronised
    with opened_store() as store:
        play_ten_minutes(store, pi)
        store.timestamps.clock.hear_from_screen(EVENING.timestamp() + pi.uptime_s + screen_error_s)
        store.timestamps.follow_clock()
        assert dates(store) == (EVENING + timedelta(seconds=error_s), 10)


def test_a_server_follows_its_paired_screen_and_then_the_time_server(pi):
    pi.error_s = -9000
    with application() as app:
        app.start(header())
        told = {"unix_ms": round(EVENING.timestamp() * 1000) + 30_000}
        assert client_of(app.app, "192.0.2.7").post("/page/clock", json=told).status_code == 403
        assert app.client.post("/page/clock", json=told).status_code == 200
        assert dates(app.app.store)[0] == EVENING + timedelta(seconds=30)
        pi.error_s = 0
        wait_until(lambda: dates(app.app.store)[0] == EVENING)
