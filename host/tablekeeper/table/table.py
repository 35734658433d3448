"""The one way in: validate, commit, then show. Only the loop's thread calls these methods."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_call import Call
from tablekeeper.games.values import Card, Cue, Event, Input, Press, Refusal, Settled, Undo
from tablekeeper.records.database import StorageError
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header
from tablekeeper.records.store import MatchStore, Source, StoredMatch
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.pad_line import Arrival, PadLine, Unusable
from tablekeeper.table.snapshot import Notice, Snapshot


class Refused(Exception):
    """A refusal with its words."""

    def __init__(self, match: Match, refusal: Refusal) -> None:
        super().__init__(refusal.code)
        self.code = refusal.code
        self.text = match.explain(refusal)


class Table:
    def __init__(self, store: MatchStore) -> None:
        self._store = store
        self._line = PadLine()
        self._cues: list[Cue] = []
        self._now = Snapshot()
        self._last_card_source: Source | None = None
        # Gives the camera's picture for an event that came from elsewhere.
        self.witness: Callable[[StoredMatch, Event], bytes | None] | None = None
        if current := store.current_id():
            self._seat(store.load(current))

    @property
    def snapshot(self) -> Snapshot:
        if self._now.question != self._line.question:
            self._change(question=self._line.question)
        return self._now

    def take_cues(self) -> list[Cue]:
        cues, self._cues = self._cues, []
        return cues

    def find(self, match_id: str) -> StoredMatch:
        stored = self._now.stored
        return stored if stored and stored.id == match_id else self._store.load(match_id)

    def log(self, stored: StoredMatch) -> list[Event]:
        return [entry.event for entry in self._store.entries(self._store.summary(stored.id))]

    def start(self, header: Header) -> StoredMatch:
        return self._seat(self._store.create(header))

    def resume(self, match_id: str) -> StoredMatch:
        stored = self.find(match_id)
        return self._seat(self._store.make_current(stored))

    def submit(
        self,
        match_id: str,
        event: Event,
        source: Source,
        *,
        after: int | None = None,
        seat: int | None = None,
        picture: bytes | None = None,
    ) -> StoredMatch:
        """A whole event, from a page, a program or the camera. With `seat`, from that seat's own phone."""
        stored = self.find(match_id)
        match = stored.match
        on_table = stored is self._now.stored
        if after not in (None, match.seq) or (seat is not None and not on_table):
            raise Refused(match, Refusal("stale"))
        if seat is not None and match.game.actor(match.state, event) != seat:
            raise Refused(match, Refusal("not_your_move"))
        try:
            if not on_table:
                return self._store.append(stored, [event], source)
            self._commit(stored, [event], [source], picture)
        except Refusal as refusal:
            if on_table:
                self._refuse(match.explain(refusal))
            raise Refused(match, refusal) from refusal
        self.sense(Settled(event), source)
        return self.find(match_id)

    def sense(self, sensed: Input, source: Source) -> None:
        """A press, a touch or a card, which may be only part of an event."""
        if self._now.stored is None:
            return
        if sensed == Press("undo"):
            self._undo_from_panel(self._now.stored, source)
        elif sensed == Press("ok") and self._line.question:
            self.dismiss_question()
        else:
            self._react(self._now.stored, sensed, source)
            self._work_through_line()

    def tags_arrived(self, arrival: Arrival) -> None:
        if self._now.stored is None:
            return
        asked_before = self._line.question
        self._line.add(arrival)
        self._work_through_line()
        if self._line.question not in (None, asked_before):
            self._cues.append(Cue("refused"))

    def choose_first(self, uid: str) -> None:
        if self._line.choose_first(uid):
            self._work_through_line()

    def name_tag(self, tag: Tag) -> None:
        if self._line.name(tag):
            self._work_through_line()

    def dismiss_question(self) -> None:
        self._drop_line(Text("That touch was not counted."))

    def report(self, health: Health) -> None:
        others = [known for known in self._now.health if known.device != health.device]
        self._change(health=tuple(sorted([*others, health], key=lambda known: known.device)))

    def forget_devices(self) -> None:
        self._change(health=(), camera=None)

    def forget_device(self, device: str) -> None:
        self._change(health=tuple(known for known in self._now.health if known.device != device))

    def show_camera(self, call: Call | None, cue: Cue | None = None) -> None:
        if call != self._now.camera:
            self._change(camera=call)
            self._cues += [cue] if cue else []

    def _change(self, **changes: Any) -> None:
        self._now = replace(self._now, **changes)

    def _seat(self, stored: StoredMatch) -> StoredMatch:
        self._line.clear()
        self._change(stored=stored, pending=stored.match.game.idle, notice=None)
        return stored

    def _commit(
        self,
        stored: StoredMatch,
        events: Sequence[Event],
        sources: list[Source],
        picture: bytes | None = None,
    ) -> None:
        if picture is None and self.witness:
            picture = self.witness(stored, events[-1])
        try:
            changed = self._store.append(stored, events, sources, picture)
        except StorageError as error:
            self._change(notice=Notice("fault", error.text))
            self._cues.append(Cue("refused"))
            raise
        match = stored.match
        for event in events:
            before, match = match, match.after(event)
            self._change(stored=changed, notice=_notice_of(before, event, match))
            if not isinstance(event, Undo):
                self._cues += match.game.cues(before.state, event, match.state)
        if self._now.notice and self._line:
            # The seats that the waiting cards were meant for may no longer be next.
            self._drop_line(self._now.notice.text)

    def _react(self, stored: StoredMatch, sensed: Input, source: Source) -> None:
        match = stored.match
        reaction = match.game.react(match.state, self._now.pending, sensed)
        if not isinstance(sensed, Settled) and (reaction.events or reaction.pending != self._now.pending):
            self._change(notice=None)
        if isinstance(sensed, Card):
            self._last_card_source = source
        sources = [source] * (len(reaction.events) - reaction.waited)
        sources += [self._last_card_source or source] * reaction.waited
        try:
            if reaction.events:
                self._commit(stored, reaction.events, sources)
        except StorageError:
            self._line.clear()
            if isinstance(sensed, Settled):
                # Their cause is safely stored, so they cannot be offered again in the same order.
                self._change(pending=match.game.idle)
            return
        self._change(pending=reaction.pending)
        if reaction.refusal:
            self._refuse(match.explain(reaction.refusal))
            if self._line and (reaction.events or not isinstance(sensed, Press)):
                self._drop_line(match.explain(reaction.refusal))
        elif isinstance(sensed, Card) and not any(cue.sound for cue in self._cues):
            self._cues.append(Cue("read"))

    def _work_through_line(self) -> None:
        while stored := self._now.stored:
            game = stored.match.game
            taken = self._line.take(game.name, partial(game.reading, stored.match.state, self._now.pending))
            if taken is None:
                return
            if isinstance(taken, Unusable):
                self._refuse(taken.why)
                self._line.clear()
            else:
                self._react(stored, taken.card, taken.source)

    def _undo_from_panel(self, stored: StoredMatch, source: Source) -> None:
        if self._now.pending != stored.match.game.idle:
            # What is half entered came last, so it goes first.
            taken_back = Notice("undone", Text("What was half entered has been taken back."))
            self._change(pending=stored.match.game.idle, notice=taken_back)
            self._line.clear()
            self._cues.append(Cue("read"))
            return
        asking = Notice(
            "asked", Text("That would undo something that the table has seen. Hold OK again to do it.")
        )
        if stored.match.undo_passes_reveal() and self._now.notice != asking:
            self._change(notice=asking)
            self._cues.append(Cue("refused"))
            return
        try:
            self.submit(stored.id, Undo(), source)
        except (Refused, StorageError):
            return  # Already shown to the table.
        self._cues.append(Cue("read"))

    def _refuse(self, why: Text) -> None:
        self._change(notice=Notice("refused", why))
        self._cues.append(Cue("refused"))

    def _drop_line(self, why: Text) -> None:
        self._line.clear()
        text = Text("{why} Touch any card that was waiting again, in order.", why=why)
        self._change(notice=Notice("refused", text))


def _notice_of(before: Match, event: Event, after: Match) -> Notice | None:
    if isinstance(event, Undo):
        return Notice("undone", Text("Undone: {what}.", what=before.describe_last()))
    if isinstance(event, after.game.corrections):
        return Notice("corrected", Text("{what}.", what=after.describe_last()))
    return None
