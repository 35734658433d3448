"""The virtual people carry furniture in the bench's room, under the eyes of the real referee."""

import random
import threading
from collections.abc import Callable
from dataclasses import dataclass

from tablekeeper.app.bench_rig import BenchRig
from tablekeeper.bench.room import Place
from tablekeeper.games.camera import DeliveryRequest
from tablekeeper.records.store import StoredMatch
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.referee_view import RefereeView

_CLEAN_CARRIES = 0.8
_GLANCE_S = 0.05
# The referee may have to learn the pieces first.
_PATIENCE_S = 60.0


@dataclass(frozen=True)
class VirtualCarry:
    loop: TableLoop
    rig: BenchRig
    stored: StoredMatch
    request: DeliveryRequest
    pause_s: float
    stop: threading.Event

    def run(self) -> None:
        """Ends when the camera has paid, or has been agreed with, or has left the verdict to the table."""
        drops = random.Random(f"{self.stored.uuid}/{self.request.key}").random() > _CLEAN_CARRIES
        last: Place = "toppled" if drops else "spot"
        if not self.request.carried or self.rig.room.fault != "none":
            return
        judged = self._await(lambda view: bool(view.states) or view.mood != "plain")
        if judged and self._move("carpet") and self._move(last):
            self._await(lambda view: view.mood != "good")
        view = self.loop.snapshot.camera
        if view and view.proposal is not None and self._is_on(self.pause_s * 2):
            self.rig.press("ok")
            self._await(lambda view: view.proposal is None)

    def _move(self, place: Place) -> bool:
        room = self.rig.room
        if not self._is_on(self.pause_s):
            return False
        room.reach_in(True)
        if moved := self._await(lambda view: not view.states) and self._is_on(self.pause_s):
            for name in self.request.carried[:1] if place == "toppled" else self.request.carried:
                room.put(name, place)
        room.reach_in(False)
        return moved and self._await(lambda view: bool(view.states)) and self._is_on(self.pause_s)

    def _await(self, holds: Callable[[RefereeView], bool]) -> bool:
        for _ in range(round(_PATIENCE_S / _GLANCE_S)):
            if holds(self.loop.snapshot.camera or RefereeView()):
                return True
            if not self._is_on(_GLANCE_S) or self.rig.room.fault != "none":
                break
        return False

    def _is_on(self, after_s: float) -> bool:
        return not self.stop.wait(after_s) and self.loop.snapshot.stored is self.stored
