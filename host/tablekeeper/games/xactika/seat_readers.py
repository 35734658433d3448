"""Whose card the readers at the seats are waiting for."""

from tablekeeper.games.seat_readers import Expected, SeatReadersPart
from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.state import PLAYING, State


class _SeatReaders:
    def expected(self, state: State) -> Expected:
        current = state.round
        trick = current.open_trick
        in_order = tuple(map(trick.seat_at, range(state.seats)))
        if state.phase == "bid":
            return Expected(later=in_order)
        if state.phase not in PLAYING:
            return Expected()
        is_last = current.trick_number == HAND_SIZE
        if trick.is_complete:
            due = trick.possible_winners if trick.is_laid else ()
            return Expected() if is_last else Expected(due, tuple(s for s in in_order if s not in due))
        due_seat, *later = in_order[len(trick.cards) :]
        if not later and not is_last:
            # Whoever is sure of the trick may lead the next before its last card is down.
            later = list(trick.possible_winners)
        return Expected((due_seat,), tuple(later))


SEAT_READERS: SeatReadersPart = _SeatReaders()
