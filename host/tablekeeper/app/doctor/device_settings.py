"""The devices' sections of the settings, read so that one bad section does not hide the others."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from tablekeeper.app.settings_file import read_section
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.nfc.readers import Address, is_bench, parse_address
from tablekeeper.devices.nfc.settings import ReaderSettings, SeatReaders
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.jig.settings import JigSettings
from tablekeeper.records.tables import MAIN_TABLE

MODELS: dict[str, type[BaseModel]] = {
    "reader": ReaderSettings,
    "readers": SeatReaders,
    "panel": PanelSettings,
    "lights": LightSettings,
    "camera": CameraSettings,
    "jig": JigSettings,
}


@dataclass(frozen=True)
class DeviceSettings:
    """A section that is named in `problems` has its defaults."""

    reader: ReaderSettings
    readers: SeatReaders
    panel: PanelSettings
    lights: LightSettings
    camera: CameraSettings
    jig: JigSettings
    problems: dict[str, Text]

    @property
    def reader_address(self) -> Address | None:
        """None unless a real reader is set up."""
        name = self.reader.device
        return parse_address(name) if name and not is_bench(name) else None

    @property
    def seat_addresses(self) -> dict[int, Address]:
        return {seat: parse_address(reader.device) for seat, reader in self.readers.by_seat.items()}

    @property
    def reader_addresses(self) -> list[Address]:
        """The pad's and the seats'."""
        return list(filter(None, [self.reader_address, *self.seat_addresses.values()]))

    def is_set_up(self, section: str) -> bool:
        in_use = {
            "reader": self.reader.device,
            "readers": self.readers.root,
            "panel": self.panel.enabled,
            "lights": self.lights.enabled,
            "camera": self.camera.device,
            "jig": self.jig.enabled,
        }
        return bool(in_use[section])


def read_device_settings(table: str = MAIN_TABLE) -> DeviceSettings:
    sections: dict[str, Any] = {}
    problems: dict[str, Text] = {}
    for name, model in MODELS.items():
        try:
            sections[name] = read_section(name, model, table)
            if name == "reader":
                check_reader_name(sections[name].device)
            if name == "readers":
                for reader in sections[name].root:
                    parse_address(reader.device)
        except InputError as error:
            sections[name] = model()
            problems[name] = error.text
    return DeviceSettings(**sections, problems=problems)


def check_reader_name(name: str | None) -> None:
    if name and not is_bench(name):
        parse_address(name)
