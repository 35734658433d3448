import csv
import json

import pytest

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.jig import BenchOperator
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.jig.settings import JigSettings
from tests.support.readers import spi_modules

A, B = roll_of_uids(2)


@pytest.fixture
def wired(monkeypatch):
    """A chip behind `spidev`, which the command takes for a real one."""
    pad = BenchPad(BenchClock())
    monkeypatch.setattr("tablekeeper.cli.jig_station.SystemClock", lambda: pad.clock)
    save_section("reader", ReaderSettings, {"device": "rc522:0.0"})
    with spi_modules(pad.chip):
        yield pad


def test_run_prints_json_for_the_next_tags(tablekeeper, wired):
    for index, (uid, answer_rate) in enumerate([(A, 1), (B, 0.5), (A, 1)]):
        wired.slide(uid, duration_s=2, after_s=2.2 * index, answer_rate=answer_rate)
    finished = tablekeeper("jig", "run", "--reader", "rc522:0.0", "--tags", 3, "--json")
    printed = json.loads(finished.out)
    assert (finished.code, printed["simulated"]) == (1, False)
    assert [(tag["uid"], tag["outcome"]) for tag in printed["tags"]] == [
        (A, "pass"),
        (B, "fail"),
        (A, "fail"),
    ]
    assert printed["tags"][0]["measurements"][1].items() >= {"name": "read_rate", "at_least": 0.8}.items()


def test_run_gives_up_with_what_it_has_when_no_tag_comes(tablekeeper, wired):
    wired.slide(A, duration_s=2)
    finished = tablekeeper("jig", "run", "--tags", 2, "--wait-seconds", 3, "--json")
    assert (finished.code, len(json.loads(finished.out)["tags"])) == (1, 1)
    assert "No new tag came in 3 s" in finished.err


def test_a_dead_bus_is_exit_1(tablekeeper, wired):
    wired.chip.faults.bus_reads = 0
    finished = tablekeeper("jig", "run", "--json")
    assert (finished.code, finished.out) == (1, "")
    assert "Check the wiring" in finished.err


@pytest.mark.parametrize(
    "command", [["deck", "--tags", 2], ["full"], ["pad"]], ids=lambda command: command[0]
)
def test_a_simulated_run_says_so_on_every_output(tablekeeper, home, command):
    finished = tablekeeper("jig", *command, "--reader", "bench")
    folder = home / "jig" / f"001-{command[0]}"
    rows = csv.DictReader((folder / "measurements.csv").read_text("utf-8-sig").splitlines())
    assert finished.code == 0
    assert finished.out.startswith("Simulated run")
    assert "Simulated run" in (folder / "report.html").read_text("utf-8")
    assert json.loads((folder / "run.json").read_text("utf-8"))["simulated"] is True
    assert {row["simulated"] for row in rows} == {"true"}


def test_an_interrupted_deck_run_goes_on_where_it_stopped(tablekeeper, monkeypatch):
    ask = BenchOperator.ask

    def interrupt_at_the_third(operator, request):
        if request.number == 3:
            raise KeyboardInterrupt
        ask(operator, request)

    with monkeypatch.context() as patch:
        patch.setattr(BenchOperator, "ask", interrupt_at_the_third)
        first = tablekeeper("jig", "deck", "--reader", "bench", "--tags", 4, "--json")
    second = tablekeeper("jig", "deck", "--reader", "bench", "--resume", "--json")
    tags = json.loads(second.out)["tags"]
    assert (first.code, second.code) == (1, 0)
    assert "--resume" in first.err
    assert tags[:2] == json.loads(first.out)["tags"]
    assert len({tag["uid"] for tag in tags}) == 4
    assert tablekeeper("jig", "deck", "--reader", "bench", "--resume").code == 2


