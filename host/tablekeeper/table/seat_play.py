"""Play by the readers at the seats: follows the match and the mats, and says what to lay or to ask.

It holds no part of the match. After a restart or an undo, whatever lies on a mat must be lifted to count.
"""

from dataclasses import dataclass, replace

from tablekeeper.games.seat_readers import Expected
from tablekeeper.games.values import Event, Reading, Undo
from tablekeeper.records.match import Match
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.arrivals import Arrival, reading_of
from tablekeeper.table.device_ids import seat_of, seat_reader
from tablekeeper.table.mat_judge import MatJudge
from tablekeeper.table.mats import MatPoll, Mats, Stay

# While nobody is due, as during the bids, a card that lies for longer may be part of a hand put down.
_LONGEST_WAIT_FOR_PLAY_S = 4.0
# A card that is lifted and put back can look for a moment like a trick that was gathered.
_ASK_AFTER_S = 1.5
_HINT_AFTER_S = 1.5
_OVERDUE_AFTER_S = 5.0
# The judge looks back this far from the start of a turn.
_LOOKS_BACK_S = 2.0
# A hasty player is early by a moment. With swapped cables a card is early by someone's whole turn.
_FAR_TOO_EARLY_S = 1.0


@dataclass(frozen=True)
class MatsView:
    """It names seats and never a card, since any that has not counted may be lying face down."""

    dead: tuple[int, ...] = ()
    # Their cards wait for their turn.
    early: tuple[int, ...] = ()
    # Those have waited for so long that the due seat's card may not have been read.
    is_overdue: bool = False
    # Due, but what lies on their mats cannot count.
    cluttered: tuple[int, ...] = ()
    needs_winner: bool = False
    missed: int | None = None
    # Who has laid another card in place of one that had counted.
    changed_mind: int | None = None
    seems_swapped: bool = False

    @property
    def asks(self) -> bool:
        """Whether it has a question that OK answers."""
        return self.missed is not None or self.changed_mind is not None

    def asks_more_than(self, shown: "MatsView | None") -> bool:
        shown = shown or MatsView()
        return (self.asks and not shown.asks) or (self.needs_winner and not shown.needs_winner)


@dataclass(frozen=True)
class Exchange:
    seat: int
    card: str
    by: str


