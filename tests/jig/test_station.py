from dataclasses import replace

import pytest

from tablekeeper.bench.acr122u import BenchAcr122u
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.jig import REFERENCE_UID, good_deck
from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.tag import BenchTag
from tablekeeper.devices.nfc.readers import reader_opener
from tablekeeper.devices.nfc.settings import GAINS_DB, ReaderSettings
from tablekeeper.devices.nfc.uid import format_uid, uid_bytes
from tablekeeper.devices.pins import JIG_GPIO
from tablekeeper.jig.feed import NoTagCame
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.results import SweepPoint, recommend_gain
from tests.benchmarks.jig import judge_planted_deck, reads_before_and_after_saving_the_gain
from tests.support.jig import bench_run, bench_station
from tests.support.readers import use_usb_backend


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


@pytest.fixture
def open_acr122u(pad, monkeypatch):
    use_usb_backend(monkeypatch, BenchAcr122u(pad.field, pad.clock))
    return reader_opener(ReaderSettings(device="acr122u"), pad.clock)


def deck_answering(*rates):
    return [replace(tag, answer_rate=rate) for tag, rate in zip(good_deck(len(rates)), rates, strict=True)]


def findings(run):
    return [(tag.outcome, tag.reason) for tag in run.tags]


def values(measurements):
    return {m.name: m.outcome if m.outcome == "not measured" else m.value for m in measurements}


def test_planted_stickers_are_found_in_a_deck():
    expected = {("good", "good"): 71, ("weak", "weak"): 6, ("dead", "dead"): 2, ("duplicate", "duplicate"): 2}
    assert judge_planted_deck(seed=100) == expected


def test_the_saved_gain_raises_the_read_rate_in_play():
    before, after = reads_before_and_after_saving_the_gain(good_deck(20), passes=100)
    assert before <= 90
    assert after >= 98


def test_enrolled_tags_are_named(pad):
    deck = good_deck(2)
    run = bench_run(pad, deck, card_names={format_uid(deck[1].uid): "1123"})
    assert [tag.card for tag in run.tags] == [None, "1123"]


def test_the_lamps_show_pass_fail_and_error(pad):
    with bench_station(pad, deck_answering(1, 0.4, 0), reference_uid=None) as (station, operator):
        lamps = [
            tuple(operator.pins.pin(JIG_GPIO[lamp]).state for lamp in ("pass", "fail"))
            for _ in station.test_tags(station.new_run("quick", 3, Limits()))
        ]
    assert lamps == [(1, 0), (0, 1), (1, 1)]


def test_silence_is_a_dead_tag_only_once_the_reference_has_proved_the_reader(pad):
    assert findings(bench_run(pad, deck_answering(0), test="quick")) == [("error", "no_reference")]
    assert findings(bench_run(pad, deck_answering(0))) == [("fail", "dead")]


def test_a_twin_right_after_its_twin_and_a_phone(pad):
    first = good_deck(1)[0]
    run = bench_run(pad, [first, replace(first), BenchTag(bytes(4), changes_uid=True), good_deck(2)[1]])
    assert findings(run) == [("pass", None), ("fail", "duplicate"), ("fail", "random_uid"), ("pass", None)]


@pytest.mark.parametrize(
    ("rates", "test", "verdict"),
    [
        ([1] * 9, "deck", "too_few"),
        ([1] * 9 + [0.3], "deck", "good"),
        ([1] * 8 + [0.3] * 2, "deck", "weak_roll"),
        ([1] * 8 + [0.3] * 2, "quick", "weak_roll_or_reader"),
    ],
)
def test_the_verdict_on_a_lot(pad, rates, test, verdict):
    assert bench_run(pad, deck_answering(*rates), test).lot.verdict == verdict


def test_a_weak_reader_ends_a_deck_run_and_condemns_no_sticker(pad):
    run = bench_run(pad, good_deck(5), reference=BenchTag(uid_bytes(REFERENCE_UID), strength_db=-1))
    assert (run.lot.verdict, run.tags, run.all_is_well) == ("weak_reader", (), False)


