"""Runs the camera while a match or the room's page wants it, and hands its frames to one of them."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.delivery.referee import TableReferee
from tablekeeper.devices.camera.feed import DEVICE, Feed
from tablekeeper.devices.camera.interface import Camera
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.records.store import Source
from tablekeeper.rooms.shelf import Profiles, Room
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.worker import Worker

if TYPE_CHECKING:
    from tablekeeper.delivery.lookout import Lookout
    from tablekeeper.devices.camera.frames import Frame
    from tablekeeper.rooms.guide import Guide

_BUSY_S, _IDLE_S = 0.04, 0.25
# How long a page's interest lasts after its last request.
_INTEREST_S = 4.0
# A delivery that the table settles at once is not worth starting a camera for.
_WAKING_S = 1.0
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CameraRig:
    open_camera: Callable[[], Camera]
    working: Health
    profiles: Profiles
    settings: CameraSettings
    # A real camera runs all through a match, so that a fault shows early. A video or the bench need not.
    only_for_deliveries: bool = False


class CameraStation:
    def __init__(
        self, loop: TableLoop, rig: CameraRig, clock: Clock, hold_lights: Callable[[bool], None]
    ) -> None:
        self._loop, self.clock, self._hold_lights = loop, clock, hold_lights
        self.rig = rig
        self.room = Room(rig.profiles, rig.settings)
        source = Source(DEVICE, rig.working.simulated)
        self.referee = TableReferee(loop, clock, source, rig.settings.countdown_s, hold_lights)
        self.guide: Guide | None = None
        self.health: Health | None = None
        self._running: tuple[Feed, Worker] | None = None
        self._lookout: Lookout | None = None
        self._last: Frame | None = None
        self._shown_until_s = self._guided_until_s = self._no_delivery_s = clock.now_s()
        self._was_guiding = False

    def newest(self) -> "Frame | None":
        """For a page. Asking keeps the camera on."""
        self._shown_until_s = self.clock.now_s() + _INTEREST_S
        running = self._running
        return running[0].newest if running else None

    def keep_guiding(self) -> None:
        """The guide has the camera only while its page is open."""
        self._guided_until_s = self.clock.now_s() + _INTEREST_S

    def run(self, stop: threading.Event) -> None:
        try:
            while not stop.wait(_BUSY_S if self._running else _IDLE_S):
                try:
                    self._step()
                except Exception:
                    # One picture that trips the referee must not end its watch, or count as harmless.
                    _log.exception("A picture could not be judged")
                    self._loop.post(lambda table: self.referee.stop(table, "unwatched"))
                    stop.wait(_INTEREST_S)
        finally:
            self._switch(on=False)
            self.room.close()

    def _step(self) -> None:
        now_s = self.clock.now_s()
        guide = self.guide if now_s < self._guided_until_s else None
        self._switch(on=self._match_wants_it(now_s) or guide is not None or now_s < self._shown_until_s)
        self._report(self._running[0].health if self._running else None)
        self._lend(guide is not None)
        if self._running is None or self._lookout is None:
            return
        frame, last = self._running[0].newest, self._last
        self._last = frame
        if guide:
            self._lookout.cannot_see(Text("The room's page is using the camera, so the table decides."))
        elif frame is None and self.health and not self.health.ok:
            self._lookout.cannot_see(Text("The camera cannot judge, so the table decides."))
        elif frame is None:
            self._lookout.cannot_see(Text("The camera is starting…"))
        if frame and frame is not last:
            (guide or self._lookout).see(frame)

    def _match_wants_it(self, now_s: float) -> bool:
        duty = self.referee.duty
        if duty is None or duty.carry is None:
            self._no_delivery_s = now_s
        return duty is not None and (
            not self.rig.only_for_deliveries or now_s - self._no_delivery_s > _WAKING_S
        )

    def _lend(self, guiding: bool) -> None:
        if guiding != self._was_guiding:
            self._was_guiding = guiding
            # Pieces that are put on their spots for a lesson have not been delivered.
            self._loop.post(lambda table: self.referee.stop(table, "unwatched"))
            self._loop.post(lambda table: self._hold_lights(guiding))

    def _switch(self, on: bool) -> None:
        if on and self._running is None:
            from tablekeeper.delivery.lookout import Lookout  # Loads OpenCV.

            self._lookout = self._lookout or Lookout(
                self.referee, self.room, self.clock, self.rig.only_for_deliveries
            )
            feed = Feed(self.rig.open_camera, self.clock, self.rig.working)
            self._running = feed, Worker("camera feed", feed.run)
        elif self._running and not on:
            (_, worker), self._running, self._last = self._running, None, None
            worker.close()
            if self._lookout:
                self._lookout.rest()

    def _report(self, health: Health | None) -> None:
        if health != self.health:
            self.health = health
            self._loop.post(lambda table: table.report(health) if health else table.forget_device(DEVICE))
