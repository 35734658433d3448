import pytest

from tablekeeper.app.configured import configured_hardware
from tablekeeper.app.settings import SettingsFile
from tablekeeper.app.settings_file import save_section
from tablekeeper.core.clock import SystemClock
from tablekeeper.devices.panel.settings import PanelSettings


def hardware():
    return configured_hardware(SettingsFile().current, tags=None, clock=SystemClock())


@pytest.mark.parametrize("exit_code", [0, 1])
def test_the_panel_powers_off_only_where_the_owner_allows_it(tmp_path, monkeypatch, caplog, exit_code):
    stand_in = tmp_path / "systemctl"
    stand_in.write_text(f'#!/bin/sh\necho "$*" >"$0.called"\nexit {exit_code}\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert hardware().shut_down is None
    save_section("panel", PanelSettings, {"shutdown": True})
    hardware().shut_down()
    assert (tmp_path / "systemctl.called").read_text() == "poweroff\n"
    assert ("could not be shut down" in caplog.text) == bool(exit_code)
