"""Looks at each frame for the referee, on the camera's thread. A still scene is judged once."""

from collections.abc import Sequence
from dataclasses import replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.delivery.carry import Carry
from tablekeeper.delivery.referee import Duty, Outlook, TableReferee
from tablekeeper.devices.camera.frames import Frame, as_jpeg
from tablekeeper.rooms.shelf import Room
from tablekeeper.rooms.stillness import Stillness
from tablekeeper.vision import Referee, draw
from tablekeeper.vision.lesson import plain_name

STILL_S = 0.5


class Lookout:
    def __init__(
        self, referee: TableReferee, room: Room, clock: Clock, only_for_deliveries: bool = False
    ) -> None:
        self._only_for_deliveries = only_for_deliveries
        self._referee, self._room, self._clock = referee, room, clock
        self._stillness = Stillness()
        self._outlook = Outlook()
        self._told: Outlook | None = None
        self._judged: tuple[Duty, Referee] | None = None

    def see(self, frame: Frame) -> None:
        duty = self._referee.duty
        judge = self._judge_for(duty) if duty and (duty.carry or not self._only_for_deliveries) else None
        if duty is None or duty.carry is None or judge is None:
            self._stillness.forget()
            self._disturb()
            return
        now_s = self._clock.now_s()
        still_for_s = self._stillness.still_for_s(frame, now_s)
        if still_for_s is None:
            self._disturb()
        elif still_for_s >= STILL_S:
            second_look = duty.carry.wants_second_look(now_s) and not duty.carry.has_looked_again
            if self._judged != (duty, judge) or second_look:
                self._judge(frame, duty, duty.carry, judge)
            elif duty.carry.is_payable:
                self._referee.tell_still(duty, now_s)

    def cannot_see(self, obstacle: Text) -> None:
        self._stillness.forget()
        self._disturb()
        self._tell(obstacle=obstacle)

    def rest(self) -> None:
        """The camera is switched off, and what was true of this match may not be of the next."""
        self.cannot_see(Text("The camera is starting…"))
        self._tell(warning=None)

    def _disturb(self) -> None:
        if self._judged:
            self._referee.tell(self._judged[0], Carry.disturbed)
        self._judged = None

    def _judge(self, frame: Frame, duty: Duty, carry: Carry, judge: Referee) -> None:
        now_s, picture = self._clock.now_s(), frame.picture
        names = {
            name: plain_name(name) for name in _pieces(carry) if plain_name(name) in judge.profile.piece_names
        }
        found = judge.judge(picture, names.values())
        pieces = {name: found.pieces[taught] for name, taught in names.items() if taught in found.pieces}
        verdict = replace(found, pieces=pieces)
        # OpenCV's font has no Japanese.
        drawn = as_jpeg(draw(picture, verdict, labels=all(name.isascii() for name in names)))
        self._stillness.look_at(verdict.corners_px, frame)
        self._judged = duty, judge
        self._tell(size_px=(picture.shape[1], picture.shape[0]))
        self._referee.tell(duty, lambda carry: carry.judged(verdict, drawn, now_s))

    def _judge_for(self, duty: Duty) -> Referee | None:
        loading = self._room.referee(_pieces(duty.carry) if duty.carry else ())
        if not loading.done():
            self._tell(obstacle=Text("The camera is getting to know the room…"), warning=None)
            return None
        try:
            judge = loading.result()
        except InputError as error:
            self._tell(obstacle=Text("The camera cannot judge, so the table decides."), warning=error.text)
            return None
        self._tell(obstacle=None, warning=self._untaught(duty, judge))
        return judge

    def _untaught(self, duty: Duty, judge: Referee) -> Text | None:
        needed = duty.part.pieces(duty.stored.match.header.options)
        known = self._room.profiles.covers(judge.profile)
        missing = [duty.part.piece_label(name) for name in needed if plain_name(name) not in known]
        if not missing:
            return None
        return Text(
            "This edition has pieces that the camera was not taught: {pieces}. "
            "From their delivery on, the table decides.",
            pieces=missing,
        )

    def _tell(self, **changes: object) -> None:
        self._outlook = replace(self._outlook, **changes)  # type: ignore[arg-type]
        if self._outlook != self._told:
            self._told = self._outlook
            self._referee.tell_outlook(self._outlook)


def _pieces(carry: Carry) -> Sequence[str]:
    return (*carry.wish.carried, *carry.wish.delivered)
