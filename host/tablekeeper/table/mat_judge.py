"""Which card on the mats has been played next, judged from the stays and from whose turn it is. Pure.

A card counts once it has rested alone on its seat's mat in that seat's turn. A turn begins when the card
before it was laid, not when that was counted, so the table can catch up with a trick that has been gathered.
Whatever the mats cannot settle is left to a question.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tablekeeper.games.seat_readers import Expected
from tablekeeper.table.mats import Mats, Stay, has_rested, reads_far_better

# A lead that says who has won waits this long for a rival.
LEAD_WAITS_S = 0.8
# Nobody follows faster than this, since they must first hear the call.
_QUICKEST_FOLLOWER_S = 0.3
# For the next card, which often settles whose an earlier one was.
_DOUBT_WAITS_S = 3.0
_NEARLY_RESTED_S = 0.15
_GATHERING_TAKES_S = 1.5


@dataclass(frozen=True, eq=False)
class MatJudge:
    mats: Mats
    seats: int
    expected: Expected
    turn_began_s: float
    # By seat, the card that last counted from its mat, in the order in which they did.
    counted: Mapping[int, Stay]
    # The seats whose readers do not work.
    dead: tuple[int, ...]

    @cached_property
    def rested(self) -> list[Stay]:
        """The cards that have been laid and not yet counted, in order."""
        fresh = (stay for stay in self.mats.stays if stay.is_fresh and not self._is_neighbours(stay))
        return [stay for stay in fresh if has_rested(stay, self._hand_with(stay), self.turn_began_s)]

    def rested_at(self, *seats: int) -> list[Stay]:
        return [stay for stay in self.rested if stay.seat in seats]

    @cached_property
    def next_card(self) -> Stay | None:
        due = self.rested_at(*self.expected.due)
        if not due or self.missed_seat is not None or self.needs_winner:
            return None
        if len(self.expected.due) > 1:
            is_in_doubt = self._is_shared(due[0]) or self._may_follow(due[0])
            return due[0] if self._has_waited(due[0]) and not is_in_doubt else None
        waited_s = self.mats.now_s - max(due[0].first_read_s, self.turn_began_s)
        return due[0] if waited_s >= _DOUBT_WAITS_S or not self._is_shared(due[0]) else None

    # A neighbour's tag

    def _hand_with(self, stay: Stay) -> list[Stay]:
        return [other for other in self.mats.beside(stay) if not self._is_neighbours(other)]

    def _is_neighbours(self, stay: Stay) -> bool:
        """Another mat reads it too, and far better; or this mat has a card of its own as well."""
        if not (twins := list(self.mats.elsewhere(stay))):
            return False
        if any(reads_far_better(twin, stay) for twin in twins):
            return True
        own = [other for other in self.mats.beside(stay) if not any(self.mats.elsewhere(other))]
        return len(own) == 1 and has_rested(own[0], [], self.turn_began_s)

    def _is_shared(self, stay: Stay) -> bool:
        """It could as well be the card of another seat that has yet to play. None follows before the lead."""
        is_lead = len(self.expected.seats) == self.seats
        return any(
            twin.seat in (self.expected.due if is_lead else self.expected.later)
            and (twin.is_lying or twin in self.rested)
            and not self._is_neighbours(twin)
            for twin in self.mats.elsewhere(stay)
        )

    # Who has won

    @cached_property
    def needs_winner(self) -> bool:
        """Several seats may lead, and the mats cannot tell which did."""
        if len(self.expected.due) < 2:
            return False
        if any(seat in self.dead for seat in self.expected.due):
            return True
        leads = self.rested_at(*self.expected.due)
        if not leads or not self._has_waited(lead := leads[0]):
            return False
        if self._is_shared(lead) or self._may_follow(lead):
            return self.mats.now_s - lead.first_read_s >= _DOUBT_WAITS_S
        return any(self._is_rival(stay, lead) for stay in self.rested)

    def _has_waited(self, lead: Stay) -> bool:
        """A reader that has fallen silent takes seconds to count as dead, and may hide the true lead."""
        polled_s = [self.mats.polled_s.get(seat, 0.0) for seat in self.expected.due]
        waited_s = self.mats.now_s - lead.first_read_s
        return waited_s >= LEAD_WAITS_S and min(polled_s) - lead.first_read_s >= _QUICKEST_FOLLOWER_S

    def _may_follow(self, lead: Stay) -> bool:
        """The seat before it could have won too, and had something on its mat that may be the true lead."""
        seat = (lead.seat - 1) % self.seats
        earlier = (stay for stay in self.mats.stays if stay.first_read_s < lead.first_read_s)
        return seat in self.expected.due and any(
            stay.is_lying or not self._hand_with(stay)
            for stay in earlier
            if stay.is_fresh and stay.seat == seat and not self._is_neighbours(stay)
            if stay.last_read_s - max(stay.first_read_s, self.turn_began_s) >= _NEARLY_RESTED_S
        )

    def _is_rival(self, stay: Stay, lead: Stay) -> bool:
        """A card that lay down before the lead, or too soon after it."""
        if stay.uid == lead.uid or stay.seat == lead.seat or stay.last_read_s < lead.first_read_s:
            return False
        after_s = stay.first_read_s - lead.first_read_s
        if stay.seat not in self.expected.due:
            return after_s < 0
        place = (stay.seat - lead.seat) % self.seats
        # If that seat led, the first card is only one place early. If not, this one is early by more.
        is_likelier = place == self.seats - 1 > 2 or (self.expected.is_forced and place > 1)
        return after_s < (LEAD_WAITS_S if is_likelier else _QUICKEST_FOLLOWER_S)

    # A card that was never read

    @cached_property
    def early_cards(self) -> list[Stay] | None:
        """The card of each later seat, if all of them are down."""
        found = [self.rested_at(seat) for seat in self.expected.later if seat not in self.dead]
        return [stays[0] for stays in found] if all(found) else None

    @cached_property
    def missed_seat(self) -> int | None:
        """The due seat, if play has gone on without it. Its next card would belong to another trick."""
        if len(self.expected.due) != 1 or self.early_cards is None:
            return None
        (seat,) = self.expected.due
        moments_s = [
            at_s
            for at_s in (self._gathered_s(self.early_cards), self._next_trick_s(self.early_cards))
            if at_s
        ]
        in_time = [stay for stay in self.rested_at(seat) if stay.first_read_s < min(moments_s, default=0)]
        return seat if moments_s and not in_time else None

    def _gathered_s(self, early_cards: list[Stay]) -> float | None:
        """When the trick's other cards left their mats, if they left together."""
        down = [self.mats.latest(stay) for stay in (*self._counted_in_trick, *early_cards)]
        if not down or not all(stay.was_lifted for stay in down):
            return None
        left_s = [stay.last_read_s for stay in down]
        if len(down) == 1:
            # One card may just have been pushed aside, unless the due seat's mat had a glimpse of another.
            glimpses = [stay for stay in self.mats.stays if stay.is_fresh and stay.seat in self.expected.due]
            left_s += [stay.last_read_s for stay in glimpses if stay.was_lifted][-1:]
        lay_together = max(stay.first_read_s for stay in down) <= min(left_s)
        left_together = len(left_s) > 1 and max(left_s) - min(left_s) <= _GATHERING_TAKES_S
        return max(left_s) if lay_together and left_together else None

    def _next_trick_s(self, early_cards: list[Stay]) -> float | None:
        """When the next trick was begun. Before a trick's last card, one more may be just an early lead."""
        this_trick = {stay.uid for stay in (*early_cards, *self.rested_at(*self.expected.due))}
        extra = {stay.uid: stay.first_read_s for stay in self.rested if stay.uid not in this_trick}
        return min(extra.values()) if len(extra) > (0 if early_cards else 1) else None

    @property
    def _counted_in_trick(self) -> list[Stay]:
        return [stay for seat, stay in self.counted.items() if seat not in self.expected.seats]

    # A change of mind

    @cached_property
    def exchange(self) -> tuple[Stay, Stay] | None:
        """A card that has counted and was taken back, and the one that its player laid in its place."""
        # If the next card to count is the oldest, the table is only catching up with later tricks.
        if not self.rested or self.rested[0].seat in self.expected.due or self.missed_seat is not None:
            return None
        for taken in self._counted_in_trick or self._last_of_a_lying_trick():
            latest = self.mats.latest(taken)
            for stay in self.rested_at(taken.seat):
                is_own = not any(self.mats.elsewhere(stay))
                if is_own and latest.was_lifted and latest.last_read_s < stay.first_read_s:
                    return taken, stay
        return None

    def _last_of_a_lying_trick(self) -> list[Stay]:
        """Unless its player could be leading the next, or following."""
        if len(self.counted) < 2 or self.rested_at(*self.expected.due):
            return []
        *others, last = self.counted.values()
        return [last] if all(self.mats.latest(stay).is_lying for stay in others) else []
