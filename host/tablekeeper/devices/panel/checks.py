"""How the panel is doing, for `doctor`."""

import contextlib
from collections.abc import Callable

from gpiozero import Factory

from tablekeeper.core.clock import SystemClock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.panel.buttons import claim_buttons
from tablekeeper.devices.panel.buzzer import claim_buzzer
from tablekeeper.devices.panel.gpio import GpioError, explaining_gpio_errors, open_pin_factory
from tablekeeper.devices.panel.settings import PanelSettings

DEVICE = "panel"


def check_gpio(settings: PanelSettings, open_factory: Callable[[], Factory] = open_pin_factory) -> Health:
    """Claims every pin for a moment, silently, whether or not the panel is enabled."""
    try:
        with explaining_gpio_errors(), contextlib.ExitStack() as claimed:
            factory = claimed.enter_context(contextlib.closing(open_factory()))
            inputs = claim_buttons(settings.pins.buttons(), factory, SystemClock(), claimed)
            claim_buzzer(settings, factory, claimed)
            stuck = [name for name, device in inputs.items() if device.is_active]
    except GpioError as error:
        return Health(DEVICE, False, error.cause, error.fix)
    if stuck:
        gpios = settings.pins.buttons()
        return Health(
            DEVICE,
            False,
            Text("These buttons read as pressed: {names}.", names=[f"{n} (GPIO {gpios[n]})" for n in stuck]),
            Text("Let go of them, or check their wiring. On a four-legged button, use two diagonal legs."),
        )
    return Health(DEVICE, True, Text("The pins of the buttons and the buzzer are ready."))