@pytest.mark.parametrize("answer_rate", [1, 0.15])
def test_a_tag_that_stays_on_the_pad_is_tested_once(pad, answer_rate):
    pad.place("04:01:02:03:04:05:06", answer_rate=answer_rate)
    with bench_station(pad, []) as (station, _):
        tests = station.test_tags(station.new_run("quick", 2, Limits()))
        assert next(tests)[1].uid == "04:01:02:03:04:05:06"
        with pytest.raises(NoTagCame):
            next(tests)


def test_a_bus_that_dies_in_a_test_is_an_error_and_the_card_is_asked_for_again(pad, monkeypatch):
    with bench_station(pad, good_deck(1), reference_uid=None) as (station, operator):
        monkeypatch.setattr(operator, "show", lambda outcome: setattr(pad.chip.faults, "bus_reads", 0))
        tests = station.test_tags(station.new_run("deck", 1, Limits()))
        run, result = next(tests)
        assert (result.outcome, result.reason, run.tags) == ("error", "reader_fault", ())
        monkeypatch.setattr(operator, "show", lambda outcome: None)
        pad.chip.faults.bus_reads = None
        assert findings(next(tests)[0]) == [("pass", None)]


@pytest.mark.parametrize(
    ("strength_db", "reason", "expected"),
    [
        (16.5, None, {"lowest_reliable_gain": 23, "gain_margin": 10, "reach": 10}),
        (4, "short_reach", {"lowest_reliable_gain": 33, "gain_margin": 0, "reach": 0}),
        (-6, "weak", {"lowest_reliable_gain": 43, "gain_margin": -10, "reach": None}),
    ],
)
def test_the_full_test_finds_gain_margin_and_reach(pad, strength_db, reason, expected):
    tag = bench_run(pad, [BenchTag(uid_bytes(REFERENCE_UID), strength_db=strength_db)], "full").tags[0]
    assert tag.reason == reason
    assert values(tag.measurements).items() >= expected.items()


def test_what_the_acr122u_cannot_measure_is_not_measured(pad, open_acr122u):
    run = bench_run(pad, good_deck(1), "full", open_reader=open_acr122u)
    measured = values(run.tags[0].measurements)
    assert (run.tags[0].outcome, run.recommended_gain_db) == ("pass", None)
    assert measured["lowest_reliable_gain"] == measured["gain_margin"] == "not measured"
    assert measured["reach"] >= 10


def pad_values(pad, **options):
    with bench_station(pad, deck_answering(1, 1, 1, 1, 1), **options) as (station, _):
        run = station.test_pad(station.new_run("pad", 0, Limits()))
    return values(run.pad), run.all_is_well


@pytest.mark.parametrize("silent_from", [2, 4])
def test_a_sound_pad(silent_from):
    pad = BenchPad(BenchClock(), air=AirFaults(silent_from_pile=silent_from))
    expected = {"self_check": 0, "bus_errors": 0, "false_reads": 0, "stacked_cards": silent_from - 1}
    assert pad_values(pad) == (expected, True)


def test_a_pad_with_a_poor_wire_and_a_stray_sticker_nearby(pad):
    pad.chip.faults.byte_flip_rate = 0.001
    pad.place("04:01:02:03:04:05:06", answer_rate=0.1)
    measured, all_is_well = pad_values(pad)
    assert measured["bus_errors"] > 0
    assert measured["false_reads"] > 0
    assert not all_is_well


def test_the_acr122us_bus_is_not_measured(pad, open_acr122u):
    measured, all_is_well = pad_values(pad, open_reader=open_acr122u)
    assert (measured["bus_errors"], measured["stacked_cards"], all_is_well) == ("not measured", 2, True)


@pytest.mark.parametrize(
    ("hits", "trials", "gain_db"),
    [
        ([0, 10, 95, 97, 96, 98], 100, 33),
        ([0, 0, 40, 100, 100, 100], 100, 43),
        ([100, 100, 50, 20, 0, 0], 100, 23),
        ([0, 0, 0, 4, 4, 4], 4, None),
        ([0] * 6, 100, None),
    ],
)
def test_the_gain_changes_only_on_clear_evidence(hits, trials, gain_db):
    points = [
        SweepPoint(gain_db=gain, hits=hit, trials=trials) for gain, hit in zip(GAINS_DB, hits, strict=True)
    ]
    assert recommend_gain(points, present_db=33) == gain_db
