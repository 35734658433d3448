import contextlib
import queue
import threading
import time

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin

from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.panel import BenchPanel
from tablekeeper.core.errors import DeviceError, InputError
from tablekeeper.devices.panel.buzzer import MOST_WAITING
from tablekeeper.devices.panel.checks import check_gpio
from tablekeeper.devices.panel.panel import Panel
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.devices.pins import BUTTON_GPIO, BUZZER_GPIO

SOUNDS = ["read", "refused", "won", "finished"]
PATIENCE_S = 20


@pytest.fixture
def factory():
    return MockFactory(pin_class=MockPWMPin)


def bench(on_press=print, **settings):
    return contextlib.closing(BenchPanel(PanelSettings(**settings), on_press))


def test_every_button_and_gesture_arrives_once_and_in_order():
    names = [*BUTTON_GPIO, "undo", "shutdown", "ok", "ok"] * 20
    seen = []
    with bench(seen.append) as pad:
        for name in names:
            pad.press(name)
            assert seen[-1] == name
    assert seen == names


def test_holding():
    seen = []
    with bench(seen.append) as pad:
        for name in ("ok", "ball", "up"):
            pad.hold(name)
    assert seen == ["undo", "ball", "up", "up", "up"]


def test_a_held_button_on_its_chosen_pin_reports_in_real_time(factory):
    seen = queue.SimpleQueue()
    with contextlib.closing(Panel(PanelSettings(pins={"ok": 4}), factory, seen.put)):
        assert factory.pin(4).pull == "up"
        factory.pin(4).drive_low()
        assert seen.get(timeout=PATIENCE_S) == "undo"


def test_presses_outlive_a_slow_and_faulty_listener(factory):
    seen = queue.SimpleQueue()
    released = threading.Event()

    def on_press(name):
        seen.put(name)
        released.wait(PATIENCE_S)
        raise RuntimeError("the table's own bug")

    with contextlib.closing(Panel(PanelSettings(), factory, on_press)):
        for name in ("ball", "cube", "star"):
            factory.pin(BUTTON_GPIO[name]).drive_low()
            time.sleep(0.04)
            factory.pin(BUTTON_GPIO[name]).drive_high()
        released.set()
        assert [seen.get(timeout=PATIENCE_S) for _ in range(3)] == ["ball", "cube", "star"]


@pytest.mark.parametrize("buzzer", ["passive", "active"])
def test_sounds_play_in_order_and_differ_in_rhythm(buzzer):
    with bench(buzzer=buzzer) as pad:
        for name in SOUNDS * 2:
            pad.panel.sound(name)
        assert pad.sounds() == SOUNDS * 2
        assert len({len(tones) for tones in pad.tones()}) == len(SOUNDS)
        pitches = {tone.frequency_hz for tones in pad.tones() for tone in tones}
        assert (pitches == {None}) == (buzzer == "active")


def test_mute():
    with bench(mute=True) as pad:
        pad.panel.sound("won")
        pad.panel.muted = False
        pad.panel.sound("read")
        assert pad.sounds() == ["read"]


def test_sounding_never_waits_and_a_backlog_is_cut_short(factory):
    class StuckClock:
        def __init__(self):
            self.sleeps = 0

        def sleep(self, _duration_s):
            self.sleeps += 1
            sounding.set()
            released.wait(PATIENCE_S)

    sounding = threading.Event()
    released = threading.Event()
    clock = StuckClock()
    with contextlib.closing(Panel(PanelSettings(), factory, print, buzzer_clock=clock)) as panel:
        panel.sound("read")
        assert sounding.wait(PATIENCE_S)
        for _ in range(100):
            panel.sound("read")
        assert clock.sleeps == 1
        released.set()
        panel.buzzer.wait_until_quiet()
        assert [state.state for state in factory.pin(BUZZER_GPIO).states].count(0.5) == 1 + MOST_WAITING


def test_closing_in_mid_sound_silences_the_buzzer_and_frees_the_pins(factory):
    panel = Panel(PanelSettings(), factory, print)
    panel.sound("finished")
    panel.close()
    panel.sound("read")
    panel.close()
    assert not factory.pin(BUZZER_GPIO).state
    assert check_gpio(PanelSettings(), lambda: factory).ok


def test_a_pin_in_use_is_named_and_the_others_are_freed(factory):
    with LED(BUZZER_GPIO, pin_factory=factory), pytest.raises(DeviceError, match="GPIO12 is already in use"):
        Panel(PanelSettings(), factory, print)
    Panel(PanelSettings(), factory, print).close()


def test_the_check_names_a_stuck_button():
    class Shorted(MockPWMPin):
        def _get_state(self):
            return self.info.name != "GPIO20"

    health = check_gpio(PanelSettings(), lambda: MockFactory(pin_class=Shorted))
    assert not health.ok
    assert str(health.detail) == "These buttons read as pressed: ok (GPIO 20)."


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("pins.ok = 10", "ok is on GPIO 10, but the card reader's SPI bus"),
        ("pins.buzzer = 7", "buzzer is on GPIO 7"),
        ("pins.ok = 5", "ball and ok are both on GPIO 5"),
        ("pins.up = 12", "up and buzzer are both"),
        ("pins.ok = 40", "27 or less"),
        ("pins.okay = 4", "not a known name"),
        ("buzzer = 'loud'", "'passive' or 'active'"),
    ],
)
def test_bad_settings_name_their_cause(home, text, complaint):
    home.mkdir()
    (home / "settings.toml").write_text(f"[panel]\n{text}\n")
    with pytest.raises(InputError, match=complaint):
        read_section("panel", PanelSettings)


def test_a_silent_buzzer_runs_no_pwm(factory):
    with contextlib.closing(Panel(PanelSettings(), factory, print)) as panel:
        assert factory.pin(BUZZER_GPIO).frequency is None
        panel.sound("read")
        panel.buzzer.wait_until_quiet()
        assert 0.5 in [state.state for state in factory.pin(BUZZER_GPIO).states]
        assert factory.pin(BUZZER_GPIO).frequency is None
