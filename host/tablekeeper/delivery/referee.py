"""The camera referee's seat at the table. All of it runs on the loop's thread, in turn with the buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_call import Call, call_of, failure
from tablekeeper.delivery.carry import Carry
from tablekeeper.delivery.carry_notes import Doubt, NoteFile, was_undone
from tablekeeper.games.camera import CameraPart, DeliveryRequest
from tablekeeper.games.values import Cue, Event, Refusal
from tablekeeper.records.database import StorageError
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.table.table import Refused, Table


@dataclass(frozen=True, eq=False)
class Duty:
    """What the camera is for at one point of a match. Whatever was seen for an earlier one is dropped."""

    stored: StoredMatch
    part: CameraPart
    carry: Carry | None


@dataclass(frozen=True)
class Outlook:
    """Whether the camera can judge. `obstacle` says why not."""

    obstacle: Text | None = None
    warning: Text | None = None
    size_px: tuple[int, int] = (1, 1)


def wish_of(stored: StoredMatch | None) -> tuple[CameraPart, DeliveryRequest | None] | None:
    """`None` unless the match is unfinished, and its game uses a camera."""
    part = stored.match.game.camera if stored and not stored.match.outcome.finished else None
    return (part, part.request(stored.match.state)) if stored and part else None


class TableReferee:
    def __init__(
        self,
        loop: TableLoop,
        clock: Clock,
        source: Source,
        countdown_s: int,
        hold_lights: Callable[[bool], None],
    ) -> None:
        self._loop, self._clock, self._source = loop, clock, source
        self._countdown_s, self._hold_lights = countdown_s, hold_lights
        self._followed: tuple[StoredMatch | None, object] = (None, None)
        self._outlook = Outlook(Text("The camera is starting…"))
        self._held = self._closed = False
        self.duty: Duty | None = None

    def close(self) -> None:
        self._closed, self.duty = True, None

    def follow(self, snapshot: Snapshot, cues: Sequence[Cue]) -> None:
        """Listen with this before the lights do, so that they are free to celebrate a payout."""
        if snapshot.stored is not self._followed[0]:
            self._hold(False)
        if (snapshot.stored, snapshot.pending) != self._followed:
            self._loop.post(self._catch_up)

    # From the camera's thread

    def tell(self, duty: Duty, news: Callable[[Carry], object]) -> None:
        self._post(duty, lambda table, carry: news(carry))

    def tell_still(self, duty: Duty, now_s: float) -> None:
        def count(table: Table, carry: Carry) -> None:
            if carry.stays_still(now_s):
                self._pay(table, duty, carry)

        self._post(duty, count)

    def tell_outlook(self, outlook: Outlook) -> None:
        def note(table: Table) -> None:
            self._outlook = outlook
            self._catch_up(table)

        self._loop.post(note)

    # From the table's buttons

    def pressed(self, table: Table, button: str, source: Source) -> bool:
        """Whether the press was meant for the referee, and not for the game."""
        self._catch_up(table)
        seen = table.snapshot
        if seen.camera is None or seen.stored is None:
            return False
        if seen.camera.seconds_left is not None:
            self.stop(table)
            return button != "undo"
        idle = seen.pending == seen.stored.match.game.idle and not seen.question
        if button != "ok" or not idle or seen.camera.proposal is None:
            return False
        self.confirm(table, seen.camera.proposal, source, seen.stored.match.seq)
        return True

    def stop(self, table: Table, doubt: Doubt = "stopped") -> None:
        self._catch_up(table)
        if self.duty:
            self._change(table, self.duty, lambda _, carry: _leave_to_table(carry, doubt))

    def confirm(self, table: Table, ok: bool, source: Source, after: int) -> None:
        """The table's word. Raises `Refused` if the match has moved on."""
        self._catch_up(table)
        duty, stored = self.duty, table.snapshot.stored
        if duty and duty.carry:
            event = duty.part.verdict(ok, duty.carry.landing_seen)
            # What a simulated camera proposed is simulated, whoever agrees to it.
            source = replace(source, simulated=source.simulated or self._source.simulated)
            table.submit(duty.stored.id, event, source, after=after, picture=duty.carry.picture_for(ok))
        elif stored:
            raise Refused(stored.match, Refusal("stale"))

    def _post(self, duty: Duty, work: Callable[[Table, Carry], object]) -> None:
        def run(table: Table) -> None:
            self._catch_up(table)
            self._change(table, duty, work)

        self._loop.post(run)

    def _change(self, table: Table, duty: Duty, work: Callable[[Table, Carry], object]) -> None:
        if duty is not self.duty or duty.carry is None:
            return
        before = duty.carry.notes
        work(table, duty.carry)
        if duty.carry.notes != before:
            NoteFile(duty.stored.uuid, duty.carry.wish.key).write(duty.carry.notes)
        self._catch_up(table)

    def _pay(self, table: Table, duty: Duty, carry: Carry) -> None:
        event, seq = duty.part.verdict(True, carry.landing_seen), duty.stored.match.seq
        try:
            table.submit(duty.stored.id, event, self._source, after=seq, picture=carry.picture_for(True))
        except (Refused, StorageError):
            carry.leave_to_table("stopped")  # The table has been shown why.

    def _catch_up(self, table: Table) -> None:
        if self._closed:
            return
        seen, (stored, pending) = table.snapshot, self._followed
        self._followed = seen.stored, seen.pending
        if seen.stored is not stored:
            self.duty = self._duty_in(table, seen.stored)
            table.witness = self._picture_of
        if self.duty and seen.pending not in (pending, self.duty.stored.match.game.idle):
            # The table has begun to give its own answer.
            self._change(table, self.duty, lambda _, carry: _leave_to_table(carry, "stopped"))
        call = self._call()
        table.show_camera(call, _cue(table.snapshot.camera, call))
        carry = self.duty.carry if self.duty else None
        # Before a carry the mover's walk is still playing, so the lights are held only from the first view.
        judging = carry is not None and (carry.wish.stage == "in_carry" or carry.last_clear is not None)
        self._hold(judging and not self._outlook.obstacle)

    def _duty_in(self, table: Table, stored: StoredMatch | None) -> Duty | None:
        wanted = wish_of(stored)
        if stored is None or wanted is None:
            return None
        part, wish = wanted
        if wish is None:
            return Duty(stored, part, None)
        carry = Carry(wish, NoteFile(stored.uuid, wish.key).read(), self._countdown_s)
        if was_undone(stored.match.header, table.log(stored), part, wish.key):
            carry.leave_to_table("undone")
        return Duty(stored, part, carry)

    def _call(self) -> Call | None:
        duty, outlook = self.duty, self._outlook
        if duty is None or duty.carry is None:
            return Call(warning=outlook.warning) if duty and outlook.warning else None
        label = duty.part.piece_label
        if outlook.obstacle is None:
            call = call_of(duty.carry, label, outlook.size_px, self._clock.now_s())
        elif duty.carry.has_failed:
            call = Call(failure(duty.carry, label), "bad", proposal=False)
        else:
            call = Call(outlook.obstacle)
        wish = duty.carry.wish
        return replace(call, warning=outlook.warning, carried=wish.carried, delivered=wish.delivered)

    def _picture_of(self, stored: StoredMatch, event: Event) -> bytes | None:
        duty = self.duty
        if duty is None or duty.carry is None or duty.stored is not stored:
            return None
        ok = duty.part.verdict_in(event)
        return None if ok is None else duty.carry.picture_for(ok)

    def _hold(self, held: bool) -> None:
        if held != self._held and not self._closed:
            self._held = held
            self._hold_lights(held)


def _leave_to_table(carry: Carry, doubt: Doubt) -> None:
    if carry.wish.stage == "in_carry":
        carry.leave_to_table(doubt)


def _cue(before: Call | None, now: Call | None) -> Cue | None:
    """The carriers look at the box, not at a screen."""
    before = before or Call()
    if now and now.seconds_left not in (None, before.seconds_left):
        return Cue("read")
    return Cue("refused") if now and now.proposal is False and before.proposal is not False else None
