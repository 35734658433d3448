"""The real devices that the settings name."""

import logging
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from tablekeeper.app.devices import Hardware
from tablekeeper.app.reader_ids import readers_by_id
from tablekeeper.app.settings import Settings
from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.delivery.camera_station import CameraRig
from tablekeeper.devices.camera.cameras import is_phone, is_video_file, open_camera
from tablekeeper.devices.camera.checks import working
from tablekeeper.devices.camera.phone import PhoneCamera
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.nfc import readers as nfc
from tablekeeper.devices.nfc.phone import PhoneReader
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.records.tag_book import TagBook
from tablekeeper.rooms.shelf import ProfileFile

# A driver's libraries are loaded only if its device is set up.
if TYPE_CHECKING:
    from tablekeeper.devices.lights.link import LedLink
    from tablekeeper.devices.panel.panel import Panel

_log = logging.getLogger(__name__)


def configured_hardware(settings: Settings, tags: TagBook, clock: Clock) -> Hardware:
    """Opens nothing yet. Raises `InputError` if a device's name cannot be used."""
    readers = readers_by_id(settings.reader, settings.readers)
    phones = {device: PhoneReader(clock) for device, reader in readers.items() if nfc.is_phone(reader.device)}
    return Hardware(
        tags,
        readers={
            device: phones[device].open if device in phones else nfc.reader_opener(reader, clock)
            for device, reader in readers.items()
        },
        phone_readers=phones,
        open_lights=partial(_open_lights, settings.lights) if settings.lights.enabled else None,
        open_panel=partial(_open_panel, settings.panel) if settings.panel.enabled else None,
        shut_down=_power_off if settings.panel.shutdown else None,
        camera=_camera(settings.camera, clock),
    )


def _open_lights(settings: LightSettings, on_health: Callable[[Health], None], _: ExitStack) -> "LedLink":
    from tablekeeper.devices.lights.link import LedLink

    return LedLink(settings, on_health)


def _open_panel(settings: PanelSettings, on_press: Callable[[str], None], stack: ExitStack) -> "Panel":
    from tablekeeper.devices.panel.gpio import open_pin_factory
    from tablekeeper.devices.panel.panel import Panel

    return Panel(settings, stack.enter_context(closing(open_pin_factory())), on_press)


def _camera(settings: CameraSettings, clock: Clock) -> CameraRig | None:
    if settings.device is None:
        return None
    phone = PhoneCamera(clock) if is_phone(settings.device) else None
    return CameraRig(
        phone.open if phone else lambda: open_camera(settings, clock),
        working(settings),
        ProfileFile(settings.room),
        settings,
        only_for_deliveries=is_video_file(settings.device),
        phone=phone,
    )


def _power_off() -> None:
    try:
        subprocess.run(["systemctl", "poweroff"], check=True, timeout=30)
    except (OSError, subprocess.SubprocessError) as error:
        _log.error("The Pi could not be shut down: %s. Run the set-up script again.", error)
