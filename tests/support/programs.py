import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def require_program(name, install_command):
    """The program's path."""
    folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin", str(ROOT / ".tools" / "bin")])
    return shutil.which(name, path=folders) or missing(name, install_command)


def missing(name, install_command):
    """Skips the test, except in CI, which skips nothing."""
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{name} is missing. Install it with: {install_command}")
