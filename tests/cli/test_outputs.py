"""Every command that writes a file replaces its own earlier output, and no other file."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tablekeeper.core import files
from tests.support.history import opened_store, short_header, store_match
from tests.support.programs import ROOT

RELEASE = ROOT / "tests/records/formats/1/release"
PROFILE = RELEASE / "home/rooms/居間.profile"
COMMANDS = {
    "transcript": ["matches", "export", "1", "--out"],
    "sheet": ["matches", "export", "1", "--csv", "--out"],
    "results": ["matches", "results", "--out"],
    "card": ["pair", "--address", "http://table.local:8000", "--card"],
    "kit": ["print", "--out"],
    "drawing": ["room", "check", PROFILE, RELEASE / "now.jpg", "--draw"],
    "profile": ["room", "teach", PROFILE, "--out"],
    "report": ["doctor", "--report"],
    "backup": ["backup"],
}


@pytest.fixture(autouse=True)
def two_matches(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with opened_store() as store:
        for _ in range(2):
            store_match(store, short_header("xactika"))


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_each_command_replaces_its_own_output_through_a_link_and_no_other(tablekeeper, home):
    # All end in .png, which --draw insists on.
    for kind, words in COMMANDS.items():
        Path(f"{kind}.png").symlink_to(f"{kind}.real")
        assert tablekeeper(*words, f"{kind}.png").code != 2
        Path(f"{kind}.real").chmod(0o600)
        first = Path(f"{kind}.real").stat().st_ino
        assert tablekeeper(*words, f"{kind}.png").code != 2
        assert Path(f"{kind}.png").is_symlink() and Path(f"{kind}.real").stat().st_ino != first
        assert mode_of(f"{kind}.real") == 0o600
    Path("photo.png").write_bytes((RELEASE / "now.jpg").read_bytes())
    Path("database.png").symlink_to(home / "tablekeeper.db")
    Path("log.png").symlink_to(home / "tablekeeper.db-wal")
    before = {path: path.read_bytes() for path in Path().glob("*.png") if path.exists()}
    for kind, words in COMMANDS.items():
        others = [
            "photo",
            "database",
            "log",
            "card" if kind == "kit" else "kit",
            "profile" if kind == "backup" else "backup",
        ]
        for other in others:
            done = tablekeeper(*words, f"{other}.png")
            assert done.code == 2 and "Choose another name" in done.err, (kind, other)
    assert {path: path.read_bytes() for path in before} == before


def test_what_cannot_be_made_again_is_kept(tablekeeper):
    tablekeeper("matches", "export", "1", "--out", "match.jsonl")
    first = Path("match.jsonl").read_bytes()
    Path("match.jsonl.bak").write_text("mine")
    done = tablekeeper("matches", "export", "2", "--out", "match.jsonl")
    assert "kept as" in done.err and Path("match.jsonl.bak2").read_bytes() == first
    assert Path("match.jsonl.bak").read_text() == "mine"


def test_a_refused_card_unpairs_nobody(tablekeeper):
    Path("password").write_text("hunter22")
    link = tablekeeper(*COMMANDS["card"][:-1]).out
    assert tablekeeper(*COMMANDS["card"], "password", "--reset").code == 2
    assert tablekeeper(*COMMANDS["card"][:-1]).out == link and Path("password").read_text() == "hunter22"


@pytest.mark.parametrize("kind", ["card", "backup", "transcript"])
def test_secrets_are_for_their_owner_alone(tablekeeper, kind):
    tablekeeper(*COMMANDS[kind], "out")
    assert mode_of("out") == 0o600
    Path("out").chmod(0o644)
    tablekeeper(*COMMANDS[kind], "out")
    assert mode_of("out") == 0o600


def test_a_pipe_is_written_to_and_a_protected_file_is_not(tablekeeper):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert tablekeeper(*COMMANDS["results"], "pipe").code == 0
        Path("results.csv").write_bytes(pipe.read())
    Path("results.csv").chmod(0o444)
    assert "write-protected" in tablekeeper(*COMMANDS["results"], "results.csv").err
    assert Path("pipe").is_fifo() and Path("results.csv").stat().st_size > 100


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_draft_outlives_a_signal_or_after_a_kill_the_next_write(ending):
    program = (
        f"import os; os.fsync = lambda _: os.kill(os.getpid(), {int(ending)}); import tablekeeper.__main__"
    )
    usual = ["env", "--default-signal"]
    assert (
        subprocess.run([*usual, sys.executable, "-c", program, *COMMANDS["results"], "out"]).returncode != 0
    )
    if ending == signal.SIGKILL:
        with files.drafted(Path("one"), private=False) as draft:
            draft.file.write(b"live")
            draft.file.flush()
            files.write_atomically(Path("two"), b"")
        assert Path("one").read_bytes() == b"live"
    assert [*Path().glob(".saving-*"), *Path().glob("out")] == []
