"""gpiozero's real lgpio back end, over a stand-in for the lgpio library."""

import contextlib
import queue
import sys
import time
from types import SimpleNamespace

import gpiozero.pins.local
import pytest

from tablekeeper.devices.panel import gpio
from tablekeeper.devices.panel.checks import check_gpio
from tablekeeper.devices.panel.panel import Panel
from tablekeeper.devices.panel.settings import PanelSettings

PI_5 = 0xD04170


class Lgpio:
    error = type("error", (Exception,), {})
    SET_PULL_NONE = 128
    SET_PULL_UP = 32
    SET_PULL_DOWN = 64
    RISING_EDGE = 1
    FALLING_EDGE = 2
    BOTH_EDGES = 3
    IS_OUTPUT = 2

    def __init__(self, labels):
        self.labels = labels
        self.busy = set()
        self.modes = {}
        self.callbacks = {}
        self.pwm = []

    def gpiochip_open(self, chip):
        if chip not in self.labels:
            raise self.error("can not open gpiochip")
        return chip

    def gpio_get_chip_info(self, chip):
        return [0, 54, f"gpiochip{chip}", self.labels[chip]]

    def gpio_claim_input(self, _chip, pin, flags=0):
        if pin in self.busy:
            raise self.error("'GPIO busy'")
        self.modes[pin] = flags

    def gpio_claim_output(self, _chip, pin):
        self.modes[pin] = self.IS_OUTPUT

    def gpio_claim_alert(self, _chip, pin, edges, flags):
        assert edges == self.BOTH_EDGES
        self.modes[pin] = flags

    def gpio_get_mode(self, _chip, pin):
        return self.modes[pin]

    def gpio_read(self, _chip, pin):
        return int(self.modes[pin] == self.SET_PULL_UP)

    def callback(self, _chip, pin, _edges, function):
        self.callbacks[pin] = function
        return SimpleNamespace(cancel=lambda: self.callbacks.pop(pin))

    def tx_pwm(self, _chip, pin, frequency_hz, duty_percent):
        assert frequency_hz <= 10_000
        self.pwm.append((pin, frequency_hz, duty_percent))

    def gpiochip_close(self, *_):
        pass

    gpio_free = gpio_write = gpiochip_close


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    """A Pi 5 whose header is on neither of the chips that gpiozero would guess."""
    library = Lgpio({10: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"})
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    for chip in library.labels:
        (tmp_path / f"gpiochip{chip}").touch()
    monkeypatch.setattr(gpio, "MODEL_FILE", tmp_path / "model")
    monkeypatch.setattr(gpio, "DEVICE_FOLDER", tmp_path)
    monkeypatch.setattr(gpiozero.pins.local, "get_pi_revision", lambda: PI_5)
    monkeypatch.setitem(sys.modules, "lgpio", library)
    yield library
    sys.modules.pop("gpiozero.pins.lgpio", None)


def test_the_panel_works_on_the_headers_chip(lgpio):
    seen = queue.SimpleQueue()
    with (
        contextlib.closing(gpio.open_pin_factory()) as factory,
        contextlib.closing(Panel(PanelSettings(), factory, seen.put)) as panel,
    ):
        assert factory.chip == 15
        # A tap that a busy Pi delivers late, both edges at once.
        now_ns = time.monotonic_ns()
        lgpio.callbacks[6](15, 6, 0, now_ns - 300_000_000)
        lgpio.callbacks[6](15, 6, 1, now_ns - 200_000_000)
        assert seen.get(timeout=20) == "cube"
        panel.sound("read")
        panel.buzzer.wait_until_quiet()
        assert lgpio.pwm[-3:] == [(12, 2637, 50), (12, 2637, 0), (12, 0, 0)]
    assert lgpio.callbacks == {}


def trouble():
    health = check_gpio(PanelSettings())
    assert not health.ok
    return f"{health.detail} {health.fix}"


def test_all_is_well(lgpio):
    assert check_gpio(PanelSettings()).ok


def test_off_a_pi_nothing_stands_in(lgpio):
    gpio.MODEL_FILE.unlink()
    assert "not a Raspberry Pi" in trouble()


@pytest.mark.parametrize("installed", [None, SimpleNamespace()])
def test_a_missing_or_empty_lgpio(lgpio, monkeypatch, installed):
    monkeypatch.setitem(sys.modules, "lgpio", installed)
    assert "apt install python3-lgpio" in trouble()


def test_no_permission(lgpio):
    lgpio.labels.clear()
    assert "usermod -aG gpio" in trouble()


def test_a_busy_pin(lgpio):
    lgpio.busy.add(13)
    assert "cannot be used: GPIO busy. Stop other programs" in trouble()