class SeatPlay:
    def __init__(self) -> None:
        self._mats = Mats()
        self._readers: frozenset[int] = frozenset()
        self._dead: tuple[int, ...] = ()
        self._match: Match | None = None
        self._expected = Expected()
        self._turn_began_s = 0.0
        self._counted: dict[int, Stay] = {}
        # For each card of the last two tricks, whether it came long before its turn.
        self._came_early: list[bool] = []
        self._laying: Stay | None = None
        self._missed_since_s: float | None = None
        self._judge: MatJudge | None = None
        self.exchange: Exchange | None = None
        # With what it was made from, since the loop asks for it several times after every poll.
        self._view: tuple[MatJudge, Exchange | None, MatsView] | None = None

    @property
    def is_active(self) -> bool:
        """Whether the game is played this way, and each of its seats has a reader."""
        match = self._match
        return bool(match and match.game.seat_readers and self._readers >= set(range(self._seats)))

    @property
    def _seats(self) -> int:
        return len(self._match.header.players) if self._match else 0

    # What happens

    def use_readers(self, seats: frozenset[int]) -> None:
        self._readers = seats
        self._mats = Mats()
        self._came_early = []
        self._dead = tuple(sorted(seats))
        self._start_afresh()

    def note_health(self, working: frozenset[int]) -> None:
        dead = tuple(sorted(self._readers - working))
        for seat in set(dead) - set(self._dead):
            self._counted.pop(seat, None)
            self._mats.lose_sight_of(seat)
        if dead != self._dead:
            self._dead = dead
            self._judge = None

    def note_poll(self, poll: MatPoll) -> None:
        self._mats.note(poll, self._is_playable)
        self._judge = None
        for stay in self._mats.lying(poll.seat):
            stay.is_fresh &= self._may_count(stay)

    def lay_out(self, match: Match) -> None:
        self._came_early = []
        self._follow(match)
        self._start_afresh()

    def note_entry(self, event: Event, match: Match) -> None:
        before = self.judge
        self._follow(match)
        is_correction = isinstance(event, match.game.corrections)
        # Saying who has won changes nothing about the cards that have been laid since.
        moves_on = self._expected != before.expected and len(before.expected.due) < 2
        if self.exchange and self._expected.seats:
            is_settled = not before.expected.seats or self._reading(self.exchange.by) is Reading.IGNORED
            self.exchange = None if is_settled else self.exchange
        if (laid := self._laying) and not laid.is_playable:
            self._laying = None
            self._note_order(laid)
            self._counted = {seat: stay for seat, stay in self._counted.items() if seat != laid.seat}
            self._counted[laid.seat] = laid
            self._begin_turn(max(self._turn_began_s, laid.first_read_s))
        elif isinstance(event, Undo) or (moves_on and (is_correction or not before.expected.seats)):
            self._start_afresh()
        elif moves_on:
            self._note_turn_by_hand(before)

    # What follows from it

    @property
    def judge(self) -> MatJudge:
        self._judge = self._judge or MatJudge(
            self._mats, self._seats, self._expected, self._turn_began_s, self._counted, self._dead
        )
        return self._judge

    def take_next(self) -> Arrival | None:
        if changed := self.judge.exchange:
            self._note_exchange(*changed)
        if self.judge.missed_seat is None:
            self._missed_since_s = None
        elif self._missed_since_s is None:
            self._missed_since_s = self._mats.now_s
        stay = self.judge.next_card
        return self._take(stay, in_order=True) if stay else None

    def take_missed(self) -> Arrival | None:
        """The table says that the missed card has been laid again."""
        seat = self.judge.missed_seat
        lying = [stay for stay in self.judge.rested if stay.seat == seat and stay.is_lying]
        return self._take(lying[-1], in_order=False) if lying else None

    def seat_for_pad(self) -> int | None:
        """Whose card one on the pad is. Where several may lead, only a seat that has no other way."""
        due = self._expected.due
        if len(due) > 1 and not self.judge.rested_at(*due):
            due = tuple(seat for seat in due if seat in self._dead)
        return due[0] if self.is_active and len(due) == 1 else None

    def first_read_here(self, arrival: Arrival) -> Arrival:
        """Where the mats serve as the pad: without the tags that a neighbour's has read already."""
        seat = seat_of(arrival.reader)
        lying = {stay.uid: stay.seat for stay in reversed(self._mats.stays) if stay.is_lying}
        return replace(arrival, uids=tuple(uid for uid in arrival.uids if lying.get(uid, seat) == seat))

    @property
    def view(self) -> MatsView | None:
        if not self.is_active:
            return None
        if self._view is None or self._view[:2] != (self.judge, self.exchange):
            self._view = self.judge, self.exchange, self._view_of(self.judge)
        return self._view[2]

    def _view_of(self, judge: MatJudge) -> MatsView:
        waiting = [stay for stay in judge.rested if stay.is_lying and stay.seat not in self._expected.due]
        is_missed = self._missed_since_s and self._mats.now_s - self._missed_since_s >= _ASK_AFTER_S
        return MatsView(
            dead=tuple(seat for seat in self._dead if seat < self._seats),
            early=tuple(sorted({stay.seat for stay in waiting if not any(self._mats.elsewhere(stay))})),
            is_overdue=bool(self._expected.due)
            and any(self._in_turn_s(stay) >= _OVERDUE_AFTER_S for stay in waiting),
            cluttered=tuple(filter(self._is_cluttered, self._expected.due)),
            needs_winner=judge.needs_winner,
            missed=judge.missed_seat if is_missed else None,
            changed_mind=self.exchange.seat if self.exchange else None,
            seems_swapped=any(self._came_early[: -self._seats]) and any(self._came_early[-self._seats :]),
        )

    def _note_order(self, laid: Stay) -> None:
        waits_s = (stay.first_read_s - laid.first_read_s for stay in self._counted.values())
        self._came_early = [*self._came_early, max(waits_s, default=0) >= _FAR_TOO_EARLY_S][
            -2 * self._seats :
        ]

    def _follow(self, match: Match) -> None:
        self._match = match
        part = match.game.seat_readers
        self._expected = part.expected(match.state) if part else Expected()
        self._judge = None
        for stay in self._mats.stays:
            if stay.is_lying or stay.is_playable:
                stay.is_playable = self._is_playable(stay.arrival.book, stay.uid)
                stay.is_fresh &= stay.is_playable

    def _is_playable(self, book: TagBook, uid: str) -> bool:
        if (match := self._match) is None or not self._expected.seats:
            return False
        return reading_of(book.find(uid), match.game.name, self._reading) is not Reading.IGNORED

    def _reading(self, card: str | None) -> Reading:
        match = self._match
        return match.game.reading(match.state, match.game.idle, card) if match else Reading.IGNORED

    def _may_count(self, stay: Stay) -> bool:
        """A reader counts as dead until it has settled, so what lay there when it started never counts."""
        is_soon = bool(self._expected.due) or self._mats.now_s - stay.first_read_s < _LONGEST_WAIT_FOR_PLAY_S
        return is_soon and stay.seat < self._seats and stay.seat not in self._dead

    def _start_afresh(self) -> None:
        for stay in self._mats.stays:
            stay.is_fresh = False
        self._counted = {}
        self._laying = None
        self.exchange = None
        self._begin_turn(self._mats.now_s)

    def _note_turn_by_hand(self, before: MatJudge) -> None:
        """An entry by touch or pad may come long after its card. If the trick is all down, it surely did."""
        self._counted = {
            seat: stay for seat, stay in self._counted.items() if seat not in before.expected.due
        }
        is_late = bool(before.expected.due) and before.early_cards is not None
        self._begin_turn(self._turn_began_s if is_late else self._mats.now_s)

    def _begin_turn(self, at_s: float) -> None:
        self._turn_began_s = at_s
        self._missed_since_s = None
        self._mats.forget_lifted(at_s - _LOOKS_BACK_S)
        self._judge = None

    def _take(self, stay: Stay, in_order: bool) -> Arrival:
        for same in (stay, *self._mats.elsewhere(stay)):
            same.is_fresh = False
        self._laying = stay if in_order else None
        self._judge = None
        poll = stay.arrival
        return Arrival((stay.uid,), poll.source, poll.book, seat_reader(stay.seat), stay.seat)

    def _note_exchange(self, taken: Stay, laid: Stay) -> None:
        old, new = (stay.arrival.book.find(stay.uid) for stay in (taken, laid))
        if old and old.card and new and new.card:
            self.exchange = Exchange(laid.seat, old.card, new.card)
        laid.is_fresh = False
        self._judge = None

    def _in_turn_s(self, stay: Stay) -> float:
        return self._mats.now_s - max(stay.first_read_s, self._turn_began_s)

    def _is_cluttered(self, seat: int) -> bool:
        return any(
            stay.is_playable
            and stay.last_read_s - max(stay.first_read_s, self._turn_began_s) >= _HINT_AFTER_S
            and not any(self._mats.elsewhere(stay))
            and not self.judge.rested_at(seat)
            for stay in self._mats.lying(seat)
        )
