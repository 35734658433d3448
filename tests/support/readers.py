"""Puts the bench's chips where the real modules look for hardware, and drives a watch."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tablekeeper.devices.nfc.phone import PhoneReader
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


class StandInPhone:
    """Android and the phone's page: it holds on to one tag, and tells of it once."""

    def __init__(self, pad):
        self._pad = pad
        self._reader = PhoneReader(pad.clock)
        self._held = None
        self.is_awake = True

    def open(self):
        self.step()
        return self._reader.open()

    def step(self):
        if not self.is_awake:
            return
        self._reader.heard()
        if self._held not in (present := self._pad.present()):
            self._held = next(iter(present), None)
            if self._held:
                self._reader.deliver(self._held, touch=str(self._pad.clock.now_s()))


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
