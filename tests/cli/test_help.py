import subprocess
import sys

import typer

from tablekeeper.cli.main import build_app


def test_the_list_of_commands_says_what_each_says_of_itself():
    listed = typer.main.get_command(build_app(None)).commands
    assert {"serve", "tags", "print"} <= set(listed)
    for name, command in listed.items():
        assert command.help == typer.main.get_command(build_app(name)).commands[name].help


def test_help_imports_no_command():
    command = [sys.executable, "-X", "importtime", "-m", "tablekeeper", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "backup" in done.stdout
    assert [name for name in ("cv2", "fastapi", "pydantic", "cli.commands.") if name in done.stderr] == []
