import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import unicodedata
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from tablekeeper.core.locks import sole_server
from tablekeeper.games.values import Undo
from tablekeeper.records import backup
from tablekeeper.records.tag_book import Tag, TagBook
from tests.support.commands import run_bound_by_permissions
from tests.support.history import (
    HTTP,
    dump,
    jpeg,
    jsonl,
    opened_store,
    short_header,
    store_match,
    whole_match,
)

HEADER = short_header("xactika")
OTHER_FILES = {
    "settings.toml": b"# mine\nformat = 1\n",
    "editions/うちの版.toml": b"name = 'ours'\n",
    "rooms/attic/profile.bin": bytes(range(256)),
    "rooms/リビング.profile": b"taught",
    "jig/001-deck/run.json": b"{}",
}
TOKEN = "token-of-a-paired-tablet"


@pytest.fixture
def archive(home, tmp_path, tablekeeper):
    """A backup of a used home, which has had one more match since."""
    with opened_store() as store:
        store.append(store_match(store, HEADER), [Undo(), whole_match(HEADER)[-1]], HTTP, jpeg())
        TagBook(store.database).save(Tag("04:A8:1D:12:DE:5F:80", "xactika", "1111"))
        with store.database.transaction() as connection:
            connection.executemany("INSERT INTO secrets VALUES (?, ?)", [(n, TOKEN) for n in range(300)])
        for name, data in OTHER_FILES.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_bytes(data)
        assert tablekeeper("backup", tmp_path / "club.zip").code == 0
        saved = dump(store)
        store.create(HEADER)
    return SimpleNamespace(path=tmp_path / "club.zip", saved=saved)


def files_in(folder):
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in found.items() if not name.endswith(".lock")}


def repack(path, change):
    with zipfile.ZipFile(path) as packed:
        members = change({name: packed.read(name) for name in packed.namelist()})
    with zipfile.ZipFile(path, "w") as packed:
        for name, data in members.items():
            if data is not None:
                packed.writestr(name, data)


def stored():
    with opened_store() as store:
        return dump(store)


def test_a_backup_brings_everything_to_a_new_machine_except_the_tokens(archive, home, tablekeeper):
    shutil.rmtree(home)
    run = tablekeeper("restore", archive.path)
    assert run.code == 0 and "matches: 1, pictures: 1, tags: 1" in run.out and "kept" not in run.out
    assert files_in(home) == {**OTHER_FILES, "tablekeeper.db": (home / "tablekeeper.db").read_bytes()}
    assert stored() == archive.saved
    with zipfile.ZipFile(archive.path) as packed:
        assert TOKEN.encode() not in packed.read("tablekeeper.db")
        assert json.loads(packed.read(backup.MANIFEST))["format"] == 1


def test_settings_go_to_their_own_folder_where_the_platform_has_one(
    archive, tmp_path, monkeypatch, tablekeeper
):
    monkeypatch.setattr("tablekeeper.core.home.settings_path", lambda: tmp_path / "config" / "settings.toml")
    tablekeeper("restore", archive.path)
    assert files_in(tmp_path / "config") == {"settings.toml": OTHER_FILES["settings.toml"]}


def test_restore_works_over_a_damaged_database_and_keeps_all_that_it_replaces(archive, home, tablekeeper):
    (home / "tablekeeper.db").write_bytes(b"ruined" * 1000)
    (home / "tablekeeper.db-wal").write_bytes(b"its log")
    (home / "rooms" / "newer.bin").write_bytes(b"taught since")
    before = files_in(home)
    runs = [tablekeeper("restore", archive.path) for _ in range(2)]
    first, second = sorted((home / "replaced").iterdir())
    assert files_in(first) == before
    assert str(first) in runs[0].out and str(second) in runs[1].out
    assert stored() == archive.saved and not (home / "rooms" / "newer.bin").exists()


def test_restore_is_refused_while_a_server_runs(archive, home, tablekeeper):
    before = files_in(home)
    with sole_server(home):
        run = tablekeeper("restore", archive.path)
    assert run.code == 1 and "stop it first" in run.err and files_in(home) == before


def with_database(sql):
    def change(members):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            connection.deserialize(members["tablekeeper.db"])
            connection.executescript(sql)
            return {**members, "tablekeeper.db": connection.serialize()}

    return change


