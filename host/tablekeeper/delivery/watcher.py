"""Follows the match for the camera referee. But for `tell` and `tell_readiness`, it runs on the loop."""

from dataclasses import dataclass, replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.delivery.carry import Blinded, Carry, Doubted, Moved, Observation, step
from tablekeeper.delivery.notes import NoteFile, was_undone
from tablekeeper.delivery.view import blind_view_of, view_of
from tablekeeper.games.camera import CameraPart, DeliveryRequest
from tablekeeper.games.values import Cue
from tablekeeper.records.database import StorageError
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.referee_view import RefereeView, Ruling
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.table.table import Refused, Table


@dataclass(frozen=True, eq=False)
class WatchedDelivery:
    """What the camera is for at one point of an unfinished match. Between deliveries there is no carry."""

    stored: StoredMatch
    part: CameraPart
    carry: Carry | None


@dataclass(frozen=True)
class CameraReadiness:
    """Whether the camera can judge. `obstacle` says why not."""

    obstacle: Text | None = None
    warning: Text | None = None
    size_px: tuple[int, int] = (1, 1)


STARTING = CameraReadiness(Text("The camera is starting…"))


def camera_part_of(stored: StoredMatch) -> CameraPart | None:
    return None if stored.match.outcome.finished else stored.match.game.camera


def request_of(stored: StoredMatch) -> DeliveryRequest | None:
    part = camera_part_of(stored)
    return part.request(stored.match.state) if part else None


class DeliveryWatcher:
    def __init__(self, loop: TableLoop, clock: Clock, source: Source, countdown_s: int) -> None:
        self._loop = loop
        self._clock = clock
        self._source = source
        self._countdown_s = countdown_s
        self._readiness = STARTING
        self._followed = Snapshot()
        self._is_closed = False
        # Replaced and never changed, so that the camera's thread may read it.
        self.watched: WatchedDelivery | None = None
        loop.follow(self._follow)

    def close(self) -> None:
        self._is_closed = True
        self._loop.stop_following(self._follow)

    def tell(self, stored: StoredMatch, observation: Observation) -> None:
        """It is dropped if the match has moved on from `stored` meanwhile."""

        def observe(table: Table) -> None:
            if not self._is_closed and self.watched and self.watched.stored is stored:
                self._step(observation)
                self._pay_if_due(table, self.watched)

        self._loop.post(observe)

    def tell_readiness(self, readiness: CameraReadiness) -> None:
        at_s = self._clock.now_s()

        def note(_: Table) -> None:
            if readiness.obstacle or self._readiness.obstacle:
                self._step(Blinded(at_s) if readiness.obstacle else Moved(at_s))
            self._readiness = readiness

        self._loop.post(note)

    def _follow(self, table: Table) -> None:
        before = self._followed
        now = self._followed = table.snapshot
        if now.stored and now.stored is not before.stored:
            self._turn_to(table, now.stored)
        elif now.payouts_stopped != before.payouts_stopped:
            self._step(Doubted("stopped"))
        if now.stored and now.pending not in (before.pending, now.stored.match.game.idle):
            # The table has begun to give its own answer.
            self._step(Doubted("stopped"))
        if CAMERA in now.leases:
            # Pieces that are put on their spots for a lesson have not been delivered.
            self._step(Doubted("unwatched"))
        view = self._view()
        table.show_referee(view, _cue(now.camera, view))

    def _turn_to(self, table: Table, stored: StoredMatch) -> None:
        earlier = self.watched
        part = camera_part_of(stored)
        request = request_of(stored)
        if part is None or request is None:
            self.watched = WatchedDelivery(stored, part, None) if part else None
            return
        is_same_match = earlier is not None and earlier.stored.id == stored.id
        last = earlier.carry if earlier and is_same_match else None
        carry = Carry(
            request,
            NoteFile(stored.uuid, request.key).read(),
            self._countdown_s,
            has_seen_box=last is not None and last.request.key == request.key and last.has_seen_box,
            joined_late=not is_same_match,
        )
        self.watched = WatchedDelivery(stored, part, carry)
        if self._readiness.obstacle:
            self._step(Blinded(self._clock.now_s()))
        if was_undone(stored.match.header, table.log(stored), part, request.key):
            self._step(Doubted("undone"))

    def _step(self, observation: Observation) -> None:
        watched = self.watched
        if watched is None or watched.carry is None:
            return
        carry = step(watched.carry, observation)
        self.watched = replace(watched, carry=carry)
        if carry.notes != watched.carry.notes:
            NoteFile(watched.stored.uuid, carry.request.key).write(carry.notes)

    def _pay_if_due(self, table: Table, watched: WatchedDelivery) -> None:
        if watched.carry and watched.carry.is_due:
            try:
                table.give_verdict(watched.stored.id, True, self._source)
            except (Refused, StorageError):
                self._step(Doubted("stopped"))  # The table has been shown why.

    def _view(self) -> RefereeView | None:
        watched = self.watched
        ready = self._readiness
        if watched is None or watched.carry is None:
            return RefereeView(warning=ready.warning) if watched and ready.warning else None
        carry = watched.carry
        if ready.obstacle:
            view = blind_view_of(carry, watched.part.piece_label, ready.obstacle)
        else:
            view = view_of(carry, watched.part.piece_label, ready.size_px, self._clock.now_s())
        # Before a carry the mover's walk is still playing, so the lights are held only from the first view.
        is_judging = carry.request.stage == "in_carry" or carry.last_clear is not None
        return replace(
            view,
            warning=ready.warning,
            carried=carry.request.carried,
            delivered=carry.request.delivered,
            rulings={ok: self._ruling(watched.part, carry, ok) for ok in (True, False)},
            holds_lights=is_judging and not ready.obstacle,
        )

    def _ruling(self, part: CameraPart, carry: Carry, ok: bool) -> Ruling:
        return Ruling(part.verdict(ok, carry.landing_seen), carry.picture_for(ok), self._source.simulated)


def _cue(before: RefereeView | None, now: RefereeView | None) -> Cue | None:
    """A beep for each second of the countdown and a buzz for a fall, since carriers look at the box."""
    before = before or RefereeView()
    if now and now.seconds_left not in (None, before.seconds_left):
        return Cue("read")
    return Cue("refused") if now and now.proposal is False and before.proposal is not False else None
