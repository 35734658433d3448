import threading

import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.rc522 import Rc522Reader
from tablekeeper.devices.nfc.watch import ReaderWatch
from tests.benchmarks.reader import count_passes
from tests.support.readers import Watched

A, B, C = roll_of_uids(3)


@pytest.fixture
def pad():
    return BenchPad(BenchClock(), air=AirFaults(silent_from_pile=3))


@pytest.fixture
def watched(pad):
    return Watched(pad.open_reader, pad.clock).run_for(0.2)


def act(pad, watched, *steps):
    """Each step is the tags on the pad, and for how long."""
    for uids, duration_s in steps:
        for uid in set(pad.present()) - set(uids):
            pad.lift(uid)
        for uid in uids:
            pad.place(uid)
        watched.run_for(duration_s)
    return [set(group) for group in watched.arrivals]


@pytest.mark.parametrize("answer_rate", [1, 15 / 16, 0.4])
def test_a_resting_tag_that_drops_reads_is_one_arrival(pad, watched, answer_rate):
    pad.place(A, answer_rate=answer_rate)
    assert watched.run_for(20).arrivals == [(A,)]
    assert len(watched.healths) == 1


@pytest.mark.parametrize(("away_s", "arrivals"), [(0.4, 1), (0.6, 2)])
def test_a_tag_arrives_again_only_after_half_a_second_away(pad, watched, away_s, arrivals):
    assert act(pad, watched, ([A], 0.2), ([], away_s), ([A], 0.2)) == [{A}] * arrivals


def test_a_stalled_host_does_not_take_a_missed_read_for_a_lift(pad, watched):
    act(pad, watched, ([A], 0.2))
    pad.clock.sleep(5)
    assert act(pad, watched, ([], 0.001), ([A], 0.2)) == [{A}]


def test_two_at_once_come_in_one_call(pad, watched):
    assert act(pad, watched, ([A, B], 0.3)) == [{A, B}]


def test_a_tag_beside_a_resting_one_comes_alone(pad, watched):
    assert act(pad, watched, ([A], 0.3), ([A, B], 0.3)) == [{A}, {B}]


def test_a_pile_that_falls_silent_and_reads_again_is_no_arrival(pad, watched):
    steps = [([A], 0.3), ([A, B], 0.3), ([A, B, C], 5), ([A, B], 1)]
    assert act(pad, watched, *steps) == [{A}, {B}]


def test_a_resting_tag_that_was_covered_is_no_arrival(pad, watched):
    steps = [([A], 2), ([A, B], 0.1), ([A, B, C], 5), ([A], 1)]
    assert act(pad, watched, *steps) == [{A}, {B}]


@pytest.mark.parametrize("again_s", [0.04, 1])
def test_two_lifted_together_can_be_shown_again_one_by_one(pad, watched, again_s):
    steps = [([A, B], 0.3), ([], 1), ([B], again_s), ([], 0.3), ([A], 0.2)]
    assert act(pad, watched, *steps) == [{A, B}, {B}, {A}]


def test_a_tag_from_a_lifted_pair_keeps_its_place_before_a_new_one(pad, watched):
    steps = [([A, B], 0.3), ([], 1), ([A], 0.04), ([C], 0.2)]
    assert act(pad, watched, *steps) == [{A, B}, {A}, {C}]


def test_another_card_proves_that_the_pile_has_gone(pad, watched):
    steps = [([A], 2), ([A, B], 0.1), ([], 1), ([C], 0.1), ([], 0.2), ([A], 0.2)]
    assert act(pad, watched, *steps) == [{A}, {B}, {C}, {A}]


@pytest.mark.parametrize(("report_resting", "arrivals"), [(False, []), (True, [(A,)])])
def test_a_tag_lying_there_at_the_start_even_if_the_first_polls_miss_it(pad, report_resting, arrivals):
    tag = pad.place(A, answer_rate=0)
    watched = Watched(pad.open_reader, pad.clock, report_resting=report_resting).run_for(0.05)
    tag.answer_rate = 1
    assert watched.run_for(1).arrivals == arrivals


def test_a_tag_laid_down_during_an_outage_is_no_arrival(pad, watched):
    pad.chip.faults.bus_reads = 0
    act(pad, watched, ([], 1), ([A], 1))
    pad.chip.faults.bus_reads = None
    assert watched.run_for(3).arrivals == []
    assert [(health.ok, health.simulated) for health in watched.healths] == [
        (True, True),
        (False, True),
        (True, True),
    ]


def test_a_lost_reader_is_tried_less_and_less_often(pad):
    tries = []
    pad.chip.faults.bus_reads = 0
    Watched(lambda: tries.append(1) or pad.open_reader(), pad.clock).run_for(20)
    assert 10 <= len(tries) <= 15


@pytest.mark.parametrize(("frame_fault_rate", "fewest_read"), [(0, 200), (0.05, 196)])
def test_quick_passes_are_read_and_never_invented_or_doubled(frame_fault_rate, fewest_read):
    counts = count_passes(200, frame_fault_rate)
    assert counts.read >= fewest_read
    assert (counts.invented, counts.doubled) == (0, 0)


def test_it_runs_in_a_thread_on_the_real_clock():
    pad = BenchPad(SystemClock())
    ready = threading.Event()
    stop = threading.Event()
    arrivals = []
    watch = ReaderWatch(
        pad.open_reader, pad.clock, lambda uids: (arrivals.append(uids), stop.set()), lambda _: ready.set()
    )
    thread = threading.Thread(target=watch.run, args=[stop], daemon=True)
    thread.start()
    assert ready.wait(30)
    pad.place(A)
    thread.join(30)
    assert arrivals == [(A,)]


def test_an_unforeseen_error_is_shown_and_the_reader_is_opened_again(pad):
    stop = threading.Event()
    healths = []
    failures = [ValueError("odd reply")]

    def open_reader():
        if failures:
            raise failures.pop()
        return pad.open_reader()

    def note(health):
        healths.append(health)
        if health.ok:
            stop.set()

    ReaderWatch(open_reader, pad.clock, print, note).run(stop)
    assert [health.ok for health in healths] == [False, True]
    assert "odd reply" in str(healths[0].detail)


def test_a_reader_that_pushes_is_waited_for_and_opened_again_when_lost():
    clock = BenchClock()
    pushed = [(), ("04:01:02:03",), ("04:01:02:03",), DeviceError(Text("Unplugged.")), ("04:09:09:09",)]

    class Pushing(Rc522Reader):
        def poll(self):
            raise AssertionError("it was polled")

        def wait_for_arrival(self, timeout_s):
            clock.sleep(timeout_s)
            if isinstance(news := pushed.pop(0), Exception):
                raise news
            return news

    arrivals = []
    healths = []
    pad = BenchPad(clock)
    watch = ReaderWatch(
        lambda: Pushing(pad.open_registers(), clock, "x", 33), clock, arrivals.append, healths.append
    )
    while pushed:
        watch.step()
    assert arrivals == [("04:01:02:03",), ("04:01:02:03",), ("04:09:09:09",)]
    assert [health.ok for health in healths] == [True, False, True]