def spoil_a_page(members):
    data = members["tablekeeper.db"]
    return {**members, "tablekeeper.db": data[:4096] + b"\xff" * 4096 + data[8192:]}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda members: {**members, backup.MANIFEST: None}, "tablekeeper-backup.json is missing"),
        (lambda members: {**members, backup.MANIFEST: "{"}, "not a whole"),
        (lambda members: {**members, backup.MANIFEST: "[]"}, '"format" is missing'),
        (lambda members: {**members, backup.MANIFEST: '{"format": 2}'}, "newer tablekeeper"),
        (lambda members: {**members, "tablekeeper.db": None}, "tablekeeper.db is missing"),
        (lambda members: {**members, "tablekeeper.db": b""}, "tablekeeper.db is missing"),
        (lambda members: {**members, "rooms/../../outside": b"x"}, "does not belong"),
        (lambda members: {**members, "tablekeeper.db-wal": b"x"}, "does not belong"),
        (lambda members: {**members, "settings.toml": None}, "some of its files are missing"),
        (spoil_a_page, "not a whole"),
        (with_database("PRAGMA user_version = 99"), "club.zip was saved by a newer"),
        (with_database("DROP TABLE tags"), "no such table: tags"),
        (with_database("ALTER TABLE entries DROP COLUMN source"), "no such column: source"),
    ],
)
def test_a_bad_archive_changes_nothing(archive, home, tablekeeper, change, said):
    repack(archive.path, change)
    before = files_in(home)
    run = tablekeeper("restore", archive.path)
    assert run.code == 2 and said in run.err and "club.zip" in run.err
    assert files_in(home) == before


def test_a_large_database_is_checked_before_it_is_restored_too(archive, tablekeeper, monkeypatch):
    monkeypatch.setattr("tablekeeper.records.database.CHECK_AT_ONCE_BYTES", 0)
    # Unreachable pages: nothing but the check of the whole file notices them.
    repack(
        archive.path,
        with_database(
            "PRAGMA writable_schema = ON; DELETE FROM sqlite_master WHERE name = 'matches_by_start'"
        ),
    )
    run = tablekeeper("restore", archive.path)
    assert run.code == 2 and "never used" in run.err


