"""Puts the bench's chips where the real modules look for hardware, and drives a watch."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tablekeeper.devices.nfc.watch import ReaderWatch

CAPTURED_UID = "04:A8:1D:12:DE:5F:80"


class StandInGpio:
    """RPi.GPIO, which cannot be imported off a Pi."""

    OUT = 0

    def __init__(self):
        self.mode = None
        self.outputs = {}

    def getmode(self):
        return self.mode

    def setmode(self, mode):
        self.mode = mode

    def setup(self, pin, direction):
        self.outputs[pin] = 0

    def output(self, pin, level):
        self.outputs[pin] = level

    def cleanup(self):
        self.outputs.clear()


@contextmanager
def spi_modules(chip):
    """Inside, `spidev` leads to the chip, and the real `mfrc522` package can be imported."""
    gpio = StandInGpio()
    stand_ins = {
        "spidev": SimpleNamespace(SpiDev=lambda: chip),
        "RPi": SimpleNamespace(GPIO=gpio),
        "RPi.GPIO": gpio,
    }
    sys.modules.update(stand_ins)
    try:
        yield gpio
    finally:
        for name in [name for name in sys.modules if name in stand_ins or name.startswith("mfrc522")]:
            del sys.modules[name]


def use_usb_backend(monkeypatch, backend):
    """None is a machine without libusb."""
    for library in ("libusb1", "openusb", "libusb0"):
        monkeypatch.setattr(f"usb.backend.{library}.get_backend", lambda: backend)


class Watched:
    def __init__(self, open_reader, clock, **options):
        self.clock = clock
        self.arrivals = []
        self.healths = []
        self.watch = ReaderWatch(open_reader, clock, self.arrivals.append, self.healths.append, **options)

    def run_for(self, duration_s):
        end_s = self.clock.now_s() + duration_s
        while self.clock.now_s() < end_s:
            self.watch.step()
        return self
