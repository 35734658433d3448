"""A chain of WS2812B, fed with what the firmware's DMA put into the PIO's FIFO."""

from tablekeeper.devices.lights.markers import Colour
from tablekeeper_firmware.protocol import MAX_LEDS

DARK = (0, 0, 0)


class LedChain:
    """As on a real strip, the LEDs past the end of a frame keep their colours."""

    def __init__(self) -> None:
        self._colours: list[Colour] = [DARK] * MAX_LEDS
        self.frames = 0

    def receive(self, data: bytes) -> None:
        self.frames += 1
        frame = list(zip(data[1::3], data[0::3], data[2::3], strict=True))  # It arrives green first.
        self._colours = frame + self._colours[len(frame) :]

    def power_off(self) -> None:
        self._colours = [DARK] * MAX_LEDS

    def colours(self, led_count: int = MAX_LEDS) -> list[Colour]:
        return self._colours[:led_count]
