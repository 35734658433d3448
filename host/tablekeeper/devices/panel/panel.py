"""The pad's seven buttons and its buzzer, as one device."""

import contextlib
from collections.abc import Callable

from gpiozero import Factory

from tablekeeper.core.clock import Clock, SystemClock
from tablekeeper.devices.panel.buttons import Buttons, claim_buttons
from tablekeeper.devices.panel.buzzer import SOUNDS, Buzzer, claim_buzzer
from tablekeeper.devices.panel.gpio import explaining_gpio_errors
from tablekeeper.devices.panel.settings import PanelSettings


class Panel:
    """Raises `GpioError` if a pin cannot be had. The factory stays the caller's to close.

    `on_press` is called on the panel's thread with "ball", "cube", "cone", "star", "up", "down" or "ok";
    with "undo" when OK is held; and with "shutdown" when up and down are held together.
    """

    def __init__(
        self,
        settings: PanelSettings,
        pin_factory: Factory,
        on_press: Callable[[str], None],
        *,
        button_clock: Clock | None = None,
        buzzer_clock: Clock | None = None,
    ) -> None:
        self.muted = settings.mute
        button_clock = button_clock or SystemClock()
        with explaining_gpio_errors(), contextlib.ExitStack() as claimed:
            inputs = claim_buttons(settings.pins.buttons(), pin_factory, button_clock, claimed)
            self.buzzer = Buzzer(claim_buzzer(settings, pin_factory, claimed), buzzer_clock or SystemClock())
            claimed.callback(self.buzzer.close)
            self.buttons = Buttons(inputs, on_press, button_clock)
            claimed.callback(self.buttons.close)
            self._claimed = claimed.pop_all()

    def sound(self, name: str) -> None:
        """Queues "read", "refused", "won" or "finished", and returns at once."""
        tones = SOUNDS[name]
        if not self.muted:
            self.buzzer.play(tones)

    def close(self) -> None:
        self._claimed.close()
