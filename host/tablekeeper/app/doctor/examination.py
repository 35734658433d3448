"""All the checks. A device that is not set up is no failure, and is not touched."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from tablekeeper.app.doctor import machine
from tablekeeper.app.doctor.deadline import Probe, guarded, probe_all
from tablekeeper.app.doctor.device_settings import DeviceSettings
from tablekeeper.app.reader_ids import readers_by_id
from tablekeeper.core import home
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.checks import check_camera
from tablekeeper.devices.lights.checks import check_lights
from tablekeeper.devices.nfc.checks import check_reader, check_usb
from tablekeeper.devices.nfc.readers import is_phone, reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.panel.checks import check_gpio
from tablekeeper.devices.panel.gpio import explaining_gpio_errors, open_pin_factory
from tablekeeper.jig.controls import JigControls
from tablekeeper.records.database import database_path
from tablekeeper.table.device_ids import seat_reader

NOT_SET_UP = Text("Not set up, and not needed for keeping score.")


@dataclass(frozen=True)
class RunningServer:
    """`health` is None if the server does not say how its devices are."""

    health: Sequence[Health] | None


def examine(
    settings: DeviceSettings, probe_reader: Probe, server: RunningServer | None = None
) -> list[Health]:
    # Made absolute now, because importing lgpio changes the working folder for a moment.
    database = database_path().absolute()
    settings_file = home.settings_path().absolute()

    def device(section: str, probe: Probe, device_id: str | None = None) -> Probe:
        return partial(_check_device, section, device_id or section, probe, settings, server)

    seats = {
        seat_reader(seat): partial(check_reader, reader_opener(reader, SystemClock()))
        for seat, reader in settings.readers.by_seat.items()
    }

    panel = device("panel", partial(check_gpio, settings.panel, open_pin_factory))
    checks = probe_all(
        {
            "settings": partial(_check_settings, settings),
            "reader": device("reader", probe_reader),
            **{name: device("readers", probe, name) for name, probe in seats.items()},
            "usb": partial(_check_usb, settings),
            "lights": device("lights", partial(check_lights, settings.lights)),
            "camera": device("camera", partial(check_camera, settings.camera)),
            "gpio": partial(_check_pins, settings, panel),
            "permissions": partial(machine.check_permissions, settings, database, settings_file),
            "disk": partial(machine.check_disk, database.parent),
        }
    )
    # With no deadline: an SD card takes a while to read years of pictures, and half a check proves nothing.
    return [*checks, guarded("database", partial(machine.check_database, database))]


def _check_settings(settings: DeviceSettings) -> Health:
    if problem := next(iter(settings.problems.values()), None):
        fix = Text("Correct {path}, or move it away to start afresh.", path=home.settings_path())
        return Health("settings", False, problem, fix)
    path = home.settings_path()
    # Notepad and TextEdit add an ending of their own, and Explorer hides it.
    for stray in (path.with_name(path.name + ending) for ending in (".txt", ".rtf", ".toml")):
        if os.path.lexists(stray):
            detail = Text("{path} is ignored, because of the end of its name.", path=stray)
            return Health(
                "settings",
                False,
                detail,
                Text("Save it as plain text under the name {path}, or delete it.", path=path),
            )
    if any(map(settings.is_set_up, ("reader", "readers", "panel", "lights", "camera"))):
        return Health("settings", True, Text("The settings are in order."))
    return Health("settings", True, Text("No device is set up yet. The page /setup finds them."))


def _check_device(
    section: str, device_id: str, probe: Probe, settings: DeviceSettings, server: RunningServer | None
) -> Health:
    if section in settings.problems:
        detail = Text("Not checked, because [{section}] of the settings cannot be read.", section=section)
        return Health(section, False, detail, Text("Correct the settings first."))
    reported = (server.health or ()) if server else ()
    if held := next(
        (health for health in reported if health.device == device_id and not health.simulated), None
    ):
        return replace(held, detail=Text("From the running server: {detail}", detail=held.detail))
    if not settings.is_set_up(section):
        return Health(section, True, NOT_SET_UP)
    if is_phone(readers_by_id(settings.reader, settings.readers).get(device_id, ReaderSettings()).device):
        return Health(section, True, Text("It is a phone, which can be checked only while the server runs."))
    # A server on simulated devices holds no real one.
    if server is None or (reported and all(health.simulated for health in reported)):
        return probe()
    if server.health is None:
        detail = Text("Not checked, because the running server holds it.")
        return Health(section, True, detail, Text("Its health is on the page /setup."))
    # The server switches the camera on, and reports it, only while a match or a page wants it.
    if section == "camera":
        return probe()
    detail = Text("It is set up, but the running server has not heard from it.")
    return Health(section, False, detail, Text("Run this again in a moment, or restart the server."))


def _check_usb(settings: DeviceSettings) -> Health:
    health = check_usb()
    if health.ok or any(address.driver.bus == "usb" for address in settings.reader_addresses):
        return health
    detail = Text(
        "{state} {remark}", state=health.detail, remark=Text("Only the reader acr122u would need that.")
    )
    return Health("usb", True, detail)


def _check_pins(settings: DeviceSettings, probe_panel: Probe) -> Health:
    """The jig's pins are never the server's, so they can always be tried."""
    panel = probe_panel()
    if not (panel.ok and settings.jig.enabled):
        return panel
    with explaining_gpio_errors(), closing(open_pin_factory()) as factory:
        JigControls(settings.jig, factory).close()
    jig = Text("The pins of the jig are ready.")
    detail = Text("{state} {remark}", state=panel.detail, remark=jig) if settings.panel.enabled else jig
    return replace(panel, detail=detail)
