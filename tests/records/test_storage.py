import json
import random
import resource
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import httpx
import pytest

from tablekeeper.records.database import Database, database_path
from tablekeeper.records.store import MatchStore
from tests.support.commands import run_bound_by_permissions
from tests.support.server import application, server_process
from tests.support.xactika import START, UNDO, header, honest_match, moves


def exported(tablekeeper, match_id):
    return [json.loads(line) for line in tablekeeper("matches", "export", match_id).out.splitlines()]


def test_after_kill_9_at_any_moment_every_acknowledged_event_is_there(tablekeeper):
    events, _ = honest_match(3, seats=10, rounds=20, scanned=True)
    draw = random.Random(1)
    acknowledged = 0
    for life in range(4):
        with server_process() as server:
            match_id = server.start(header(10, rounds=20)) if life == 0 else "1"
            stored = server.result(match_id)["seq"]
            assert stored in (acknowledged, acknowledged + 1)
            acknowledged = server.send(match_id, {**events[stored], "after": stored})["seq"]
            threading.Timer(draw.uniform(0.02, 0.2), server.process.kill).start()
            with pytest.raises(httpx.TransportError):
                while True:
                    acknowledged = server.send(match_id, events[acknowledged])["seq"]
    assert exported(tablekeeper, "1")[1 : acknowledged + 1] == events[:acknowledged]


def test_commits_are_synced_to_the_disk():
    with closing(Database(database_path())) as database, database.transaction() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone()[0] == 2
        assert database.query("PRAGMA journal_mode")[0][0] == "wal"


def test_a_full_disk_acknowledges_nothing_and_play_goes_on_once_there_is_room(tablekeeper):
    with server_process() as server:
        match_id = server.start(header())
        server.send(match_id, START)
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, most))
        answer = server.client.post(f"/api/matches/{match_id}/events", json=moves("3121")[0])
        assert (answer.status_code, answer.json()["code"]) == (507, "not_saved")
        assert "Free some disk space" in answer.json()["message"]
        assert "Nothing was saved" in server.client.get("/").text
        assert server.client.post("/api/matches", json=header()).status_code == 507
        assert server.result(match_id)["seq"] == 1
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
        server.send(match_id, *moves("3333"))
    assert exported(tablekeeper, match_id)[1:] == [START, *moves("3333")]


def test_a_read_only_folder_is_explained(home):
    home.mkdir(mode=0o555)
    done = run_bound_by_permissions("serve", "--port", "0")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"Nothing was saved: {home} cannot be written")


def overwrite_middle(path):
    data = bytearray(path.read_bytes())
    data[4096:12288] = b"\xab" * 8192
    path.write_bytes(data)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def lose_file_but_keep_log(path):
    path.write_bytes(b"")
    path.with_name(f"{path.name}-wal").write_bytes(b"the last events")


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda path: path.write_bytes(b"not a database" * 100), "is damaged"),
        (lambda path: path.write_bytes(b"x"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "is damaged"),
        (overwrite_middle, "is damaged"),
        (lose_file_but_keep_log, "is damaged"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0; PRAGMA user_version = 0"), "is damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer tablekeeper"),
    ],
)
def test_a_damaged_or_newer_database_is_never_overwritten(tablekeeper, harm, words):
    with application() as server:
        server.send(server.start(header()), START, *moves("3121"))
    harm(database_path())
    before = database_path().read_bytes()
    done = tablekeeper("serve", "--port", "0")
    assert done.code == 2
    assert words in done.err
    assert database_path().read_bytes() == before


def test_a_second_server_on_the_same_data_is_refused(tablekeeper):
    with server_process() as first:
        done = tablekeeper("serve", "--port", "0")
        assert done.code == 1
        assert "already serving" in done.err
        assert first.start(header()) == "1"


def test_ctrl_c_stops_the_server_quietly_while_a_page_is_open():
    with (
        server_process(stderr=subprocess.PIPE) as server,
        server.client.stream("GET", "/page/stream") as stream,
    ):
        lines = stream.iter_lines()
        next(lines)
        server.process.send_signal(2)
        assert server.process.wait(30) == 0
        assert server.process.stderr.read().count("\n") == 1


def test_an_export_spells_out_the_options_and_keeps_undos_sources_and_times(tablekeeper):
    started = time.time() - 1
    with application() as server:
        server.send(server.start(header()), START, UNDO)
        server.client.post("/api/matches/1/events", json=UNDO)
    first, *events = exported(tablekeeper, "1")
    assert first["options"] == {"variant": "high", "rounds": 8, "revoke_penalty": 0}
    assert events == [START, UNDO]
    store = MatchStore(Database(database_path()))
    entries = store.entries(store.summary("1"))
    assert [(entry.seq, entry.source) for entry in entries] == [(1, "http"), (2, "http")]
    assert all(entry.at.timestamp() >= started for entry in entries)
    assert tablekeeper("matches", "export", "2").code == 2
