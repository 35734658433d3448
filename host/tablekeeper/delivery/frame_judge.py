"""Turns frames into observations, on the camera's thread.

A still scene is judged once. During a carry, a moving one is glimpsed for a piece that lies.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.delivery.carry import Carry, Glimpsed, Judged, Moved, Unchanged
from tablekeeper.delivery.watcher import STARTING, CameraReadiness, DeliveryWatcher, WatchedDelivery
from tablekeeper.devices.camera.frames import Frame, as_jpeg
from tablekeeper.records.store import StoredMatch
from tablekeeper.rooms.shelf import Room
from tablekeeper.rooms.stillness import Stillness
from tablekeeper.vision import Picture, Referee, Verdict, draw
from tablekeeper.vision.lesson import plain_name

STILL_S = 0.5
# From one look at a moving scene to the next, at the least.
GLIMPSE_S = 0.19
Look = Callable[[Picture, Iterable[str]], Verdict]


class FrameJudge:
    def __init__(
        self, watcher: DeliveryWatcher, room: Room, clock: Clock, only_for_deliveries: bool = False
    ) -> None:
        self._watcher = watcher
        self._room = room
        self._clock = clock
        self._only_for_deliveries = only_for_deliveries
        self._stillness = Stillness()
        self._readiness = STARTING
        self._next_glimpse_s = clock.now_s()
        self._glimpser: Look | None = None
        # For which point of the match, and by which referee, the present scene has been judged.
        self._judged: tuple[StoredMatch, Referee] | None = None

    def see(self, frame: Frame) -> None:
        watched = self._watcher.watched
        is_wanted = watched is not None and (watched.carry is not None or not self._only_for_deliveries)
        referee = self._referee_for(watched) if watched and is_wanted else None
        if watched is None or watched.carry is None or referee is None:
            self._forget_scene()
            return
        now_s = self._clock.now_s()
        still_for_s = self._stillness.still_for_s(frame, now_s)
        if still_for_s is None:
            if self._judged:
                self._watcher.tell(watched.stored, Moved(now_s))
            self._judged = None
        if still_for_s is None or still_for_s < STILL_S:
            if watched.carry.request.stage == "in_carry" and now_s >= self._next_glimpse_s:
                self._glimpse(frame, watched.stored, watched.carry, referee)
        elif self._judged != (watched.stored, referee) or watched.carry.wants_second_look(now_s):
            self._judge(frame, watched.stored, watched.carry, referee)
        elif watched.carry.is_payable:
            self._watcher.tell(watched.stored, Unchanged(now_s))

    def cannot_see(self, obstacle: Text) -> None:
        self._forget_scene()
        self._tell(replace(self._readiness, obstacle=obstacle))

    def rest(self) -> None:
        """The camera is switched off, and what was true of this match may not be of the next."""
        self._forget_scene()
        self._tell(STARTING)

    def _forget_scene(self) -> None:
        self._stillness.forget()
        self._judged = None
        self._glimpser = None

    def _judge(self, frame: Frame, stored: StoredMatch, carry: Carry, referee: Referee) -> None:
        now_s = self._clock.now_s()
        verdict = _in_the_cards_names(referee.judge, frame, carry, referee)
        self._stillness.look_at(verdict.corners_px, frame)
        self._judged = stored, referee
        self._glimpser = None
        self._tell(replace(self._readiness, size_px=frame.size_px))
        self._watcher.tell(stored, Judged(verdict, _drawn(frame, verdict), now_s))

    def _glimpse(self, frame: Frame, stored: StoredMatch, carry: Carry, referee: Referee) -> None:
        now_s = self._clock.now_s()
        self._next_glimpse_s = now_s + GLIMPSE_S
        self._glimpser = self._glimpser or referee.glimpser()
        verdict = _in_the_cards_names(self._glimpser, frame, carry, referee)
        self._watcher.tell(
            stored, Glimpsed(verdict, _drawn(frame, verdict) if verdict.pieces else None, now_s)
        )

    def _referee_for(self, watched: WatchedDelivery) -> Referee | None:
        loading = self._room.referee(_pieces(watched.carry) if watched.carry else ())
        if not loading.done():
            self._tell(CameraReadiness(Text("The camera is getting to know the room…")))
            return None
        try:
            referee = loading.result()
        except InputError as error:
            self._tell(CameraReadiness(Text("The camera cannot judge, so the table decides."), error.text))
            return None
        self._tell(replace(self._readiness, obstacle=None, warning=self._untaught(watched, referee)))
        return referee

    def _untaught(self, watched: WatchedDelivery, referee: Referee) -> Text | None:
        needed = watched.part.pieces(watched.stored.match.header.options)
        known = self._room.profiles.covers(referee.profile)
        missing = [watched.part.piece_label(name) for name in needed if plain_name(name) not in known]
        if not missing:
            return None
        return Text(
            "This edition has pieces that the camera was not taught: {pieces}. "
            "From their delivery on, the table decides.",
            pieces=missing,
        )

    def _tell(self, readiness: CameraReadiness) -> None:
        if readiness != self._readiness:
            self._readiness = readiness
            self._watcher.tell_readiness(readiness)


def _pieces(carry: Carry) -> Sequence[str]:
    return (*carry.request.carried, *carry.request.delivered)


def _in_the_cards_names(look: Look, frame: Frame, carry: Carry, referee: Referee) -> Verdict:
    known = referee.profile.piece_names
    names = {name: plain_name(name) for name in _pieces(carry) if plain_name(name) in known}
    found = look(frame.picture, names.values())
    pieces = {name: found.pieces[taught] for name, taught in names.items() if taught in found.pieces}
    return replace(found, pieces=pieces)


def _drawn(frame: Frame, verdict: Verdict) -> bytes:
    # OpenCV's font has no Japanese.
    return as_jpeg(draw(frame.picture, verdict, labels=all(name.isascii() for name in verdict.pieces)))
