import pytest
from hypothesis import settings

from tests.support.commands import run_in_process

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own data and settings, and speaks English."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TABLEKEEPER_HOME", str(folder))
    monkeypatch.setenv("LANGUAGE", "en")
    return folder


@pytest.fixture
def tablekeeper(capsys, monkeypatch):
    """Runs a command in this process: `tablekeeper("replay", path)` has `.code`, `.out` and `.err`."""
    # A `serve` that should have been refused would otherwise never return.
    monkeypatch.setattr("tablekeeper.web.server.Server", lambda _: pytest.fail("the server started"))
    return lambda *arguments: run_in_process(arguments, capsys)
