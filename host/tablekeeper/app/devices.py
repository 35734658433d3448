"""One set of running devices, joined to a table's loop. Real and simulated ones only open differently."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceFault
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.core.worker import Worker
from tablekeeper.delivery.camera_station import CameraRig, CameraStation
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.phone import PhoneReader
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table import signals
from tablekeeper.table.arrivals import Arrival
from tablekeeper.table.device_ids import PAD, PANEL, seat_of
from tablekeeper.table.loop import Listener, TableLoop
from tablekeeper.table.mats import MatPoll
from tablekeeper.table.reader_feed import ReaderFeed
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.table.table import Table

if TYPE_CHECKING:
    from tablekeeper.devices.lights.link import LedLink
    from tablekeeper.devices.panel.panel import Panel


@dataclass(frozen=True)
class Hardware:
    """How to open each device that there is. An opener puts on the stack whatever else it must close."""

    tags: TagBook
    # By ID.
    readers: Mapping[str, Callable[[], Reader]] = field(default_factory=dict)
    # Those of the readers that phones serve.
    phone_readers: Mapping[str, PhoneReader] = field(default_factory=dict)
    open_lights: "Callable[[Callable[[Health], None], ExitStack], LedLink] | None" = None
    open_panel: "Callable[[Callable[[str], None], ExitStack], Panel] | None" = None
    camera: CameraRig | None = None
    shut_down: Callable[[], None] | None = None
    simulated: bool = False
    # Called on the reader's thread, so that a simulated hand can lift its card.
    on_read: Callable[[tuple[str, ...]], None] = lambda _: None

    @property
    def is_empty(self) -> bool:
        return not (self.readers or self.open_lights or self.open_panel or self.camera)


class Devices:
    """Starting and closing wait for threads, so neither is for the loop.

    What they sense counts only while `serves` is true of the table.
    """

    def __init__(
        self,
        hardware: Hardware,
        loop: TableLoop,
        clock: Clock,
        serves: Callable[[Snapshot], bool] = lambda _: True,
    ) -> None:
        self._hardware = hardware
        self._loop = loop
        self._clock = clock
        self._serves = serves
        self.phone_readers = hardware.phone_readers
        with ExitStack() as running:
            running.callback(loop.post, Table.forget_devices)
            seats = frozenset(seat for seat in map(seat_of, hardware.readers) if seat is not None)
            loop.post(lambda table: table.use_seat_readers(seats))
            self.readers = {device: self._start_reader(device, running) for device in hardware.readers}
            self.camera = self._start_camera(running)
            self.lights = self._start_lights(running)
            self.panel = self._start_panel(running)
            self._running = running.pop_all()

    @property
    def pad(self) -> ReaderFeed | None:
        """The reader for enrolment and tests. Where there is no pad, the first seat's stands in."""
        return self.readers.get(PAD) or next(iter(self.readers.values()), None)

    @property
    def can_test_stickers(self) -> bool:
        return self.pad is not None and self.pad.device not in self.phone_readers

    def close(self) -> None:
        self._running.close()

    def _start_reader(self, device: str, running: ExitStack) -> ReaderFeed:
        open_reader = self._hardware.readers[device]
        tags = self._hardware.tags
        feed = ReaderFeed(device, open_reader, self._clock, tags, self._arrived, self._report, self._polled)
        running.callback(Worker(device, feed.watch.run).close)
        return feed

    def _start_camera(self, running: ExitStack) -> CameraStation | None:
        if self._hardware.camera is None:
            return None
        station = CameraStation(self._loop, self._hardware.camera, self._clock)
        running.callback(Worker("camera", station.run).close)
        running.callback(station.watcher.close)
        return station

    def _start_lights(self, running: ExitStack) -> "LedLink | None":
        if self._hardware.open_lights is None:
            return None
        link = running.enter_context(closing(self._hardware.open_lights(self._report, running)))
        self._listen(signals.LightShow(link), running)
        return link

    def _start_panel(self, running: ExitStack) -> "Panel | None":
        if self._hardware.open_panel is None:
            return None
        try:
            panel = running.enter_context(closing(self._hardware.open_panel(self._pressed, running)))
        except DeviceFault as error:
            self._report(Health(PANEL, False, error.cause, error.fix))
            return None
        self._listen(partial(signals.play_sounds, panel), running)
        simulated = self._hardware.simulated
        ready = Text("The simulated buttons are ready.") if simulated else Text("The buttons are ready.")
        self._report(Health(PANEL, True, ready, simulated=simulated))
        return panel

    def _arrived(self, arrival: Arrival) -> None:
        self._post_sensed(lambda table: table.tags_arrived(arrival))
        self._hardware.on_read(arrival.uids)

    def _polled(self, poll: MatPoll) -> None:
        self._post_sensed(lambda table: table.mat_polled(poll))

    def _pressed(self, button: str) -> None:
        if button != "shutdown":
            source = Source("panel", self._hardware.simulated)
            self._post_sensed(lambda table: table.button_pressed(PANEL, button, source))
        elif self._hardware.shut_down and PANEL not in self._loop.snapshot.leases:
            self._hardware.shut_down()

    def _post_sensed(self, work: Callable[[Table], None]) -> None:
        self._loop.post(lambda table: work(table) if self._serves(table.snapshot) else None)

    def _listen(self, listener: Listener, running: ExitStack) -> None:
        self._loop.listen(listener)
        running.callback(self._loop.stop_listening, listener)

    def _report(self, health: Health) -> None:
        self._loop.post(lambda table: table.report(health))
