"""Looks for devices, whether or not they are set up. Nothing else may hold them meanwhile."""

from dataclasses import dataclass, field
from functools import partial

from tablekeeper.app.doctor.deadline import Probe, probe_all
from tablekeeper.app.doctor.device_settings import SIMULATED_READER, DeviceSettings
from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.checks import find_cameras
from tablekeeper.devices.lights.checks import check_lights
from tablekeeper.devices.nfc.checks import check_reader
from tablekeeper.devices.nfc.readers import parse_address, reader_opener
from tablekeeper.devices.panel.checks import check_gpio
from tablekeeper.devices.panel.gpio import open_pin_factory

USUAL_READERS = ("rc522:0.0", "acr122u")


@dataclass(frozen=True)
class Findings:
    """`notes` says, for each section of the settings, what was tried and how it went."""

    readers: list[str] = field(default_factory=list)
    cameras: list[str] = field(default_factory=list)
    has_lights: bool = False
    has_pins: bool = False
    notes: dict[str, list[Health]] = field(default_factory=dict)


def find_devices(settings: DeviceSettings, clock: Clock) -> Findings:
    cameras: list[str] = []

    def look_for_cameras() -> Health:
        cameras.extend(find_cameras())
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
    for name in _readers_to_try(settings):
        probes[name] = partial(
            check_reader, reader_opener(settings.reader.model_copy(update={"device": name}), clock)
        )
    lights, panel, camera, *readers = probe_all(probes)
    working = [reader for reader in readers if reader.ok]
    notes = {"reader": working or readers, "panel": [panel], "lights": [lights], "camera": [camera]}
    return Findings([reader.device for reader in working], list(cameras), lights.ok, panel.ok, notes)


def _readers_to_try(settings: DeviceSettings) -> list[str]:
    """One SPI address only: a chip must not be opened twice, and another address may not be a reader."""
    if settings.driver in (None, SIMULATED_READER, "acr122u"):
        return list(USUAL_READERS)
    return [str(parse_address(settings.reader.device)), "acr122u"]
