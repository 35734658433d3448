import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from tablekeeper.cli.main import main


@dataclass
class Finished:
    code: int
    out: str
    err: str


def run_in_process(arguments, capsys):
    capsys.readouterr()
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return Finished(stopped.value.code or 0, *capsys.readouterr())


def run_bound_by_permissions(*arguments):
    """Root stays root, so that it can still reach the code, but loses the power to ignore a file's mode."""
    command = [sys.executable, "-m", "tablekeeper", *map(str, arguments)]
    if os.geteuid() == 0:
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)
