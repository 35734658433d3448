"""A report that is put in reports/ is replayed under the driver from then on."""

import json
from pathlib import Path

import pytest

from tablekeeper.bench.acr122u import BenchAcr122u
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.clock import SystemClock
from tablekeeper.records.database import Database
from tests.support.readers import CAPTURED_UID, spi_modules, use_usb_backend

KEPT = sorted(Path(__file__).with_name("reports").glob("*.json"))


@pytest.fixture
def pad(monkeypatch):
    monkeypatch.setattr("tablekeeper.app.doctor.reader_probe.RECORDED_POLLS", 5)
    pad = BenchPad(SystemClock())
    pad.place(CAPTURED_UID)
    use_usb_backend(monkeypatch, BenchAcr122u(pad.field, pad.clock))
    with spi_modules(pad.chip):
        yield pad


@pytest.fixture
def report(tmp_path):
    return tmp_path / "report.json"


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_report_replays_as_recorded(tablekeeper, path):
    done = tablekeeper("doctor", "--replay", path)
    assert done.code == 0, done.err


@pytest.mark.parametrize("reader", ["rc522:0.0", "acr122u"])
def test_a_report_replays_the_tag_that_lay_there(tablekeeper, pad, report, reader):
    assert tablekeeper("doctor", "--reader", reader, "--report", report).code == 0
    done = tablekeeper("doctor", "--replay", report)
    assert (done.code, done.out) == (0, f"5 × {CAPTURED_UID}\n")


def test_a_report_replays_a_wiring_fault(tablekeeper, pad, report):
    pad.chip.faults.bus_reads = 0x00
    assert tablekeeper("doctor", "--reader", "rc522:0.0", "--report", report).code == 1
    done = tablekeeper("doctor", "--replay", report)
    assert done.code == 0 and "its bus reads 00" in done.out


@pytest.mark.parametrize("change", ["expected tags", "request", "answer"])
def test_a_replay_that_differs_fails(tablekeeper, pad, report, change):
    tablekeeper("doctor", "--reader", "rc522:0.0", "--report", report)
    saved = json.loads(report.read_text())
    if change == "expected tags":
        saved["traffic"]["polls"][2] = []
    else:
        saved["traffic"]["traffic"][1][1 if change == "request" else 2] = "zz"
    report.write_text(json.dumps(saved))
    assert tablekeeper("doctor", "--replay", report).code == 1


def test_a_report_holds_no_secret(tablekeeper, pad, report, home):
    with Database(home / "tablekeeper.db").transaction() as connection:
        connection.execute("INSERT INTO secrets VALUES ('pair', 'the-pairing-token')")
    (home / "settings.toml").write_text(
        '[table]\nhosts = ["akis-house"]\n[lights]\nport = "/home/aki/pico"\n# the-wifi-password'
    )
    tablekeeper("doctor", "--report", report)
    text = report.read_text()
    assert json.loads(text)["settings"]["lights"]["port"] == "/home/USER/pico"
    assert [word for word in ("the-pairing-token", "akis-house", "the-wifi-password") if word in text] == []


def test_a_report_overwrites_nothing(tablekeeper, report):
    report.write_text("mine")
    assert (tablekeeper("doctor", "--report", report).code, report.read_text()) == (2, "mine")


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"format": 1, "traffic": null}', "[" * 9999])
def test_what_is_no_report_is_refused(tablekeeper, report, text):
    report.write_text(text)
    done = tablekeeper("doctor", "--replay", report)
    assert done.code == 2 and "report.json" in done.err


@pytest.mark.parametrize(
    "settings", ['[table]\nhosts = "akis-house.lan"', '"akis-house" = 1', '[reader]\ndevice = "akis-house"']
)
def test_a_report_does_not_quote_settings_that_are_wrong(tablekeeper, report, home, settings):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(settings)
    assert "akis-house" in tablekeeper("doctor", "--report", report).out
    assert "akis-house" not in report.read_text() and "cannot be read" in report.read_text()
