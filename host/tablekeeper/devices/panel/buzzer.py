"""The buzzer's sounds, played in order on a thread of their own."""

import contextlib
import logging
import queue
import threading
from typing import NamedTuple

from gpiozero import Factory, OutputDevice, PWMOutputDevice

from tablekeeper.core.clock import Clock
from tablekeeper.devices.panel.settings import PanelSettings


class Tone(NamedTuple):
    frequency_hz: int | None  # None from an active buzzer, which has one pitch.
    duration_ms: int


# They differ in rhythm as well as in pitch. Small buzzers are loudest from 2 to 4 kHz.
SOUNDS = {
    "read": (Tone(2637, 40),),
    "refused": (Tone(523, 180), Tone(392, 320)),
    "won": (Tone(2093, 70), Tone(2637, 70), Tone(3136, 140)),
    "finished": (Tone(2093, 120), Tone(2637, 120), Tone(3136, 120), Tone(2637, 120), Tone(4186, 450)),
}
REST_BETWEEN_TONES_S = 0.03
REST_BETWEEN_SOUNDS_S = 0.1
# A sound that comes seconds after its cause would mislead, so past this the oldest are dropped.
MOST_WAITING = 8

_log = logging.getLogger(__name__)


def claim_buzzer(
    settings: PanelSettings, pin_factory: Factory, claimed: contextlib.ExitStack
) -> OutputDevice:
    kind = PWMOutputDevice if settings.buzzer == "passive" else OutputDevice
    device = claimed.enter_context(kind(settings.pins.buzzer, pin_factory=pin_factory))
    _silence(device)
    return device


def _silence(device: OutputDevice) -> None:
    device.off()
    if isinstance(device, PWMOutputDevice):
        # lgpio's software PWM goes on writing a pin whose duty is 0.
        device.frequency = None


class Buzzer:
    def __init__(self, device: OutputDevice, clock: Clock) -> None:
        self._device = device
        self._clock = clock
        self._waiting: queue.Queue[tuple[Tone, ...] | None] = queue.Queue()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="buzzer", daemon=True)
        self._thread.start()

    def play(self, tones: tuple[Tone, ...]) -> None:
        if self._closing:
            return
        if self._waiting.qsize() >= MOST_WAITING:
            with contextlib.suppress(queue.Empty):
                self._waiting.get_nowait()
                self._waiting.task_done()
        self._waiting.put(tones)

    def wait_until_quiet(self) -> None:
        if not self._closing:
            self._waiting.join()

    def close(self) -> None:
        """Ends after the tone that is sounding."""
        self._closing = True
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        while (tones := self._waiting.get()) is not None:
            try:
                self._sound(tones)
            except Exception:
                _log.exception("The buzzer could not sound")
            self._waiting.task_done()
        self._waiting.task_done()

    def _sound(self, tones: tuple[Tone, ...]) -> None:
        for tone in tones:
            if self._closing:
                return
            if isinstance(self._device, PWMOutputDevice):
                self._device.frequency = tone.frequency_hz
                self._device.value = 0.5
            else:
                self._device.on()
            self._clock.sleep(tone.duration_ms / 1000)
            _silence(self._device)
            self._clock.sleep(REST_BETWEEN_TONES_S)
        self._clock.sleep(REST_BETWEEN_SOUNDS_S - REST_BETWEEN_TONES_S)
