"""Looks for devices, whether or not they are set up. Nothing else may hold them meanwhile."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from tablekeeper.app.device_owners import device_key
from tablekeeper.app.doctor.deadline import Probe, probe_all
from tablekeeper.app.doctor.device_settings import DeviceSettings
from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.cameras import find_cameras
from tablekeeper.devices.lights.checks import check_lights
from tablekeeper.devices.nfc.checks import check_reader
from tablekeeper.devices.nfc.readers import discover
from tablekeeper.devices.panel.checks import check_gpio
from tablekeeper.devices.panel.gpio import open_pin_factory


@dataclass(frozen=True)
class Findings:
    """`notes` says, for each section of the settings, what was tried and how it went."""

    readers: list[str] = field(default_factory=list)
    cameras: list[str] = field(default_factory=list)
    has_lights: bool = False
    has_pins: bool = False
    notes: dict[str, list[Health]] = field(default_factory=dict)


def find_devices(settings: DeviceSettings, clock: Clock, in_use: Collection[str] = ()) -> Findings:
    """`in_use` holds the other tables' devices. They and the seats' readers are not touched or offered."""
    cameras: list[str] = []

    def look_for_cameras() -> Health:
        cameras.extend(name for name in find_cameras() if device_key(name) not in in_use)
        if cameras:
            return Health("camera", True, Text("Cameras found: {names}.", names=cameras))
        return Health(
            "camera", False, Text("No camera was found."), Text("Check its cable, or plug it in again.")
        )

    probes: dict[str, Probe] = {
        "lights": partial(check_lights, settings.lights),
        "panel": partial(check_gpio, settings.panel, open_pin_factory),
        "camera": look_for_cameras,
    }
    at_the_seats = [address.identity for address in settings.seat_addresses.values()]
    for address in discover(settings.reader_address):
        is_free = device_key(str(address)) not in in_use and address.identity not in at_the_seats
        if is_free and address.driver.bus != "phone":
            probes[str(address)] = partial(check_reader, partial(address.open, settings.reader, clock))
    lights, panel, camera, *readers = probe_all(probes)
    working = [reader for reader in readers if reader.ok]
    notes = {"reader": working or readers, "panel": [panel], "lights": [lights], "camera": [camera]}
    return Findings([reader.device for reader in working], list(cameras), lights.ok, panel.ok, notes)
