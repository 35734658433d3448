"""WS2812B output: a PIO state machine makes the waveform, and DMA feeds it, so interrupts cannot tear it."""

from time import sleep_us, ticks_diff, ticks_ms  # type: ignore[attr-defined]

import rp2
from machine import Pin

from tablekeeper_firmware.protocol import MAX_LEDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    # asm_pio supplies these names while it assembles.
    from rp2 import invert, mov, null, out, pins, x

DATA_GP = 2
# 40 ns a cycle: a whole divisor of the Pico's 125 MHz and the Pico 2's 150 MHz.
PIO_HZ = 25_000_000
# State machine 0 of PIO0, on the RP2040 and the RP2350 alike.
_TX_FIFO_ADDRESS = 0x50200010
_TX_REQUEST = 0
# When DMA ends, five bytes (52 us) have yet to leave the FIFO; then the strip needs over 280 us of low.
_LATCH_US = 400
# An unchanged frame is sent again, for a strip that was powered late or upset by noise.
_REFRESH_MS = 1000


@rp2.asm_pio(out_init=rp2.PIO.OUT_LOW, out_shiftdir=rp2.PIO.SHIFT_LEFT, autopull=True, pull_thresh=8)
def _waveform() -> None:
    # A 0 is 320 ns high and 960 ns low, and a 1 is 680 and 600: both fit the old WS2812B and the new.
    # Out of data, it waits here with the pin low.
    out(x, 1)
    mov(pins, invert(null)).delay(7)
    mov(pins, x).delay(8)
    mov(pins, null).delay(13)


class Strip:
    def __init__(self) -> None:
        self._machine = rp2.StateMachine(0, _waveform, freq=PIO_HZ, out_base=Pin(DATA_GP))
        self._machine.active(1)
        self._dma = rp2.DMA()
        # The bus copies a byte into all four lanes of the FIFO's word, so it is there at the top.
        self._control = self._dma.pack_ctrl(size=0, inc_write=False, treq_sel=_TX_REQUEST)
        self._shown = bytearray(b"\xff" * (3 * MAX_LEDS))  # After a reboot, any LED may be lit.
        self._in_flight = self._shown
        self._sent_tick = ticks_ms()

    def write(self, frame: bytearray) -> None:
        if frame == self._shown and ticks_diff(ticks_ms(), self._sent_tick) < _REFRESH_MS:
            return
        self._wait_for_latch()
        # Padding darkens the LEDs that a longer frame lit. The reference keeps it from the collector.
        self._in_flight = frame + bytearray(max(0, len(self._shown) - len(frame)))
        self._shown = frame
        self._sent_tick = ticks_ms()
        self._dma.config(
            read=self._in_flight,
            write=_TX_FIFO_ADDRESS,
            count=len(self._in_flight),
            ctrl=self._control,
            trigger=True,
        )

    def close(self) -> None:
        self._wait_for_latch()
        self._dma.close()

    def _wait_for_latch(self) -> None:
        while self._dma.active():
            sleep_us(200)
        sleep_us(_LATCH_US)
