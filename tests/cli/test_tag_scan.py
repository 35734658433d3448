from contextlib import nullcontext

import pytest
import typer

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.cli.tag_scan import scan
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import sole_server
from tests.support.readers import spi_modules

A, B = roll_of_uids(2)


@pytest.fixture
def pad(monkeypatch):
    pad = BenchPad(BenchClock())
    monkeypatch.setattr("tablekeeper.cli.tag_scan.SystemClock", lambda: pad.clock)
    with spi_modules(pad.chip):
        yield pad


def test_each_arrival_is_a_line(pad, capsys):
    pad.slide(A, duration_s=1, answer_rate=0.9)
    pad.slide(B, duration_s=0.06, after_s=1.2)
    pad.slide(A, duration_s=1, after_s=2)
    scan("rc522:0.0", seconds=4)
    assert capsys.readouterr().out.splitlines() == [A, B, A]


def test_a_reader_that_does_not_answer_is_exit_1_at_once(pad, capsys):
    pad.chip.faults.bus_reads = 0xFF
    with pytest.raises(typer.Exit) as stopped:
        scan("rc522:0.0", seconds=60)
    assert stopped.value.exit_code == 1
    assert pad.clock.now_s() < 1
    assert "Check the wiring" in capsys.readouterr().err


def test_the_bench_shows_tags_and_says_that_it_is_simulated(pad, capsys):
    scan("Bench", seconds=2.5)
    out, err = capsys.readouterr()
    assert len(set(out.splitlines())) == 3
    assert "simulated" in err


@pytest.mark.parametrize(
    ("reader", "seconds"), [(None, 1), ("rc522:x", 1), ("bench", -1), ("bench", float("nan"))]
)
def test_unusable_options(reader, seconds):
    with pytest.raises(InputError):
        scan(reader, seconds)


@pytest.mark.parametrize(("outages", "is_fault"), [(1, False), (2, True)])
def test_one_outage_is_forgiven(pad, capsys, monkeypatch, outages, is_fault):
    transfer = pad.chip.xfer2

    def dead_now_and_then(values):
        second = int(pad.clock.now_s())
        pad.chip.faults.bus_reads = 0 if second % 4 == 1 and second < 4 * outages else None
        return transfer(values)

    monkeypatch.setattr(pad.chip, "xfer2", dead_now_and_then)
    pad.slide(A, duration_s=0.5, after_s=9)
    with pytest.raises(typer.Exit) if is_fault else nullcontext():
        scan("rc522:0.0", seconds=10)
    assert capsys.readouterr().out.splitlines() == [A]


@pytest.mark.parametrize("words", ["tags scan --seconds 0", "jig run --tags 1"])
def test_a_reader_that_a_server_holds_is_left_alone(tablekeeper, home, words):
    pad = BenchPad(BenchClock())
    with spi_modules(pad.chip), sole_server(home):
        done = tablekeeper(*words.split(), "--reader", "rc522:0.0")
    assert (done.code, pad.chip.transfers) == (1, 0) and "server holds the reader" in done.err
