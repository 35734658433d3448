"""Where data and settings live."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return _chosen_home() or platformdirs.user_data_path("tablekeeper", appauthor=False)


def settings_path() -> Path:
    return (_chosen_home() or platformdirs.user_config_path("tablekeeper", appauthor=False)) / "settings.toml"


def _chosen_home() -> Path | None:
    chosen = os.environ.get("TABLEKEEPER_HOME")
    return Path(os.path.expanduser(chosen)) if chosen else None  # noqa: PTH111 (this one never raises)
