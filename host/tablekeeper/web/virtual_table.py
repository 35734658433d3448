"""The virtual table: when it is open, and the people who play at it."""

import threading
from collections.abc import Sequence

from tablekeeper.app.devices import Devices, Hardware
from tablekeeper.delivery.referee import wish_of
from tablekeeper.games.values import Card, Cue, Event, Press
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.table.worker import Worker
from tablekeeper.web.bench_rig import LONGEST_TOUCH_S, BenchRig
from tablekeeper.web.changes import Changes
from tablekeeper.web.virtual_carry import VirtualCarry

_GLANCE_S = 0.005
# People in more of a hurry than this do not wait for the camera, but say themselves how a carry went.
_UNHURRIED_S = 0.3


class VirtualTable:
    """Decides which devices run: the real ones, or the bench's while a virtual match is on the table.

    Where a real device is configured the bench never starts, unless it was asked for as `always_open`.
    """

    def __init__(
        self, loop: TableLoop, devices: Devices, rig: BenchRig, changes: Changes, *, always_open: bool
    ) -> None:
        self._loop = loop
        self._devices = devices
        self._changes = changes
        self.rig = rig
        self.always_open = always_open
        self.is_offered = False
        self.is_open = False
        self._invited_id: str | None = None
        self._player: Worker | None = None
        self._changing_player = threading.Lock()
        self._room_set_for: tuple[str, str] | None = None
        loop.listen(self._follow)

    @property
    def is_playing(self) -> bool:
        return self._player is not None and self._player.running

    def use_real(self, hardware: Hardware) -> None:
        """On the loop's thread. Restarts the devices, so that changed settings take effect."""
        self.is_offered, self.is_open = self.always_open or hardware.is_empty, False
        self._devices.use(None if self.is_offered else hardware)
        self._follow(self._loop.snapshot, ())

    def invite(self, stored: StoredMatch) -> None:
        """On the loop's thread, as the match is started."""
        self._invited_id = stored.id

    def play(self, match_id: str, pause_s: float) -> None:
        """Lets the virtual people play this match on by themselves."""
        with self._changing_player:
            self.pause()
            self._player = Worker("virtual players", lambda stop: self._play(match_id, pause_s, stop))
        self._changes.announce()

    def pause(self) -> None:
        if self._player:
            self._player.close()

    def close(self) -> None:
        self.pause()
        self._loop.stop_listening(self._follow)
        self._loop.call(lambda table: self._devices.close()).result()

    def _follow(self, snapshot: Snapshot, cues: Sequence[Cue]) -> None:
        stored = snapshot.stored
        virtual_match = stored is not None and (stored.bench or stored.id == self._invited_id)
        wanted = self.is_offered and (self.always_open or virtual_match)
        if wanted != self.is_open:
            self._devices.use(self.rig.hardware() if wanted else None)
            if self._devices.pad:
                self._devices.pad.intercepts.append(self.rig.lift_at_the_beep)
            self.is_open = wanted
        if wanted and stored:
            self._set_room(stored)

    def _set_room(self, stored: StoredMatch) -> None:
        """Between deliveries, people put on its spot whatever has been delivered or dropped."""
        part, wish = wish_of(stored) or (None, None)
        if part and wish and self._room_set_for != (stored.uuid, wish.key):
            self._room_set_for = stored.uuid, wish.key
            self.rig.room.stock(part.pieces(stored.match.header.options))
            self.rig.room.tidy(wish.delivered)

    def _play(self, match_id: str, pause_s: float, stop: threading.Event) -> None:
        carried: StoredMatch | None = None
        while not stop.wait(max(pause_s, _GLANCE_S)):
            seen = self._loop.snapshot
            if not seen.stored or seen.stored.id != match_id or seen.stored.match.outcome.finished:
                break
            _, wish = wish_of(seen.stored) or (None, None)
            if wish and wish.stage == "in_carry" and pause_s >= _UNHURRIED_S and carried is not seen.stored:
                carried = seen.stored
                VirtualCarry(self._loop, self.rig, carried, wish, pause_s, stop).run()
            elif seen.has_working("reader") and not seen.question:
                self._act(seen.stored, seen.pending)
                self._await_effect(seen, stop)
        stop.set()
        self._changes.announce()

    def _act(self, stored: StoredMatch, pending: object) -> None:
        match = stored.match
        match match.game.act(match.state, pending, stored.uuid):
            case Card(card):
                self.rig.touch(match.game.name, [card])
            case Press(button):
                self.rig.press(button)
            case Event() as event:
                source = Source("player", simulated=True)
                self._loop.post(lambda table: table.submit(stored.id, event, source, after=match.seq))

    def _await_effect(self, seen: Snapshot, stop: threading.Event) -> None:
        clock = self.rig.pad.clock
        give_up_s = clock.now_s() + LONGEST_TOUCH_S
        while _play_of(self._loop.snapshot) == _play_of(seen) and clock.now_s() < give_up_s:
            if stop.wait(_GLANCE_S):
                return


def _play_of(snapshot: Snapshot) -> tuple[object, ...]:
    """Leaves out the devices' health, which changes without anyone's doing."""
    return snapshot.stored, snapshot.pending, snapshot.notice, snapshot.question
