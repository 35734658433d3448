import itertools

import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import declare, wilson_interval
from tablekeeper.jig.quick import quick_test
from tests.support.readers import CAPTURED_UID


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


def run_quick(pad, **options):
    return quick_test(pad.open_reader(), CAPTURED_UID, pad.clock, **options)


@pytest.mark.parametrize("answer_rate", [0, 0.1, 0.6, 0.75, 0.8, 0.85, 0.93, 1])
def test_any_tag_takes_under_two_seconds_and_the_verdict_follows_the_rate(pad, answer_rate):
    pad.place(CAPTURED_UID, answer_rate=answer_rate)
    result = run_quick(pad, survey_gains=True)
    rate = result.measurement("read_rate")
    assert pad.clock.now_s() < 2
    assert result.outcome == ("pass" if rate.value >= 0.8 else "fail")
    assert rate.interval[0] <= rate.value <= rate.interval[1]
    assert abs(rate.value - answer_rate) < 0.25


def test_a_tag_of_unknown_type_can_pass(pad):
    pad.place(CAPTURED_UID, version=None)
    result = run_quick(pad)
    assert (result.outcome, result.measurement("type").outcome) == ("pass", "not measured")


def test_a_neighbour_on_the_roll_does_not_count(pad):
    pad.place(CAPTURED_UID, answer_rate=0.3)
    pad.place("04:A8:1D:12:DE:5F:81")
    assert run_quick(pad).reason == "weak"


def test_a_tag_lifted_too_soon_is_not_blamed(pad):
    pad.slide(CAPTURED_UID, duration_s=0.25)
    result = run_quick(pad)
    assert (result.outcome, result.reason) == ("error", "taken_away")


def test_a_chip_reset_during_the_test_is_the_jigs_fault(pad):
    pad.place(CAPTURED_UID)
    reader = pad.open_reader()
    pad.chip.reset()
    assert quick_test(reader, CAPTURED_UID, pad.clock).reason == "reader_fault"


def test_a_host_too_slow_to_read_enough_gives_no_verdict(pad, monkeypatch):
    pad.place(CAPTURED_UID)
    sleep = pad.clock.sleep
    monkeypatch.setattr(pad.clock, "sleep", lambda duration_s: sleep(10 * duration_s))
    assert run_quick(pad).reason == "too_few_reads"


def test_limits_are_applied(pad):
    pad.place(CAPTURED_UID)
    assert run_quick(pad, limits=Limits(read_time_ms_at_most=5)).reason == "slow"


def test_the_survey_puts_the_gain_back(pad):
    pad.place(CAPTURED_UID, strength_db=5)
    reader = pad.open_reader()
    sweep = quick_test(reader, CAPTURED_UID, pad.clock, survey_gains=True).sweep
    assert [point.rate for point in sweep] == [0, 0, 1, 1, 1, 1]
    assert reader.gain_db == 33


def test_a_measurement_that_was_never_taken_fails():
    assert {measurement.outcome for measurement in declare(Limits()).values()} == {"fail"}


@pytest.mark.parametrize(("hits", "trials", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))])
def test_confidence_intervals(hits, trials, interval):
    assert wilson_interval(hits, trials) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("reads_before", range(8))
def test_a_chip_that_goes_deaf_during_the_test_is_the_jigs_fault(pad, monkeypatch, reads_before):
    pad.place(CAPTURED_UID)
    reader = pad.open_reader()
    read_once = reader.read_once
    count = itertools.count()

    def read_and_go_deaf(uid):
        pad.chip.faults.deaf |= next(count) == reads_before
        return read_once(uid)

    monkeypatch.setattr(reader, "read_once", read_and_go_deaf)
    result = quick_test(reader, CAPTURED_UID, pad.clock)
    assert (result.outcome, result.reason) == ("error", "reader_fault")


@pytest.mark.parametrize(
    ("neighbour_uid", "last_frame"), [("04:A9:1D:12:DE:5F:80", "9370"), ("04:A8:1D:12:DE:5F:81", "9570")]
)
def test_a_neighbour_that_breaks_off_costs_a_good_tag_nothing(pad, neighbour_uid, last_frame):
    pad.place(CAPTURED_UID)
    neighbour = pad.place(neighbour_uid)
    hear = neighbour.hear
    # Like a sticker at the edge of the field, it takes part in collisions but does not last until selected.
    neighbour.hear = lambda frame: hear(None if frame.to_bytes().hex().startswith(last_frame) else frame)
    assert run_quick(pad).measurement("read_rate").value == 1
