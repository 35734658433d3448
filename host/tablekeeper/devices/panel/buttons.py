"""The buttons, each between its pin and ground. Presses are reported in order, on one thread."""

import contextlib
import logging
import queue
import threading
from collections.abc import Callable, Mapping
from functools import partial
from math import inf

from gpiozero import Factory, InputDevice

from tablekeeper.core.clock import Clock
from tablekeeper.devices.panel.gestures import Gestures

# An edge's own time is used if it is this close to our clock. Old kernels stamp it with the wall clock.
_PLAUSIBLE_DELAY_S = 2.0
# For the pull-up to charge a long wire, or a capacitor across the button.
_PULL_UP_S = 0.02

_log = logging.getLogger(__name__)


def claim_buttons(
    pins: Mapping[str, int], pin_factory: Factory, clock: Clock, claimed: contextlib.ExitStack
) -> dict[str, InputDevice]:
    """Closing `claimed` frees the pins."""
    inputs = {
        name: claimed.enter_context(InputDevice(gpio, pull_up=True, pin_factory=pin_factory))
        for name, gpio in pins.items()
    }
    clock.sleep(_PULL_UP_S)
    return inputs


class Buttons:
    def __init__(
        self, inputs: Mapping[str, InputDevice], on_press: Callable[[str], None], clock: Clock
    ) -> None:
        self._on_press = on_press
        self._clock = clock
        self._closed = False
        self._pins = [device.pin for device in inputs.values()]
        self._inbox: queue.SimpleQueue[tuple[str, bool, float] | threading.Event | None] = queue.SimpleQueue()
        self._gestures = Gestures(name for name, device in inputs.items() if device.is_active)
        # gpiozero keeps only weak references to these.
        self._handlers = {name: partial(self._on_edge, name) for name in inputs}
        for name, device in inputs.items():
            device.pin.when_changed = self._handlers[name]
        self._thread = threading.Thread(target=self._run, name="buttons", daemon=True)
        self._thread.start()

    def wait_until_reported(self, timeout_s: float) -> bool:
        reported = threading.Event()
        self._inbox.put(reported)
        return self._closed or reported.wait(timeout_s)

    def close(self) -> None:
        for pin in self._pins:
            pin.when_changed = None
        self._closed = True
        self._inbox.put(None)
        if threading.current_thread() is not self._thread:  # "shutdown" may close the panel from `on_press`.
            self._thread.join()

    def _on_edge(self, name: str, edge_s: float, level: int) -> None:
        # On a busy Pi a press and its release can arrive together, and by our clock would look like bounce.
        now_s = self._clock.now_s()
        self._inbox.put((name, not level, edge_s if 0 <= now_s - edge_s < _PLAUSIBLE_DELAY_S else now_s))

    def _run(self) -> None:
        while True:
            wait_s = max(0.0, self._gestures.next_due_s() - self._clock.now_s())
            try:
                item = self._inbox.get(timeout=None if wait_s == inf else wait_s)
            except queue.Empty:
                self._catch_up()
                continue
            if item is None:
                return
            if isinstance(item, threading.Event):
                self._catch_up()
                item.set()
            else:
                self._report(self._gestures.edge(*item))

    def _catch_up(self) -> None:
        now_s = self._clock.now_s()
        # A release that is still queued must come first, or a tap of OK could turn into an undo.
        if self._inbox.empty():
            self._report(self._gestures.advance(now_s))

    def _report(self, presses: list[str]) -> None:
        for press in presses:
            try:
                self._on_press(press)
            except Exception:
                _log.exception("The press of %s was not handled", press)
