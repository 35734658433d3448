"""The RC522's RST on a GPIO pin, for modules that go deaf until it is pulsed."""

import time
from collections.abc import Sequence
from functools import cache

from gpiozero import Factory, OutputDevice

from tablekeeper.core.errors import DeviceError
from tablekeeper.devices.nfc.rc522_chip import COMMAND, SOFT_RESET
from tablekeeper.devices.nfc.spi import Registers
from tablekeeper.devices.panel.gpio import explaining_gpio_errors, open_pin_factory

_PULSE_S = 0.001


class RegistersWithResetPin:
    """Pulses RST before each soft reset, so the driver above needs to know of no pin."""

    def __init__(self, registers: Registers, gpio: int) -> None:
        self._registers = registers
        try:
            with explaining_gpio_errors():
                self._rst = OutputDevice(gpio, initial_value=True, pin_factory=_pin_factory())
        except DeviceError:
            registers.close()
            raise

    def read(self, registers: Sequence[int]) -> bytes:
        return self._registers.read(registers)

    def write(self, register: int, *values: int) -> None:
        if (register, *values) == (COMMAND, SOFT_RESET):
            with explaining_gpio_errors():
                self._rst.off()
                time.sleep(_PULSE_S)
                self._rst.on()
        self._registers.write(register, *values)

    def close(self) -> None:
        self._registers.close()
        self._rst.close()


@cache
def _pin_factory() -> Factory:
    """It is never closed: gpiozero's factories share their pins, so that would close the buttons too."""
    return open_pin_factory()