def test_a_cut_or_altered_archive_is_refused_or_restores_exactly(archive, home, tablekeeper):
    whole = archive.path.read_bytes()
    codes = set()
    tablekeeper("restore", archive.path)
    places = [*range(0, len(whole), len(whole) // 6), *range(len(whole) - 160, len(whole), 7)]
    for data in [
        whole[:-30],
        b"",
        *(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in places),
    ]:
        archive.path.write_bytes(data)
        codes.add(tablekeeper("restore", archive.path).code)
        assert OTHER_FILES.items() <= files_in(home).items() and stored() == archive.saved
    assert 2 in codes


def test_an_archive_that_a_mac_unpacked_and_zipped_again_will_do(archive, tablekeeper):
    litter = {"__MACOSX/club/._rooms": b"x", "club/.DS_Store": b"x", "club/rooms/": b""}
    repack(archive.path, lambda members: {f"club/{name}": data for name, data in members.items()} | litter)
    assert tablekeeper("restore", archive.path).code == 0 and stored() == archive.saved


@pytest.mark.parametrize(("limit", "value"), [("LIMIT_BYTES", 30_000), ("LIMIT_FILES", 3)])
def test_neither_command_goes_past_a_limit(archive, home, tablekeeper, monkeypatch, limit, value):
    monkeypatch.setattr(backup, limit, value)
    before = archive.path.read_bytes()
    for command in ("restore", "backup"):
        run = tablekeeper(command, archive.path)
        assert run.code == 2 and "more than a backup may" in run.err
    assert archive.path.read_bytes() == before and len(stored()["matches"]) == 2


def test_restore_checks_the_free_space_first(archive, tablekeeper, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    run = tablekeeper("restore", archive.path)
    assert run.code == 1 and "Free some space" in run.err and len(stored()["matches"]) == 2


@pytest.mark.parametrize("failing_move", [2, 5, 8])
def test_a_failure_half_way_puts_everything_back(archive, home, tablekeeper, monkeypatch, failing_move):
    before = files_in(home)
    moves = []
    move = shutil.move

    def unreliable(source, target, **options):
        moves.append(source)
        if len(moves) == failing_move:
            raise PermissionError(13, "Permission denied", str(target))
        move(source, target, **options)

    monkeypatch.setattr(shutil, "move", unreliable)
    run = tablekeeper("restore", archive.path)
    assert run.code == 1 and "Nothing was restored" in run.err and files_in(home) == before


def test_a_backup_taken_during_play_is_of_one_moment(home, tmp_path, tablekeeper):
    stop = threading.Event()
    paths = [tmp_path / f"{number}.zip" for number in range(2)]

    def play(store, match):
        while not stop.is_set():
            match = store.append(match, [Undo(), whole_match(HEADER)[-1]], HTTP, picture=b"jpeg")

    with sole_server(home), opened_store() as store:
        finished = store_match(store, HEADER)
        player = threading.Thread(target=play, args=(store, finished))
        player.start()
        try:
            assert [tablekeeper("backup", path).code for path in paths] == [0, 0]
        finally:
            stop.set()
            player.join()
    for path in paths:
        assert tablekeeper("restore", path).code == 0
        with opened_store() as store:
            assert store.load("1").match.seq == finished.match.seq + 2 * len(store.picture_seqs("1"))
    assert stored()["pictures"] != []


def test_a_damaged_database_does_not_replace_a_good_backup(archive, home, tablekeeper):
    good = archive.path.read_bytes()
    ruined = spoil_a_page(files_in(home))["tablekeeper.db"]
    (home / "tablekeeper.db").write_bytes(ruined)
    run = tablekeeper("backup", archive.path)
    assert run.code == 2 and "damaged" in run.err
    assert (archive.path.read_bytes(), (home / "tablekeeper.db").read_bytes()) == (good, ruined)


def test_a_backup_overwrites_only_a_backup_and_names_itself_in_a_folder(archive, home, tmp_path, tablekeeper):
    run = tablekeeper("backup", home / "rooms/attic/profile.bin")
    assert run.code == 2 and "did not make it" in run.err
    assert "matches: 2" in tablekeeper("backup", archive.path).err
    assert tablekeeper("backup", tmp_path).out == f"{next(tmp_path.glob('tablekeeper-*.zip'))}\n"


def test_a_stick_that_is_not_plugged_in_is_not_made_up(archive, tmp_path, tablekeeper):
    for target in (f"{tmp_path}/stick/", f"{tmp_path}/stick/club.zip"):
        run = tablekeeper("backup", target)
        assert run.code == 2 and "no folder" in run.err and not (tmp_path / "stick").exists()


def test_an_empty_home_and_a_missing_file_are_named(tmp_path, tablekeeper):
    assert "nothing to back up" in tablekeeper("backup", tmp_path / "new.zip").err
    run = tablekeeper("restore", tmp_path / "new.zip")
    assert run.code == 2 and "Cannot read" in run.err


def test_a_later_backup_takes_the_place_of_its_own_and_keeps_one_that_holds_more(archive, home, tablekeeper):
    (home / "settings.toml").write_text("format = 1\n")
    assert tablekeeper("backup", archive.path).code == 0
    assert list(archive.path.parent.glob("*.bak*")) == []
    earlier = archive.path.read_bytes()
    (home / "rooms/リビング.profile").unlink()
    assert "kept as" in tablekeeper("backup", archive.path).err
    assert archive.path.with_name("club.zip.bak").read_bytes() == earlier


def test_a_new_card_does_not_replace_the_only_backup(archive, home, tablekeeper):
    only = archive.path.read_bytes()
    shutil.rmtree(home)
    with opened_store() as store:
        store_match(store, HEADER)
    run = tablekeeper("backup", archive.path)
    assert run.code == 2 and "Restore it" in run.err and archive.path.read_bytes() == only


def zip_without_marking_names(path, encode):
    """As `zip -r` and Windows do: the names are in the system's encoding, and no flag says which."""

    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):  # noqa: N802
            return encode(self.filename), self.flag_bits

    with zipfile.ZipFile(path) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    with zipfile.ZipFile(path, "w") as packed:
        for name, data in (members | {"._tablekeeper.db": b"x", "rooms/._リビング.profile": b"x"}).items():
            packed.writestr(Unmarked(name), data)


@pytest.mark.parametrize("handled", ["linux", "mac", "windows", "unpacked"])
def test_a_backup_that_people_have_handled_restores_whole(archive, home, tmp_path, tablekeeper, handled):
    encodings = {
        "linux": str.encode,
        "mac": lambda name: unicodedata.normalize("NFD", name).encode(),
        "windows": lambda name: name.encode("cp932"),
    }
    if handled == "unpacked":
        shutil.unpack_archive(archive.path, tmp_path / "club")
    else:
        zip_without_marking_names(archive.path, encodings[handled])
    shutil.rmtree(home)
    assert tablekeeper("restore", tmp_path / "club" if handled == "unpacked" else archive.path).code == 0
    assert files_in(home) == {**OTHER_FILES, "tablekeeper.db": (home / "tablekeeper.db").read_bytes()}
    assert stored() == archive.saved


def test_a_restore_keeps_this_machines_pairing_or_says_that_there_is_none(archive, home, tablekeeper):
    link = tablekeeper("pair", "--address", "http://table.local").out
    assert "still work" in tablekeeper("restore", archive.path).err
    assert tablekeeper("pair", "--address", "http://table.local").out == link
    shutil.rmtree(home)
    assert "Make a new card" in tablekeeper("restore", archive.path).err
    assert {path.stat().st_mode & 0o077 for path in (home, home / "tablekeeper.db")} == {0}


def signalled_at(function, call, ending, *arguments):
    """Runs a command that signals itself just after that call of a function."""
    program = f"""
import os, shutil, itertools
usual, calls = {function}, itertools.count(1)
def signalling(*arguments, **options):
    usual(*arguments, **options)
    if next(calls) == {call}:
        os.kill(os.getpid(), {int(ending)})
{function} = signalling
import tablekeeper.__main__
"""
    command = ["env", "--default-signal", sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("ending", "move"), [(signal.SIGINT, 1), (signal.SIGTERM, 7), (signal.SIGKILL, 2), (signal.SIGKILL, 8)]
)
def test_a_restore_that_is_cut_short_leaves_all_of_the_old_data(archive, home, tablekeeper, ending, move):
    (home / "settings.toml").write_text("format = 1\n")
    before = files_in(home)
    run = signalled_at("shutil.move", move, ending, "restore", archive.path)
    assert run.returncode != 0
    if ending == signal.SIGKILL:
        assert "cut short" in tablekeeper("doctor").err
    else:
        assert "was stopped" in run.stderr
    assert files_in(home) == before


def test_a_killed_backup_leaves_no_database_on_the_stick(archive, tmp_path, tablekeeper):
    stick = tmp_path / "stick"
    stick.mkdir()
    assert signalled_at("shutil.copyfileobj", 1, signal.SIGKILL, "backup", stick).returncode < 0
    assert not any(b"SQLite" in data or TOKEN.encode() in data for data in files_in(stick).values())
    assert tablekeeper("backup", stick / "club.zip").code == 0
    assert list(files_in(stick)) == ["club.zip"]


@pytest.mark.parametrize("with_log", [False, True])
def test_a_read_only_folder_is_backed_up_with_all_that_its_log_holds(archive, home, tmp_path, with_log):
    with opened_store() as store:
        store.create(HEADER)
        as_at_a_power_cut = files_in(home)
    if with_log:
        for name in ("tablekeeper.db", "tablekeeper.db-wal"):
            (home / name).write_bytes(as_at_a_power_cut[name])
    for path in [*home.iterdir(), home]:
        path.chmod(path.stat().st_mode & 0o555)
    assert "matches: 3" in run_bound_by_permissions("backup", tmp_path / "new.zip").stderr


def test_a_clock_before_1980_stops_no_backup(archive, home, tablekeeper, monkeypatch):
    os.utime(home / "settings.toml", (0, 0))
    monkeypatch.setattr(time, "time", lambda: 0.0)
    assert [tablekeeper(command, archive.path).code for command in ("backup", "restore")] == [0, 0]


def test_an_import_waits_for_a_restore_and_is_not_lost(archive, home, tmp_path, tablekeeper, monkeypatch):
    (tmp_path / "match.jsonl").write_text(jsonl(HEADER.as_json() | {"players": ["Dee", "Eve"]}))
    # It says when it first asks for the folder's lock.
    program = """
import filelock
acquire = filelock.FileLock.acquire
filelock.FileLock.acquire = lambda *given, **named: print(flush=True) or acquire(*given, **named)
import tablekeeper.__main__
"""
    command = [sys.executable, "-c", program, "matches", "import", tmp_path / "match.jsonl"]
    importers = []
    move = shutil.move

    def start_an_import_first(*given, **named):
        if not importers:
            importers.append(subprocess.Popen(command, stdout=subprocess.PIPE))
            importers[0].stdout.readline()
        move(*given, **named)

    monkeypatch.setattr(shutil, "move", start_an_import_first)
    assert tablekeeper("restore", archive.path).code == 0
    importers[0].communicate(timeout=60)
    with opened_store() as store:
        assert [summary.header.players[0] for summary in store.summaries()] == ["Dee", "Aki"]
