"""Half-entered input."""

from dataclasses import dataclass

from tablekeeper.games.xactika.deck import HAND_SIZE


@dataclass(frozen=True)
class Pending:
    # Cards that followed before the leader's call was entered, in order.
    waiting: tuple[str, ...] = ()
    # The bid, or the seat that won the trick, being entered with up and down.
    number: int | None = None
    # By seat, the tricks that each took in the round, as far as they have been given. Empty if none has.
    counts: tuple[int | None, ...] = ()

    @property
    def completed_counts(self) -> tuple[int | None, ...]:
        """The last seat's count follows from the others."""
        left = HAND_SIZE - sum(count or 0 for count in self.counts)
        if self.counts.count(None) != 1 or left < 0:
            return self.counts
        return tuple(left if count is None else count for count in self.counts)
