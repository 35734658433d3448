"""All the settings, read at start-up and passed down."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict

from tablekeeper.app.settings_file import read_sections, save_list, save_section
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.nfc.settings import ReaderSettings, SeatReaders
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.jig.settings import JigSettings
from tablekeeper.records.tables import MAIN_TABLE


class TableSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # Where a browser has made no choice of its own. With no language here, the browser's is used.
    language: Literal["en", "ja"] | None = None
    plain_words: bool = False
    # Further names under which browsers reach this machine.
    hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """Each field is the section of that name."""

    table: TableSettings
    reader: ReaderSettings
    readers: SeatReaders
    panel: PanelSettings
    lights: LightSettings
    camera: CameraSettings
    jig: JigSettings


_MODELS = get_type_hints(Settings)


class SettingsFile:
    """As one table sees it. `current` changes only when a page saves a setting or restarts the devices."""

    def __init__(self, table: str = MAIN_TABLE) -> None:
        self._table = table
        self._changing = threading.Lock()
        self.reload()

    def reload(self) -> Settings:
        """Raises `InputError`, and then keeps what it had."""
        with self._changing:
            self.current = Settings(**read_sections(_MODELS, self._table))
            return self.current

    def save(self, section: str, changes: Mapping[str, object]) -> Settings:
        with self._changing:
            saved: Any = save_section(section, _MODELS[section], changes, self._table)
            self.current = replace(self.current, **{section: saved})
            return self.current

    def save_seat_readers(self, readers: Sequence[Mapping[str, object]]) -> Settings:
        """In place of all that there were. Each has at least `device` and `seat`."""
        with self._changing:
            self.current = replace(
                self.current, readers=save_list("readers", SeatReaders, readers, self._table)
            )
            return self.current
