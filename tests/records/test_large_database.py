"""A large file is checked in the background. It is read meanwhile, and never written."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from tablekeeper.records import database
from tablekeeper.records.database import database_path
from tests.support import xactika
from tests.support.history import HTTP, opened_store, short_header, whole_match
from tests.support.server import PATIENCE_S, application

HEADER = short_header("xactika")


@pytest.fixture(autouse=True)
def large_file(home, monkeypatch):
    with opened_store() as store:
        store.append(store.create(HEADER), whole_match(HEADER)[:3], HTTP, picture=bytes(50_000))
    monkeypatch.setattr(database, "CHECK_AT_ONCE_BYTES", 50_000)


def spoil_the_pictures():
    """Start-up itself reads nothing of that table."""
    with closing(sqlite3.connect(database_path())) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'pictures'").fetchone()
    with database_path().open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 100)
    return database_path().read_bytes()


def test_a_write_waits_for_the_check_and_reads_do_not(monkeypatch):
    may_finish = threading.Event()
    check = database._check_every_page
    monkeypatch.setattr(
        database, "_check_every_page", lambda *arguments: may_finish.wait(PATIENCE_S) and check(*arguments)
    )
    with opened_store() as store, ThreadPoolExecutor() as threads:
        writes = [threads.submit(store.create, HEADER) for _ in range(2)]
        assert not wait(writes, timeout=0.1).done
        assert store.load("1").match.seq == 3 and len(store.summaries()) == 1
        may_finish.set()
        assert {write.result().id for write in writes} == {"2", "3"}
        with store.database.transaction() as connection:
            assert connection.execute("PRAGMA synchronous").fetchone()[0] == 2


def test_damage_that_is_found_after_the_start_refuses_every_write(home, caplog):
    spoilt = spoil_the_pictures()
    with application() as app:
        assert app.client.get("/history").status_code == 200
        for path, body in [("/api/matches", xactika.header()), ("/api/matches/1/events", xactika.UNDO)]:
            answer = app.client.post(path, json=body)
            assert answer.status_code == 507 and "is damaged" in answer.json()["message"]
    assert "Restore a backup" in caplog.text
    assert database_path().read_bytes() == spoilt
    assert not any(log.stat().st_size for log in home.glob("*-wal"))
