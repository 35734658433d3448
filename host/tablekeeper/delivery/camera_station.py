"""Runs the camera while a match or a page wants it, and hands its frames to the referee or to a borrower."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.core.worker import Worker
from tablekeeper.delivery.carry import Doubted
from tablekeeper.delivery.watcher import DeliveryWatcher
from tablekeeper.devices.camera.feed import REPLUG, Feed
from tablekeeper.devices.camera.interface import Camera
from tablekeeper.devices.camera.phone import WAKE_IT, PhoneCamera
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.records.store import Source
from tablekeeper.rooms.shelf import Profiles, Room
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.table.loop import TableLoop

if TYPE_CHECKING:
    from tablekeeper.delivery.frame_judge import FrameJudge
    from tablekeeper.devices.camera.frames import Frame
    from tablekeeper.rooms.framing import Framed, Framing

_BUSY_S = 0.04
_IDLE_S = 0.25
# How long the camera stays on after a page has asked for its picture.
_SHOWN_S = 4.0
_AFTER_FAILURE_S = 4.0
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
    phone: PhoneCamera | None = None


class CameraStation:
    def __init__(self, loop: TableLoop, rig: CameraRig, clock: Clock) -> None:
        self._loop = loop
        self._rig = rig
        self.clock = clock
        self.room = Room(rig.profiles, rig.settings)
        source = Source("camera", rig.working.simulated)
        self.watcher = DeliveryWatcher(loop, clock, source, rig.settings.countdown_s)
        self.phone = rig.phone
        self.health: Health | None = None
        # For the phone's own page.
        self.framed: Framed | None = None
        self._framing: Framing | None = None
        self._running: tuple[Feed, Worker] | None = None
        self._judge: FrameJudge | None = None
        self._last: Frame | None = None
        self._shown_until_s = clock.now_s()
        self._no_delivery_s = clock.now_s()

    @property
    def is_in_use(self) -> bool:
        """For a delivery, or by a borrower."""
        watched = self.watcher.watched
        return CAMERA in self._loop.snapshot.leases or (watched is not None and watched.carry is not None)

    def keep_on(self) -> None:
        self._shown_until_s = self.clock.now_s() + _SHOWN_S

    def newest(self) -> "Frame | None":
        """For a page. Asking keeps the camera on."""
        self.keep_on()
        running = self._running
        return running[0].newest if running else None

    def run(self, stop: threading.Event) -> None:
        try:
            while not stop.wait(_BUSY_S if self._running else _IDLE_S):
                try:
                    self._step()
                except Exception:
                    # One picture that trips the referee must not end its watch, or count as harmless.
                    _log.exception("A picture could not be judged")
                    if watched := self.watcher.watched:
                        self.watcher.tell(watched.stored, Doubted("unwatched"))
                    stop.wait(_AFTER_FAILURE_S)
        finally:
            self._switch(on=False)
            self.room.close()

    def _step(self) -> None:
        now_s = self.clock.now_s()
        lease = self._loop.snapshot.leases.get(CAMERA)
        self._switch(on=self._match_wants_it(now_s) or lease is not None or now_s < self._shown_until_s)
        self._report(self._running[0].health if self._running else None)
        if self._running is None or self._judge is None:
            return
        frame = self._running[0].newest
        is_new = frame is not self._last
        self._last = frame
        if lease:
            self._judge.cannot_see(Text("The room's page is using the camera, so the table decides."))
        elif frame is None and self.health and not self.health.ok:
            self._judge.cannot_see(Text("The camera cannot judge, so the table decides."))
        elif frame is None:
            self._judge.cannot_see(Text("The camera is starting…"))
        if frame and is_new:
            (lease.receive if lease else self._judge.see)(frame)
            self._frame_the_box(frame, may_turn=lease is None)

    def _frame_the_box(self, frame: "Frame", may_turn: bool) -> None:
        """A lesson's outline would not follow a turn."""
        if self.phone and self._framing and (framed := self._framing.see(frame)):
            self.framed = framed
            if may_turn:
                self.phone.quarter_turns = (self.phone.quarter_turns + framed.quarter_turns) % 4

    def _match_wants_it(self, now_s: float) -> bool:
        watched = self.watcher.watched
        if watched is None or watched.carry is None:
            self._no_delivery_s = now_s
        is_awake = not self._rig.only_for_deliveries or now_s - self._no_delivery_s > _WAKING_S
        return watched is not None and is_awake

    def _switch(self, on: bool) -> None:
        if on and self._running is None:
            from tablekeeper.delivery.frame_judge import FrameJudge  # Loads OpenCV.
            from tablekeeper.rooms.framing import Framing

            self._framing = Framing(self.room, self.clock)
            self.framed = None
            self._judge = FrameJudge(self.watcher, self.room, self.clock, self._rig.only_for_deliveries)
            feed = Feed(
                self._rig.open_camera, self.clock, self._rig.working, WAKE_IT if self.phone else REPLUG
            )
            self._running = feed, Worker("camera feed", feed.run)
        elif self._running and self._judge and not on:
            _, worker = self._running
            self._running = None
            self._last = None
            worker.close()
            self._judge.rest()

    def _report(self, health: Health | None) -> None:
        if health != self.health:
            self.health = health
            self._loop.post(
                lambda table: (
                    table.report(replace(health, device=CAMERA)) if health else table.forget_device(CAMERA)
                )
            )
