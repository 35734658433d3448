import json
from contextlib import ExitStack, closing

import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.jig_seats import BenchSeats
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.core.words import Translator
from tablekeeper.jig import crosstalk, report, store, words
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.measurements import failed_names
from tablekeeper.jig.station import new_run


def measure(seats, limits=None):
    limits = limits or Limits()
    readers = {seat: chip.open_reader() for seat, chip in enumerate(seats.chips)}
    results = crosstalk.crosstalk_test(readers, BenchClock(), seats, limits)
    return new_run(readers[0], "seats", 0, limits).model_copy(update={"seats": results})


def failures(run):
    return {seat.seat: failed for seat in run.seats if (failed := failed_names(seat.measurements))}


def advice(run):
    return " ".join(map(str, words.conclusions(run)))


def test_mats_that_are_far_enough_apart_pass():
    run = measure(BenchSeats(3, {}))
    assert run.all_is_well
    assert [seat.read_at for seat in run.seats] == [{0: 100}, {1: 100}, {2: 100}]


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_a_leak_is_measured_and_laid_to_the_right_pair(share):
    run = measure(BenchSeats(4, {(3, 0): share}))
    assert failures(run) == {3: ["cross_reads"]}
    assert run.seats[3].read_at[0] == pytest.approx(100 * share, abs=300 * (share * (1 - share) / 100) ** 0.5)
    assert "at seat 4 was also read at seat 1" in advice(run)
    assert measure(BenchSeats(4, {(3, 0): share}), Limits(cross_reads_at_most=100)).all_is_well


def test_swapped_cables_are_told_from_cross_talk():
    run = measure(BenchSeats(3, {(0, 0): 0, (1, 1): 0, (0, 1): 1, (1, 0): 1}))
    assert set(failures(run)) == {0, 1}
    assert advice(run).count("cables are swapped") == 2
    assert "further apart" not in advice(run)


def test_a_reader_that_fails_only_beside_the_other_cards_fails():
    class Crowded(BenchSeats):
        def ask(self, request):
            self._reach[1, 1] = 0.5 if request.kind == "every_seat" else 1
            super().ask(request)

    run = measure(Crowded(2, {}))
    assert failures(run) == {1: ["read_rate"]}
    assert "at seat 2 misses its own card" in advice(run)


def test_a_mat_with_no_card_cannot_pass():
    assert failures(measure(BenchSeats(2, {(0, 0): 0}))) == {0: ["read_rate"]}


def test_the_simulated_run_says_so_and_leaves_a_report(tablekeeper):
    done = tablekeeper("jig", "seats", "--reader", "bench", "--json")
    [(folder, run)] = store.readable_runs("seats")
    assert (done.code, json.loads(done.out)["simulated"], set(failures(run))) == (1, True, {1, 2})
    assert "席 2" in report.as_html(run, Translator("ja"))
    assert (folder / "measurements.csv").read_text().count("cross_reads") == 4


def test_it_runs_on_the_readers_of_the_settings(tablekeeper, home, tmp_path, monkeypatch):
    seats = BenchSeats(2, {})
    monkeypatch.setattr(crosstalk, "POLLS", 5)
    monkeypatch.setattr("tablekeeper.cli.jig_station.ConsoleOperator", lambda *_, **__: seats)
    home.mkdir()
    with ExitStack() as opened, (home / "settings.toml").open("w", buffering=1) as settings:
        for seat, chip in enumerate(seats.chips):
            port = opened.enter_context(closing(Pn532Terminal(chip, tmp_path / f"tty{seat}"))).port
            print(f'[[readers]]\ndevice = "pn532:{port}"\nseat = {seat}', file=settings)
        done = tablekeeper("jig", "seats")
    assert (done.code, seats.shown) == (0, "pass")
    assert f"Seat 2: pn532:{port}" in done.out
    assert "Simulated" not in done.out


@pytest.mark.parametrize("names", [[], ["pn532:COM3"], ["pn532:COM3", "pn532:COM3"]])
def test_it_needs_two_different_readers(tablekeeper, names):
    done = tablekeeper("jig", "seats", *(f"--reader={name}" for name in names))
    assert (done.code, "2 to 10 different readers" in done.err) == (2, True)
