"""Whose card the readers at the seats are waiting for."""

from tablekeeper.games.seat_readers import Expected, SeatReadersPart
from tablekeeper.games.values import Event
from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.events import ReplaceCard
from tablekeeper.games.xactika.state import PLAYING, State


class _SeatReaders:
    def expected(self, state: State) -> Expected:
        current = state.round
        trick = current.open_trick
        in_order = tuple(map(trick.seat_at, range(state.seats)))
        if state.phase == "bid":
            return Expected(later=in_order)
        if state.phase not in PLAYING or (trick.is_complete and current.trick_number == HAND_SIZE):
            return Expected()
        if trick.is_complete:
            due = trick.possible_winners if trick.is_laid else ()
            later = tuple(seat for seat in in_order if seat not in due)
            return Expected(due, later, is_forced=current.trick_number == HAND_SIZE - 1)
        to_play = in_order[len(trick.cards) :]
        return Expected(to_play[:1], to_play[1:])

    def exchange(self, card: str, by: str) -> Event:
        return ReplaceCard(card=card, by=by)


SEAT_READERS: SeatReadersPart = _SeatReaders()
