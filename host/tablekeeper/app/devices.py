"""Starts and stops the devices. Real and simulated ones differ only in how they are opened."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraRig, CameraStation
from tablekeeper.devices.lights import LedLink
from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.devices.panel import Panel
from tablekeeper.devices.panel.gpio import GpioError
from tablekeeper.games.values import Press
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table import signals
from tablekeeper.table.loop import Listener, TableLoop
from tablekeeper.table.reading import PadFeed
from tablekeeper.table.table import Table
from tablekeeper.table.worker import Worker


@dataclass(frozen=True)
class Hardware:
    """How to open each device that there is. An opener puts on the stack whatever else it must close."""

    tags: TagBook
    open_reader: Callable[[], Reader] | None = None
    open_lights: Callable[[Callable[[Health], None], ExitStack], LedLink] | None = None
    open_panel: Callable[[Callable[[str], None], ExitStack], Panel] | None = None
    shut_down: Callable[[], None] | None = None
    simulated: bool = False
    camera: CameraRig | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.open_reader or self.open_lights or self.open_panel or self.camera)


class Devices:
    def __init__(self, loop: TableLoop, clock: Clock) -> None:
        self._loop = loop
        self._clock = clock
        self._lock = threading.Lock()
        self._running = ExitStack()
        self.pad: PadFeed | None = None
        self.lights: LedLink | None = None
        self.panel: Panel | None = None
        self.camera: CameraStation | None = None
        self._panel_health: Health | None = None

    def use(self, hardware: Hardware | None) -> None:
        """Stops what runs, and starts these. It never waits for the loop, so the loop may call it."""
        with self._lock:
            self.pad = self.lights = self.panel = self.camera = None
            self._running.close()
            self._loop.post(lambda table: table.forget_devices())
            if hardware:
                self._start_reader(hardware)
                self._start_camera(hardware)
                self._start_lights(hardware)
                self._start_panel(hardware)

    def close(self) -> None:
        self.use(None)

    def show_panel_health(self) -> None:
        """Call it after the buttons are lent or given back, to tell the table why presses do not count."""
        self._loop.post(self._report_panel)

    def _report_panel(self, table: Table) -> None:
        panel, health = self.panel, self._panel_health
        if panel is None or health is None:
            return
        if panel.intercepts:
            cause = Text("Another page is using the buttons, so they do not count here.")
            health = replace(health, ok=False, detail=cause, fix=Text("Pause or close that page."))
        table.report(health)

    def _start_reader(self, hardware: Hardware) -> None:
        if hardware.open_reader:
            self.pad = PadFeed(self._loop, hardware.open_reader, self._clock, hardware.tags)
            self._running.callback(Worker("reader", self.pad.watch.run).close)

    def _start_camera(self, hardware: Hardware) -> None:
        if hardware.camera:
            self.camera = CameraStation(self._loop, hardware.camera, self._clock, self._hold_lights)
            self._running.callback(Worker("camera", self.camera.run).close)
            self._running.callback(self.camera.referee.close)
            self._listen(self.camera.referee.follow)

    def _hold_lights(self, held: bool) -> None:
        if lights := self.lights:
            lights.hold(held)

    def _start_lights(self, hardware: Hardware) -> None:
        if hardware.open_lights:
            self.lights = self._running.enter_context(
                closing(hardware.open_lights(self._report, self._running))
            )
            self._listen(partial(signals.show_lights, self.lights))

    def _start_panel(self, hardware: Hardware) -> None:
        if not hardware.open_panel:
            return
        try:
            panel = hardware.open_panel(partial(self._pressed, hardware), self._running)
        except GpioError as error:
            self._report(Health("panel", False, error.cause, error.fix))
            return
        self.panel = self._running.enter_context(closing(panel))
        self._listen(partial(signals.play_sounds, panel))
        ready = (
            Text("The simulated buttons are ready.") if hardware.simulated else Text("The buttons are ready.")
        )
        self._panel_health = Health("panel", True, ready, simulated=hardware.simulated)
        self.show_panel_health()

    def _pressed(self, hardware: Hardware, button: str) -> None:
        if button != "shutdown":
            self._loop.post(lambda table: self._press(table, button, Source("panel", hardware.simulated)))
        elif hardware.shut_down:
            hardware.shut_down()

    def _press(self, table: Table, button: str, source: Source) -> None:
        camera = self.camera
        if not (camera and camera.referee.pressed(table, button, source)):
            table.sense(Press(button), source)

    def _listen(self, listener: Listener) -> None:
        self._loop.listen(listener)
        self._running.callback(self._loop.stop_listening, listener)

    def _report(self, health: Health) -> None:
        self._loop.post(lambda table: table.report(health))
