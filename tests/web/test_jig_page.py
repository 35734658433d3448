import pytest

from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.clock import SystemClock
from tablekeeper.table import leases
from tablekeeper.web.sessions.jig import JigSession
from tests.support.readers import CAPTURED_UID, spi_modules
from tests.support.server import application, wait_until
from tests.support.xactika import START, header


@pytest.fixture
def pad(monkeypatch):
    monkeypatch.setattr(leases, "PAGE_SILENCE_S", 600)
    pad = BenchPad(SystemClock())
    with spi_modules(pad.chip):
        yield pad


def test_a_run_on_the_tables_reader_sets_the_reference_and_plays_no_card(pad):
    with application(reader="rc522:0.0") as server:
        server.send(server.start(header()), START)
        wait_until(lambda: server.loop.snapshot.has_working("reader"))
        assert server.client.post("/jig/start", json={"tags": 1}).status_code == 200
        session = server.session(JigSession)
        wait_until(lambda: session.request)
        assert server.client.post("/jig/start", json={"tags": 1}).status_code == 409
        pad.place(CAPTURED_UID)
        wait_until(lambda: not session.is_running)
        transfers = pad.chip.transfers
        wait_until(lambda: pad.chip.transfers > transfers + 1000)
        assert server.loop.snapshot.question is None
        assert server.client.post("/jig/reference", json={"uid": CAPTURED_UID}).status_code == 200
        assert server.app.settings.current.jig.reference_uid == CAPTURED_UID
        assert CAPTURED_UID in server.client.get("/jig/reports/001-deck.csv").text
        assert server.client.get("/jig/reports/002-deck").status_code == 404
