"""`tablekeeper firmware`: install the LED board's firmware, and try the strip."""

import contextlib
import queue
import time
from typing import Annotated

import typer

from tablekeeper.app.settings_file import read_section
from tablekeeper.cli.console import say, tell
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices import serial_ports
from tablekeeper.devices.lights.flash import flash
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper_firmware.scene import self_test_ms

ANSWER_TIMEOUT_S = 5

app = typer.Typer(
    name="firmware",
    help="Set up the Pico that drives the LEDs.\n\nExample: tablekeeper firmware flash",
    no_args_is_help=True,
)

Port = Annotated[
    str | None, typer.Option(help="The Pico's serial port. By default it is found by its USB id.")
]


@app.command("flash")
def flash_command(port: Port = None) -> None:
    """Install or update the firmware on a Pico that has MicroPython.

    Example: tablekeeper firmware flash --port /dev/ttyACM0
    """
    settings = _settings(port)
    answer = flash(settings.port, serial_ports.system_ports, tell)
    print(say(Text("The firmware is installed. {answer}", answer=answer)))
    if not settings.enabled:
        tell(Text("To use the lights in a game, set enabled = true under [lights] in the settings."))


@app.command("test")
def test_command(port: Port = None) -> None:
    """Light every LED red, green and blue, then run a white dot along the strip.

    Example: tablekeeper firmware test
    """
    settings = _settings(port)
    reports: queue.SimpleQueue[Health] = queue.SimpleQueue()
    with contextlib.closing(LedLink(settings, reports.put, ports=serial_ports.system_ports)) as link:
        health = _require_ok(reports.get())
        tell(
            Text(
                "Watch all {count} LEDs: red, green, blue, then a white dot from the first to the last.",
                count=settings.led_count,
            )
        )
        link.self_test()
        if link.wait_until_shown(ANSWER_TIMEOUT_S):
            time.sleep(self_test_ms(settings.led_count) / 1000)
        while not reports.empty():
            _require_ok(reports.get())
    print(say(health.detail))


def _settings(port: str | None) -> LightSettings:
    settings = read_section("lights", LightSettings)
    return settings.model_copy(update={"port": port}) if port else settings


def _require_ok(health: Health) -> Health:
    if not health.ok:
        raise DeviceError(health.text)
    return health
