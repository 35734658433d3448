"""Acknowledged means stored, whatever else is done to the data folder meanwhile."""

import resource
import shutil
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from tablekeeper.core.words import Text
from tablekeeper.records import parsing
from tablekeeper.records.database import Database, StorageError
from tablekeeper.records.store import MatchStore
from tests.support.commands import run_bound_by_permissions
from tests.support.history import dump, jsonl, opened_store, short_header, store_match, whole_match
from tests.support.programs import ROOT
from tests.support.server import application, server_process, wait_until
from tests.support.xactika import START, header

HEADER = short_header("xactika")
RELEASE = ROOT / "tests/records/formats/1/release"


@pytest.fixture
def sound_copy(tmp_path):
    path = tmp_path / "other" / "copy.db"
    with closing(Database(path)) as database:
        for _ in range(3):
            store_match(MatchStore(database), HEADER)
        return path, dump(MatchStore(database))


def is_at_rest(home):
    with suppress(FileNotFoundError):
        return not (home / "tablekeeper.db-wal").stat().st_size
    return True


@pytest.mark.parametrize(
    "harm", ["folder deleted", "file deleted", "log deleted", "moved over", "copied over"]
)
def test_no_entry_is_acknowledged_once_the_file_is_gone(home, sound_copy, harm, monkeypatch):
    monkeypatch.setattr("tablekeeper.records.database.IDLE_AFTER_S", 0 if harm == "copied over" else 600)
    copy, saved = sound_copy
    with application() as app:
        match_id = app.start(header())
        if harm == "copied over":
            wait_until(lambda: is_at_rest(home))
            app.client.get("/history")
        {
            "folder deleted": lambda: shutil.rmtree(home),
            "file deleted": (home / "tablekeeper.db").unlink,
            "log deleted": (home / "tablekeeper.db-wal").unlink,
            "moved over": lambda: copy.replace(home / "tablekeeper.db"),
            "copied over": lambda: shutil.copyfile(copy, home / "tablekeeper.db"),
        }[harm]()
        for _ in range(2):
            answer = app.client.post(f"/api/matches/{match_id}/events", json=START)
            assert answer.status_code == 507 and "deleted or replaced" in answer.json()["message"]
    with opened_store() as store:
        if harm.endswith("over"):
            assert dump(store) == saved
        else:
            assert len(store.summaries()) == (harm == "log deleted")


def test_a_file_that_is_renamed_takes_its_last_entries_along(home):
    with opened_store() as store:
        stored = store_match(store, HEADER)
        (home / "tablekeeper.db").rename(home / "old.db")
        with pytest.raises(StorageError):
            store.create(HEADER)
    with closing(Database(home / "old.db")) as database:
        assert MatchStore(database).load(stored.id).match.outcome.finished


def test_a_copy_that_is_put_in_place_survives_a_kill(home, sound_copy):
    copy, saved = sound_copy
    with server_process() as server:
        server.start(header())
        copy.replace(home / "tablekeeper.db")
        wait_until(lambda: is_at_rest(home))
        server.process.kill()
    with opened_store() as store:
        assert dump(store) == saved


def test_commands_that_run_at_once_lose_nothing(home, tmp_path, tablekeeper):
    edition = tablekeeper("editions", "show").out
    commands = []
    for number in range(3):
        players = [f"Player {number}", "Ben", "Cho"]
        lines = [HEADER.as_json() | {"players": players}, *map(parsing.event_as_json, whole_match(HEADER))]
        (tmp_path / f"{number}.jsonl").write_text(jsonl(*lines))
        # The names differ, but would all be saved as mine.toml.
        name = "Mine" + "!" * number
        (tmp_path / f"{number}.toml").write_text(edition.replace("Stand-in (not the published board)", name))
        commands += [["matches", "import", f"{number}.jsonl"], ["editions", "add", f"{number}.toml"]]
    # Each waits, with all imported, until its input closes.
    program = (
        "import sys, tablekeeper.cli.commands.matches, tablekeeper.cli.commands.editions; print(flush=True);"
    )
    program += "sys.stdin.read(); import tablekeeper.__main__"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": tmp_path}
    processes = [subprocess.Popen([sys.executable, "-c", program, *words], **pipes) for words in commands]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait(60) for process in processes] == [0] * len(processes)
    for process in processes:
        process.stdout.close()
    with opened_store() as store:
        assert (len(store.summaries()), len(list(home.glob("editions/*.toml")))) == (3, 3)


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))


@pytest.mark.parametrize("saved_by", ["this release", "the first release"])
def test_on_a_full_disk_the_server_starts_and_plays_on_once_there_is_room(home, saved_by):
    home.mkdir()
    shutil.copyfile(RELEASE / "home/tablekeeper.db", home / "tablekeeper.db")
    if saved_by == "this release":
        Database(home / "tablekeeper.db").close()
    with server_process(preexec_fn=fill_the_disk, stderr=subprocess.DEVNULL) as server:
        history = server.client.get("/history", headers={"Accept-Language": "en"})
        assert "/history/matches/1" in history.text and "Free some disk space" in history.text
        assert server.client.post("/api/matches", json=header()).status_code == 507
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        match_id = server.start(header())
        history = server.client.get("/history", headers={"Accept-Language": "en"})
        assert f"/history/matches/{match_id}" in history.text and "Free some disk space" not in history.text


def test_matches_and_tags_are_exported_from_a_read_only_folder(home):
    home.mkdir()
    shutil.copyfile(RELEASE / "home/tablekeeper.db", home / "tablekeeper.db")
    (home / "tablekeeper.db").chmod(0o444)
    home.chmod(0o555)
    for words in ("matches export 1", "matches results", "tags export --game xactika"):
        done = run_bound_by_permissions(*words.split())
        assert done.returncode == 0 and done.stdout.count("\n") >= 2, done.stderr


def test_a_first_start_for_phones_on_a_full_disk_keeps_its_code(home, monkeypatch):
    def refuse(_database):
        raise StorageError(Text("Full."))

    with application(lan=True) as app:
        app.start(header())
        with monkeypatch.context() as full:
            full.setattr(Database, "transaction", refuse)
            code = app.app.access.pairing.code()
            assert app.client.get("/").status_code == 200
        assert app.app.access.pairing.code() == code and "key" in app.app.access.stored
