"""The pad's buttons and buzzer on gpiozero's mock pins, beneath the real `Panel`. It takes no real time."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from tablekeeper.bench.clock import BenchClock
from tablekeeper.devices.panel.buzzer import REST_BETWEEN_SOUNDS_S, REST_BETWEEN_TONES_S, SOUNDS, Tone
from tablekeeper.devices.panel.gestures import ARROWS, SHUTDOWN_HOLD_S, UNDO_HOLD_S
from tablekeeper.devices.panel.panel import Panel
from tablekeeper.devices.panel.settings import PanelSettings

TAP_S = 0.08
BOUNCE_S = 0.001
BOUNCES = 2
REMEMBERED_SOUNDS = 1000
_REPORT_TIMEOUT_S = 10
_NEW_SOUND_AFTER_S = (REST_BETWEEN_TONES_S + REST_BETWEEN_SOUNDS_S) / 2


class BenchPanel:
    """`panel` is the real `Panel`. `press` and `hold` return once its `on_press` has."""

    def __init__(self, settings: PanelSettings, on_press: Callable[[str], None]) -> None:
        self._clock = BenchClock()
        buzzer_clock = BenchClock()
        self._fingers = threading.RLock()
        factory = MockFactory(pin_class=_BenchPin)
        self._contacts = {name: factory.pin(gpio) for name, gpio in settings.pins.buttons().items()}
        for contact in self._contacts.values():
            contact.clock = self._clock
        self._speaker = factory.pin(settings.pins.buzzer)
        self._speaker.clock = buzzer_clock
        self.panel = Panel(settings, factory, on_press, button_clock=self._clock, buzzer_clock=buzzer_clock)

    def press(self, name: str) -> None:
        """Taps a button. "undo", "more" and "shutdown" work the buttons that give them."""
        if name == "undo":
            self.hold("ok")
        elif name == "more":
            self.hold(*ARROWS, duration_s=TAP_S)
        elif name == "shutdown":
            self.hold(*ARROWS, duration_s=SHUTDOWN_HOLD_S + TAP_S)
        else:
            self.hold(name, duration_s=TAP_S)

    def hold(self, *names: str, duration_s: float = UNDO_HOLD_S + TAP_S) -> None:
        contacts = [self._contacts[name] for name in names]
        with self._fingers:
            for closed, wait_s in ((True, duration_s), (False, TAP_S)):
                for contact in contacts:
                    self._move(contact, closed)
                self._clock.sleep(wait_s)
            if not self.panel.buttons.wait_until_reported(_REPORT_TIMEOUT_S):
                raise TimeoutError("on_press has not returned")

    def tones(self) -> list[list[Tone]]:
        """What the buzzer's pin has played, sound by sound, once it is quiet."""
        self.panel.buzzer.wait_until_quiet()
        return [list(tones) for tones in list(self._speaker.heard)]

    def sounds(self) -> list[str]:
        """The same by name, as a listener would recognise them."""
        return [_recognise(tones) for tones in self.tones()]

    def close(self) -> None:
        self.panel.close()

    def _move(self, contact: "_BenchPin", closed: bool) -> None:
        for level in [closed, not closed] * BOUNCES + [closed]:
            (contact.drive_low if level else contact.drive_high)()
            self._clock.sleep(BOUNCE_S)


class _BenchPin(MockPWMPin):  # type: ignore[misc]
    """Stamps its edges with the bench's time, and remembers what it played."""

    def __init__(self, factory: MockFactory, info: object) -> None:
        self.clock = BenchClock()
        self.heard: deque[list[Tone]] = deque(maxlen=REMEMBERED_SOUNDS)
        self._changed_s = -_NEW_SOUND_AFTER_S
        super().__init__(factory, info)

    def _change_state(self, value: Any) -> bool:
        if not super()._change_state(value):
            return False
        self.clear_states()  # gpiozero's own record would grow for ever.
        lasted_s = self.clock.now_s() - self._changed_s
        self._changed_s = self.clock.now_s()
        self._last_change = self._changed_s
        if self.function == "output" and value and lasted_s >= _NEW_SOUND_AFTER_S:
            self.heard.append([])
        elif self.function == "output" and not value:
            self.heard[-1].append(Tone(self.frequency, round(lasted_s * 1000)))
        return True


def _recognise(tones: list[Tone]) -> str:
    for name, tune in SOUNDS.items():
        if tones in (list(tune), [Tone(None, tone.duration_ms) for tone in tune]):
            return name
    return "unknown"
