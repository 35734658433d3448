import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from packaging.requirements import Requirement

from tests.support.programs import ROOT, require_program
from tests.support.server import server_process, wait_until
from tests.support.xactika import START, header


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file_and_serves_outside_the_checkout(unpacked_wheel, tmp_path):
    source = ROOT / "host"
    files = [path for path in source.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert [path for path in files if not (unpacked_wheel / path.relative_to(source)).exists()] == []
    environment = {**os.environ, "PYTHONPATH": str(unpacked_wheel)}
    check = f"import tablekeeper; assert tablekeeper.__file__.startswith({str(unpacked_wheel)!r})"
    command = [sys.executable, "-c", f"{check}; import tablekeeper.__main__"]
    with server_process(command=command, env=environment, cwd=tmp_path) as server:
        server.send(server.start(header()), START)
        assert "Akiのリード" in server.client.get("/", headers={"Accept-Language": "ja"}).text
        assert server.client.get("/static/xactika/style.css").status_code == 200


@pytest.fixture
def checkout(tmp_path):
    """With a stand-in for the environment's Python, which notes how it is called."""
    root = tmp_path / "my games" / "tablekeeper"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    for name in ("pyproject.toml", "constraints.txt", "start-mac.command"):
        shutil.copy(ROOT / name, root)
    python = root / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(
        '#!/bin/sh\necho "$*" >>"$CALLS"\ncase "$*" in *install*) exit "${PIP_EXIT:-0}";; esac\n'
    )
    python.chmod(0o755)
    return root


def run_script(checkout, *arguments, script="scripts/run", **environment):
    calls = checkout / "calls"
    calls.write_text("")
    environment = {**os.environ, "CALLS": str(calls), **environment}
    done = subprocess.run([checkout / script, *arguments], env=environment, capture_output=True, cwd="/")
    return done.returncode, calls.read_text()


def test_run_installs_once_and_then_needs_no_network(checkout):
    assert run_script(checkout, PIP_EXIT="1")[0] == 2
    assert "pip install" in run_script(checkout)[1]
    assert run_script(checkout, PIP_EXIT="1") == (0, "-c \n-m tablekeeper serve --open\n")
    assert run_script(checkout, "replay", "x")[1].endswith("-m tablekeeper replay x\n")
    with (checkout / "constraints.txt").open("a") as constraints:
        constraints.write("something==2\n")
    assert "pip install" in run_script(checkout)[1]


def test_the_macs_launcher_installs_once_with_pcsc_and_serves(checkout):
    code, calls = run_script(checkout, script="start-mac.command")
    assert (code, calls.count("pip install"), "--editable .[pcsc]" in calls) == (0, 1, True)
    assert "--quiet" not in calls
    assert run_script(checkout, script="start-mac.command", PIP_EXIT="1")[1].endswith(
        "tablekeeper serve --open\n"
    )


def test_the_windows_launcher_is_what_cmd_can_read_and_all_that_it_names_is_there():
    script = (ROOT / "start-windows.cmd").read_bytes().decode("ascii")
    assert script.count("\n") == script.count("\r\n")
    # Python before 3.12.4 reads the path of an editable installation in the system's legacy encoding.
    assert "--editable" not in script
    labels = set(re.findall(r"^:(\w+)", script, re.MULTILINE))
    assert set(re.findall(r"(?:goto |call :)(\w+)", script)) == labels
    messages = {path.name for path in (ROOT / "scripts/messages").iterdir()}
    assert set(re.findall(r"%messages%\\([\w.-]+)", script)) == messages


@pytest.mark.parametrize("package", ["cryptography", "opencv-python-headless", "onnxruntime"])
def test_a_mac_is_not_held_to_wheels_that_need_a_recent_system(package):
    [pin] = [
        Requirement(line)
        for line in (ROOT / "constraints.txt").read_text().splitlines()
        if line.startswith(f"{package}==")
    ]
    assert [pin.marker.evaluate({"sys_platform": name}) for name in ("darwin", "win32", "linux")] == [0, 1, 1]


def test_the_scripts_pass_shellcheck():
    scripts = [ROOT / "scripts" / name for name in ("run", "test", "install", "install-test-programs")]
    program = require_program("shellcheck", "sudo apt install shellcheck")
    done = subprocess.run(
        [program, *scripts, ROOT / ".ci" / "run", ROOT / "start-mac.command"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_open_shows_the_page_where_there_is_a_desktop_and_again_at_a_second_start(
    tmp_path, tablekeeper, monkeypatch
):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >>{opened}\n')
    browser.chmod(0o755)
    desktop = {**os.environ, "DISPLAY": "", "BROWSER": str(browser)}
    with server_process("--open", env=desktop) as server:
        wait_until(lambda: opened.exists() and opened.read_text() == f"{server.url}/\n")
        addresses = []
        monkeypatch.setattr("webbrowser.open", addresses.append)
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            monkeypatch.delenv(name, raising=False)
        assert (tablekeeper("serve", "--open").code, addresses) == (0, [])
        monkeypatch.setenv("WAYLAND_DISPLAY", "")
        assert (tablekeeper("serve", "--open").code, addresses) == (0, ["http://127.0.0.1:8000/"])
