"""The one way in: validate, commit, then show. Only the loop's thread calls these methods."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any, Literal

from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.games.values import Card, Choice, Cue, Event, Input, Press, Refusal, Settled, Undo
from tablekeeper.records.database import StorageError
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header
from tablekeeper.records.pending import load_pending, save_pending
from tablekeeper.records.store import (
    MatchStore,
    Source,
    StoredMatch,
    UnknownMatch,
    UnreadableMatch,
)
from tablekeeper.records.tables import MAIN_TABLE
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.arrivals import Arrival, ArrivalQueue, Unusable
from tablekeeper.table.device_ids import CAMERA, seat_of
from tablekeeper.table.leases import Lease, Leases
from tablekeeper.table.mats import MatPoll
from tablekeeper.table.namings import Namings
from tablekeeper.table.referee_view import RefereeView
from tablekeeper.table.seat_play import SeatPlay
from tablekeeper.table.snapshot import Notice, Snapshot


class Refused(Exception):
    """A refusal with its words."""

    def __init__(self, match: Match, refusal: Refusal) -> None:
        super().__init__(refusal.code)
        self.code = refusal.code
        self.text = match.explain(refusal)


class Table:
    def __init__(self, store: MatchStore, name: str = MAIN_TABLE) -> None:
        self.name = name
        self._store = store
        self._arrivals = ArrivalQueue()
        self._namings = Namings()
        self._leases = Leases()
        self._seat_play = SeatPlay()
        self._cues: list[Cue] = []
        self._now = Snapshot()
        self._last_card_source: Source | None = None
        # The match and the half-entered input, as the database has them.
        self._kept = self._play
        if current := store.current_id(name):
            try:
                self._lay_out(store.load(current))
            except UnreadableMatch as unreadable:
                self._change(notice=Notice("fault", unreadable.text))

    @property
    def snapshot(self) -> Snapshot:
        leases = self._leases.by_device
        if (self._now.question, self._now.leases) != (self._arrivals.question, leases):
            self._change(question=self._arrivals.question, leases=leases)
            self._note_mats_health()
        if self._now.naming is not self._namings.shown:
            self._change(naming=self._namings.shown)
        if self._now.mats != (mats := self._seat_play.view):
            self._change(mats=mats)
        return self._now

    def take_cues(self) -> list[Cue]:
        cues = self._cues
        self._cues = []
        return cues

    # The match

    def start(self, header: Header, *, bench: bool = False) -> StoredMatch:
        return self._lay_out(self._store.create(header, self.name, bench=bench))

    def resume(self, stored: StoredMatch) -> StoredMatch:
        """The caller has loaded it, since a replay on this thread would hold up play."""
        try:
            return self._lay_out(self._store.make_current(stored, self.name))
        except Refusal as refusal:
            raise Refused(stored.match, refusal) from refusal

    def current(self, match_id: str, after: int | None = None) -> StoredMatch:
        """The match on the table. Raises `Refused` unless it is that one, and at that `seq`."""
        stored = self._now.stored
        if stored is None:
            raise UnknownMatch(match_id)
        if stored.id != match_id or after not in (None, stored.match.seq):
            raise Refused(stored.match, Refusal("stale"))
        return stored

    def log(self, stored: StoredMatch) -> list[Event]:
        return [entry.event for entry in self._store.entries(self._store.summary(stored.id))]

    def submit(
        self,
        match_id: str,
        event: Event,
        source: Source,
        *,
        after: int | None = None,
        seat: int | None = None,
        spelt_out: bool = True,
    ) -> StoredMatch:
        """A whole event. With `seat`, from that seat's own phone.

        A program has `spelt_out` every event. For people, the table adds those that go without saying.
        """
        stored = self.current(match_id, after)
        match = stored.match
        try:
            lead_in = () if spelt_out else match.game.lead_in(match.state, event)
            if (
                seat is not None
                and match.game.actor(reduce(Match.after, lead_in, match).state, event) != seat
            ):
                raise Refused(match, Refusal("not_your_move"))
            self._commit(stored, [*lead_in, event], [source] * (len(lead_in) + 1))
        except Refusal as refusal:
            self._refuse(match.explain(refusal))
            raise Refused(match, refusal) from refusal
        self.sense(Settled(event), source)
        if not spelt_out and not isinstance(event, Undo):
            self._follow_up(source)
        return self.current(match_id)

    def choose(self, match_id: str, choice: Choice, *, after: int, seat: int | None = None) -> None:
        """A touch that is only part of an event. With `seat`, from that seat's own phone."""
        match = self.current(match_id, after).match
        if seat is None:
            self.sense(choice, Source("http"))
        elif choice.name in match.game.phone_choices:
            self.sense(replace(choice, seat=seat), Source("phone"))
        else:
            raise Refused(match, Refusal("not_your_move"))

    def decline_offer(self) -> None:
        self._change(offer=None)

    def sense(self, sensed: Input, source: Source) -> None:
        """A press, a touch or a card, which may be only part of an event."""
        stored = self._now.stored
        if stored is None:
            return
        if isinstance(sensed, Press) and (
            self._answers_offer(stored, sensed, source) or self._answers_referee(stored, sensed, source)
        ):
            return
        if sensed == Press("undo"):
            self._undo_from_panel(stored, source)
        elif sensed == Press("ok") and self._arrivals.question:
            self.dismiss_question()
        elif sensed == Press("ok") and (mats := self._seat_play.view) and mats.asks:
            self.answer_mats("laid_again" if mats.changed_mind is None else "keep", source)
        else:
            self._react(stored, sensed, source)
            self._work_through_arrivals()

    def keep_pending(self) -> None:
        """A new entry voids what was kept, so nothing is written while nothing is half entered."""
        stored, pending = self._play
        kept_for, kept = self._kept
        if stored is None or pending == (kept if stored is kept_for else stored.match.game.idle):
            return
        self._kept = self._play
        # A full disk will be told at the entry that this leads to.
        with suppress(StorageError):
            save_pending(self._store.database, stored, pending)

    # Readers and buttons

    def button_pressed(self, device: str, button: str, source: Source) -> None:
        if lease := self._lease_of(device):
            lease.note_use()
            lease.receive(button)
        else:
            self.sense(Press(button), source)

    def tags_arrived(self, arrival: Arrival) -> None:
        if lease := self._lease_of(arrival.reader):
            lease.receive(arrival)
        elif seat_of(arrival.reader) is None:
            self._take_in(arrival)
        elif not self._seat_play.is_active:
            self._take_in(self._seat_play.first_read_here(arrival))

    def mat_polled(self, poll: MatPoll) -> None:
        self._seat_play.note_poll(poll)
        while self._seat_play.is_active and not self._arrivals and (arrival := self._seat_play.take_next()):
            self._take_in(arrival)
        if (mats := self._seat_play.view) and mats.asks_more_than(self._now.mats):
            self._cues.append(Cue("refused"))

    def answer_mats(self, answer: Literal["laid_again", "exchange", "keep"], source: Source) -> None:
        stored = self._now.stored
        exchange = self._seat_play.exchange
        if answer == "laid_again" and (arrival := self._seat_play.take_missed()):
            self._take_in(arrival)
        elif answer == "laid_again":
            self._refuse(Text("No new card lies alone on that mat. Lay it there first."))
        elif stored and exchange and (part := stored.match.game.seat_readers):
            self._seat_play.exchange = None
            if answer == "exchange":
                self._correct(stored, part.exchange(exchange.card, exchange.by), source)

    def choose_first(self, uid: str) -> None:
        if self._arrivals.choose_first(uid):
            self._work_through_arrivals()

    def name_tag(self, tag: Tag) -> None:
        if (stored := self._now.stored) and (named := self._arrivals.name(tag)):
            self._namings.add(*named, stored.match)
            self._work_through_arrivals()

    def answer_naming(self, uid: str, answer: Literal["replace", "keep", "take_back"]) -> None:
        if (naming := self._namings.shown) is None or naming.tag.uid != uid:
            return
        if answer == "take_back":
            self._namings.take_back()
        else:
            self._namings.answer(forget_old=answer == "replace")

    def dismiss_question(self) -> None:
        self._drop_arrivals(Text("That touch was not counted."))

    # The camera referee

    def show_referee(self, view: RefereeView | None, cue: Cue | None = None) -> None:
        if view != self._now.camera:
            self._change(camera=view)
            self._cues += [cue] if cue else []

    def stop_payout(self) -> None:
        self._change(payouts_stopped=self._now.payouts_stopped + 1)

    def give_verdict(self, match_id: str, ok: bool, source: Source, after: int | None = None) -> None:
        """Ends the carry that the referee is watching. Raises `Refused` if the match has moved on."""
        stored = self.current(match_id, after)
        ruling = self._now.camera.rulings.get(ok) if self._now.camera else None
        if ruling is None:
            raise Refused(stored.match, Refusal("stale"))
        # What a simulated camera proposed is simulated, whoever agrees to it.
        source = replace(source, simulated=source.simulated or ruling.is_simulated)
        self.submit(match_id, ruling.event, source, spelt_out=False)

    # Devices

    def report(self, health: Health) -> None:
        others = [known for known in self._now.health if known.device != health.device]
        self._change(health=tuple(sorted([*others, health], key=lambda known: known.device)))
        self._note_mats_health()

    def forget_device(self, device: str) -> None:
        self._change(health=tuple(known for known in self._now.health if known.device != device))

    def use_seat_readers(self, seats: frozenset[int]) -> None:
        self._seat_play.use_readers(seats)

    def forget_devices(self) -> None:
        self._leases.revoke_all()
        self.use_seat_readers(frozenset())
        self._change(health=(), camera=None)

    def lend(self, lease: Lease) -> None:
        self._leases.grant(lease, self._play)

    def expire_leases(self) -> None:
        self._leases.expire(self._play, match_is_unfinished=self._now.game_in_play is not None)

    @property
    def _play(self) -> tuple[StoredMatch | None, Any]:
        return self._now.stored, self._now.pending

    def _lease_of(self, device: str) -> Lease | None:
        self.expire_leases()
        return self._leases.by_device.get(device)

    def _change(self, **changes: Any) -> None:
        self._now = replace(self._now, **changes)

    def _lay_out(self, stored: StoredMatch) -> StoredMatch:
        self._arrivals.clear()
        self._namings = Namings()
        pending = load_pending(self._store.database, stored)
        self._change(stored=stored, pending=pending, notice=None, offer=None, camera=None)
        self._kept = self._play
        self._seat_play.lay_out(stored.match)
        return stored

    def _note_mats_health(self) -> None:
        """A reader that is lent to a page is as good as dead."""
        lent = self._leases.by_device
        working = (health.device for health in self._now.health if health.ok and health.device not in lent)
        self._seat_play.note_health(frozenset(seat for seat in map(seat_of, working) if seat is not None))

    def _take_in(self, arrival: Arrival) -> None:
        if self._now.stored:
            asked_before = self._arrivals.question
            self._arrivals.add(arrival)
            self._work_through_arrivals()
            if self._arrivals.question not in (None, asked_before):
                self._cues.append(Cue("refused"))

    def _correct(self, stored: StoredMatch, correction: Event, source: Source) -> None:
        """As the table most likely means it."""
        match = stored.match
        try:
            self.submit(stored.id, match.game.clarify(match.state, correction).event, source)
        except Refusal as refusal:
            self._refuse(match.explain(refusal))

    def _answers_offer(self, stored: StoredMatch, press: Press, source: Source) -> bool:
        """Both arrows together go through the game's offers. OK accepts one, and any other button none."""
        shown = self._now.offer
        if press.button == "more":
            offers = [None, *stored.match.game.offers(stored.match.state)]
            self._change(offer=offers[(offers.index(shown) + 1) % len(offers)])
            self._cues.append(Cue("read"))
            return True
        if shown:
            self.decline_offer()
        if shown and press.button == "ok":
            with suppress(Refused, StorageError):  # Already shown to the table.
                self.submit(stored.id, shown.event, source)
        return shown is not None

    def _answers_referee(self, stored: StoredMatch, press: Press, source: Source) -> bool:
        """Any button stops a countdown, and OK accepts a proposal. The game then sees neither press."""
        view = self._now.camera
        if view is None:
            return False
        if view.seconds_left is not None:
            self.stop_payout()
            return press.button != "undo"
        is_idle = self._now.pending == stored.match.game.idle and not self._arrivals.question
        if press.button != "ok" or not is_idle:
            return False
        if view.proposal is not None:
            self.give_verdict(stored.id, view.proposal, source)
            return True
        if view.has_doubts:
            self._refuse(Text("The camera has doubts about this carry. Press up or down first, then OK."))
        return view.has_doubts

    def _picture_for(self, match: Match, event: Event) -> bytes | None:
        """The camera's picture goes with a verdict, whoever gave it."""
        ok = match.game.camera.verdict_in(event) if match.game.camera else None
        ruling = self._now.camera.rulings.get(ok) if self._now.camera and ok is not None else None
        return ruling.picture if ruling else None

    def _commit(self, stored: StoredMatch, events: Sequence[Event], sources: list[Source]) -> None:
        picture = self._picture_for(stored.match, events[-1])
        try:
            changed = self._store.append(stored, events, sources, picture, table=self.name)
        except StorageError as error:
            self._change(notice=Notice("fault", error.text))
            self._cues.append(Cue("refused"))
            raise
        match = stored.match
        for event in events:
            before = match
            match = before.after(event)
            self._change(stored=changed, notice=_notice_of(before, event, match), offer=None)
            self._seat_play.note_entry(event, match)
            if isinstance(event, Undo):
                self._take_back_naming(before, match)
            else:
                self._namings.played_on(before)
                self._cues += match.game.cues(before.state, event, match.state)
        if self._now.notice and self._arrivals:
            # The seats that the waiting cards were meant for may no longer be next.
            self._drop_arrivals(self._now.notice.text)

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
            self._arrivals.clear()
            if isinstance(sensed, Settled):
                # Their cause is safely stored, so they cannot be offered again in the same order.
                self._change(pending=match.game.idle)
            return
        self._change(pending=reaction.pending)
        if reaction.events and not isinstance(sensed, Settled):
            self._follow_up(source)
        if reaction.refusal:
            self._refuse(match.explain(reaction.refusal))
            if self._arrivals and (reaction.events or not isinstance(sensed, Press)):
                self._drop_arrivals(match.explain(reaction.refusal))
        elif isinstance(sensed, Card) and not any(cue.sound for cue in self._cues):
            self._cues.append(Cue("read"))

    def _follow_up(self, source: Source) -> None:
        """Answers each question that has only one answer."""
        while (stored := self._now.stored) and (event := stored.match.game.follow_up(stored.match.state)):
            camera = stored.match.game.camera
            if camera and camera.request(stored.match.state) and self._now.has_working(CAMERA):
                # The camera looks the room over first, so it must be told when the carry begins.
                return
            try:
                self._commit(stored, [event], [source])
            except (Refusal, StorageError):
                return  # Then the question is asked after all.

    def _work_through_arrivals(self) -> None:
        while stored := self._now.stored:
            game = stored.match.game
            taken = self._arrivals.take(
                game.name, partial(game.reading, stored.match.state, self._now.pending)
            )
            if taken is None:
                return
            if isinstance(taken, Unusable):
                self._refuse(taken.why)
                self._arrivals.clear()
            else:
                seat = self._seat_play.seat_for_pad() if taken.card.seat is None else taken.card.seat
                self._react(stored, replace(taken.card, seat=seat), taken.source)

    def _undo_from_panel(self, stored: StoredMatch, source: Source) -> None:
        if self._now.pending != stored.match.game.idle:
            # What is half entered came last, so it goes first.
            taken_back = Notice("undone", Text("What was half entered has been taken back."))
            self._change(pending=stored.match.game.idle, notice=taken_back)
            self._take_back_naming(stored.match)
            self._arrivals.clear()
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

    def _take_back_naming(self, *moments: Match) -> None:
        # The undo itself is stored, and must not be reported as failed.
        with suppress(StorageError):
            if self._namings.take_back_at(*moments) and (notice := self._now.notice):
                remark = Text("The new tag has lost its name too.")
                self._change(
                    notice=replace(notice, text=Text("{state} {remark}", state=notice.text, remark=remark))
                )

    def _refuse(self, why: Text) -> None:
        self._change(notice=Notice("refused", why))
        self._cues.append(Cue("refused"))

    def _drop_arrivals(self, why: Text) -> None:
        self._arrivals.clear()
        text = Text("{why} Touch any card that was waiting again, in order.", why=why)
        self._change(notice=Notice("refused", text))


def _notice_of(before: Match, event: Event, after: Match) -> Notice | None:
    if isinstance(event, Undo):
        return Notice("undone", Text("Undone: {what}.", what=before.describe_last()))
    if isinstance(event, after.game.corrections):
        return Notice("corrected", Text("{what}.", what=after.describe_last()))
    return None
