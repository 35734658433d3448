"""Whatever the system does to a command, it ends with a cause and a fix, and no traceback."""

import os
import signal
import subprocess
import sys

import pytest

from tablekeeper.cli import main
from tablekeeper.records.transcript import format_transcript
from tests.support.history import short_header, whole_match
from tests.support.server import server_process, wait_until

UNDECODABLE = os.fsdecode(b"\xff")


def run_to(output, *arguments):
    command = [sys.executable, "-m", "tablekeeper", *arguments]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=buffered)


def test_output_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "out").touch()
    with (tmp_path / "out").open() as read_only:
        done = run_to(read_only, "matches", "results")
    assert done.returncode == 1
    assert done.stderr.startswith("Cannot use standard output: ")
    assert done.stderr.count("\n") == 1


def test_a_pipe_whose_reader_has_gone_is_no_news():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        done = run_to(pipe, "matches", "results")
    assert (done.returncode, done.stderr) == (1, "")


def test_a_home_that_cannot_be_looked_into_is_named(tablekeeper, monkeypatch, tmp_path):
    monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / ("x" * 300)))
    done = tablekeeper("tags", "scan", "--seconds", "0")
    assert done.code == 2
    assert "settings.toml: File name too long" in done.err


def test_a_home_that_begins_with_a_tilde_need_not_be_a_users(tablekeeper, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABLEKEEPER_HOME", "~no such user")
    assert tablekeeper("matches", "list").code == 0
    assert (tmp_path / "~no such user" / "tablekeeper.db").exists()


def test_arguments_in_another_encoding_are_refused(tablekeeper, tmp_path):
    assert tablekeeper("matches", "export", UNDECODABLE).code == 2
    assert tablekeeper("pair", "--wifi", UNDECODABLE, "--card", tmp_path / "card.pdf").code == 2


def test_ctrl_c_while_a_command_is_loading_is_quiet(tablekeeper, monkeypatch):
    monkeypatch.setattr(main, "build_app", lambda _: signal.default_int_handler(signal.SIGINT, None))
    try:
        done = tablekeeper("serve")
    except KeyboardInterrupt:
        pytest.fail("it would have printed a traceback")
    assert (done.code, done.err) == (130, "")


def test_a_server_that_is_told_to_end_closes_its_devices_and_its_data(home):
    with server_process("--bench") as server:
        assert server.client.get("/api/matches/1").status_code == 404
        wait_until((home / "device-health.json").exists)
        server.process.terminate()
        assert server.process.wait(30) == 0
    assert not (home / "device-health.json").exists()
    assert not (home / "tablekeeper.db-wal").exists()


@pytest.mark.parametrize("trick", ["\n", "\r", "\u2028", "\u202e", "\u2067", "\x1b[2K"])
def test_a_name_cannot_forge_a_line_or_turn_one_round(tablekeeper, tmp_path, trick):
    header = short_header("xactika", [f"{name}{trick}Winner: Eve" for name in ("Aki", "Ben", "Cho")])
    (tmp_path / "match.jsonl").write_text(format_transcript(header, whole_match(header)))
    assert tablekeeper("matches", "import", tmp_path / "match.jsonl").code == 0
    for words in (["replay", tmp_path / "match.jsonl"], ["matches", "list"], ["matches", "players"]):
        out = tablekeeper(*words).out
        assert "Eve" in out and f"{trick}Winner: Eve" not in out
