"""The virtual table: the bench's devices, and the people who play at them."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablekeeper.app.changes import Changes
from tablekeeper.app.devices import Hardware
from tablekeeper.app.settings import SettingsFile
from tablekeeper.core.clock import Clock
from tablekeeper.core.worker import Worker
from tablekeeper.delivery.watcher import request_of
from tablekeeper.games.values import Card, Cue, Event, Press
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.snapshot import Snapshot

if TYPE_CHECKING:
    from tablekeeper.app.bench_rig import BenchRig

_GLANCE_S = 0.005
_LONGEST_WAIT_S = 2.0
# People in more of a hurry than this do not wait for the camera, but say themselves how a carry went.
_UNHURRIED_S = 0.3


class VirtualTable:
    """The supervisor decides when its devices run. The people have a thread of their own."""

    def __init__(self, loop: TableLoop, clock: Clock, settings: SettingsFile, changes: Changes) -> None:
        self._loop = loop
        self._clock = clock
        self._settings = settings
        self._changes = changes
        self._rig: BenchRig | None = None
        self._making_rig = threading.Lock()
        self._player: Worker | None = None
        self._changing_player = threading.Lock()
        self._room_set_for: tuple[str, str] | None = None
        # The supervisor follows this when it is next asked to settle.
        self.has_mats = False
        loop.listen(self._set_room)

    @property
    def rig(self) -> "BenchRig":
        """Made on first use, so that a real table never loads the bench."""
        from tablekeeper.app.bench_rig import BenchRig

        with self._making_rig:
            self._rig = self._rig or BenchRig(self._clock, self._settings.current.reader)
            return self._rig

    @property
    def is_playing(self) -> bool:
        return self._player is not None and self._player.running

    def hardware(self) -> Hardware:
        stored = self._loop.snapshot.stored
        seats = (
            len(stored.match.header.players)
            if stored and stored.match.game.seat_readers and self.has_mats
            else 0
        )
        hardware = self.rig.hardware(self._settings.current, seats)
        self._loop.post(lambda table: self._set_room(table.snapshot, ()))
        return hardware

    def play(self, match_id: str, pause_s: float) -> None:
        """Lets the virtual people play this match on by themselves."""
        with self._changing_player:
            self.pause()
            self._player = Worker("virtual players", lambda stop: self._play(match_id, pause_s, stop))
        self._changes.announce()

    def put_down(self, card: str) -> None:
        """As the player who holds it would: on their own mat if that counts, or else on the pad."""
        seen = self._loop.snapshot
        if seen.stored is None:
            return
        game = seen.stored.match.game
        piles = game.piles(seen.stored.match.state, seen.pending, seen.stored.uuid) if seen.mats else ()
        seat = next((pile.owner for pile in piles if card in pile.cards), None)
        if seen.mats and isinstance(seat, int) and seat not in seen.mats.dead:
            self.rig.lay(game.name, card, seat)
        else:
            self.rig.touch(game.name, [card])

    def pause(self) -> None:
        if self._player:
            self._player.close()

    def _set_room(self, snapshot: Snapshot, cues: Sequence[Cue]) -> None:
        """Between deliveries, people put on its spot whatever has been delivered or dropped."""
        stored = snapshot.stored
        if self._rig is None or stored is None or (part := stored.match.game.camera) is None:
            return
        request = request_of(stored)
        if request and self._room_set_for != (stored.uuid, request.key):
            self._room_set_for = stored.uuid, request.key
            self._rig.room.stock(part.pieces(stored.match.header.options))
            self._rig.room.tidy(request.delivered)

    def _play(self, match_id: str, pause_s: float, stop: threading.Event) -> None:
        from tablekeeper.app.virtual_carry import VirtualCarry

        carried: StoredMatch | None = None
        while not stop.wait(max(pause_s, _GLANCE_S)):
            seen = self._loop.snapshot
            if not seen.stored or seen.stored.id != match_id or seen.stored.match.outcome.finished:
                break
            request = request_of(seen.stored) if pause_s >= _UNHURRIED_S else None
            if request and request.stage == "in_carry" and carried is not seen.stored:
                carried = seen.stored
                VirtualCarry(self._loop, self.rig, carried, request, pause_s, stop).run()
            elif seen.has_pad and not seen.question:
                self._act(seen.stored, seen.pending)
                self._await_effect(seen, stop)
        stop.set()
        self._changes.announce()

    def _act(self, stored: StoredMatch, pending: object) -> None:
        match = stored.match
        source = Source("player", simulated=True)
        match match.game.act(match.state, pending, stored.uuid):
            case Card(card):
                self.put_down(card)
            case Press() if (view := self._loop.snapshot.camera) and view.has_doubts:
                ok = not any(put.fall for put in self.rig.room.scene.puts.values())
                self._loop.post(lambda table: table.give_verdict(stored.id, ok, source, after=match.seq))
            case Press(button):
                self.rig.press(button)
            case Event() as event:
                self._loop.post(lambda table: table.submit(stored.id, event, source, after=match.seq))

    def _await_effect(self, seen: Snapshot, stop: threading.Event) -> None:
        give_up_s = self._clock.now_s() + _LONGEST_WAIT_S
        while _play_of(self._loop.snapshot) == _play_of(seen) and self._clock.now_s() < give_up_s:
            if stop.wait(_GLANCE_S):
                return


def _play_of(snapshot: Snapshot) -> tuple[object, ...]:
    """Leaves out the devices' health, which changes without anyone's doing."""
    return snapshot.stored, snapshot.pending, snapshot.notice, snapshot.question
