"""The real devices that the settings name."""

import logging
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, closing

from tablekeeper.app.devices import Hardware
from tablekeeper.app.settings import Settings
from tablekeeper.core.clock import Clock
from tablekeeper.delivery.camera_station import CameraRig
from tablekeeper.devices.camera.cameras import is_video_file, open_camera
from tablekeeper.devices.camera.checks import working
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.devices.lights import LedLink
from tablekeeper.devices.nfc.readers import reader_opener
from tablekeeper.devices.panel import Panel
from tablekeeper.devices.panel.gpio import open_pin_factory
from tablekeeper.records.tag_book import TagBook
from tablekeeper.rooms.shelf import ProfileFile
from tablekeeper.table.device_ids import PAD

_log = logging.getLogger(__name__)


def configured_hardware(settings: Settings, tags: TagBook, clock: Clock) -> Hardware:
    """Opens nothing yet. Raises `InputError` if a device's name cannot be used."""
    lights = settings.lights
    panel = settings.panel

    def open_panel(on_press: Callable[[str], None], stack: ExitStack) -> Panel:
        return Panel(panel, stack.enter_context(closing(open_pin_factory())), on_press)

    return Hardware(
        tags,
        readers={PAD: reader_opener(settings.reader, clock)} if settings.reader.device else {},
        open_lights=(lambda on_health, _: LedLink(lights, on_health)) if lights.enabled else None,
        open_panel=open_panel if panel.enabled else None,
        shut_down=_power_off if panel.shutdown else None,
        camera=_camera(settings.camera, clock),
    )


def _camera(settings: CameraSettings, clock: Clock) -> CameraRig | None:
    if settings.device is None:
        return None
    return CameraRig(
        lambda: open_camera(settings, clock),
        working(settings),
        ProfileFile(settings.room),
        settings,
        only_for_deliveries=is_video_file(settings.device),
    )


def _power_off() -> None:
    try:
        subprocess.run(["systemctl", "poweroff"], check=True, timeout=30)
    except (OSError, subprocess.SubprocessError) as error:
        _log.error("The Pi could not be shut down: %s. Run the set-up script again.", error)