def test_resuming_does_not_test_the_card_still_on_the_pad_nor_mix_gains(tablekeeper, wired, monkeypatch):
    def lose_the_bus_at_the_second(operator, request):
        wired.chip.faults.bus_reads = 0 if request.number == 2 else None

    wired.slide(A, duration_s=4)
    wired.slide(B, duration_s=2, after_s=5)
    with monkeypatch.context() as patch:
        patch.setattr("tablekeeper.cli.jig_console.ConsoleOperator.ask", lose_the_bus_at_the_second)
        assert tablekeeper("jig", "deck", "--tags", 2).code == 1
    wired.chip.faults.bus_reads = None
    tablekeeper("jig", "save-gain", 43)
    assert "another reader or gain" in tablekeeper("jig", "deck", "--resume").err
    tablekeeper("jig", "save-gain", 33)
    resumed = json.loads(tablekeeper("jig", "deck", "--resume", "--json").out)
    assert [tag["uid"] for tag in resumed["tags"]] == [A, B]


def test_a_damaged_run_is_named_and_kept(tablekeeper, home):
    path = home / "jig" / "001-deck" / "run.json"
    path.parent.mkdir(parents=True)
    path.write_text('{"format": 2}')
    finished = tablekeeper("jig", "deck", "--reader", "bench", "--resume")
    assert (finished.code, path.read_text()) == (2, '{"format": 2}')
    assert "newer tablekeeper" in finished.err


@pytest.mark.parametrize(("answer_rate", "saved"), [(1, A), (0.4, None)])
def test_only_a_tag_that_passes_becomes_the_reference(tablekeeper, wired, answer_rate, saved):
    wired.place(A, answer_rate=answer_rate)
    assert tablekeeper("jig", "reference").code == (0 if saved else 1)
    assert read_section("jig", JigSettings).reference_uid == saved


def test_a_simulated_gain_is_not_saved_for_a_real_reader(tablekeeper, wired):
    tablekeeper("jig", "deck", "--reader", "bench", "--tags", 5)
    assert tablekeeper("jig", "save-gain").code == 2


def test_save_gain_takes_only_the_chips_gains(tablekeeper):
    assert "18, 23, 33, 38, 43, 48" in tablekeeper("jig", "save-gain", 40).err
    assert tablekeeper("jig", "save-gain", 38).code == 0
    assert read_section("reader", ReaderSettings).gain_db == 38


def test_a_test_that_needs_a_key_does_not_wait_for_ever_without_one(tablekeeper, wired):
    finished = tablekeeper("jig", "pad")
    assert finished.code == 2
    assert "waits for a key" in finished.err


def test_a_twin_is_caught_when_cards_follow_with_hardly_a_gap(tablekeeper, wired):
    for index, uid in enumerate([A, B, A]):
        wired.slide(uid, duration_s=0.95, after_s=index)
    tags = json.loads(tablekeeper("jig", "run", "--tags", 3, "--json").out)["tags"]
    assert [tag["reason"] for tag in tags] == [None, None, "duplicate"]


def test_the_lot_is_judged_after_ten_without_waiting_for_the_end(tablekeeper):
    assert "1 of 10 stickers" in tablekeeper("jig", "run", "--reader", "bench", "--tags", 11).err


def test_enter_on_a_dead_sticker_keeps_the_later_ones_in_their_places(tablekeeper, wired, home, monkeypatch):
    enter_at_s = [wired.clock.now_s() + 3]

    def next_line(_keyboard):
        return str(enter_at_s.pop()) if enter_at_s and wired.clock.now_s() > enter_at_s[0] else None

    monkeypatch.setattr("tablekeeper.cli.keyboard.Keyboard.next_line", next_line)
    wired.slide(A, duration_s=2)
    wired.slide(B, duration_s=3, after_s=6, answer_rate=0.5)
    finished = tablekeeper("jig", "run", "--tags", 3)
    assert "to replace, by place in the run: 3" in finished.out
    assert B in (home / "jig/001-quick/report.html").read_text("utf-8")
