"""All that the outputs are drawn from, at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Offer
from tablekeeper.records.store import StoredMatch
from tablekeeper.table.arrivals import Question
from tablekeeper.table.device_ids import PAD, is_reader
from tablekeeper.table.leases import Lease
from tablekeeper.table.namings import Naming
from tablekeeper.table.referee_view import RefereeView
from tablekeeper.table.seat_play import MatsView


@dataclass(frozen=True)
class Notice:
    """Shown to the whole table until the next event."""

    kind: Literal["refused", "undone", "corrected", "asked", "fault"]
    text: Text


@dataclass(frozen=True, eq=False)
class Snapshot:
    stored: StoredMatch | None = None
    pending: Any = None
    notice: Notice | None = None
    question: Question | None = None
    naming: Naming | None = None
    # What the panel's next OK would do.
    offer: Offer | None = None
    # As each device reports it, in the order of their IDs.
    health: tuple[Health, ...] = ()
    leases: Mapping[str, Lease] = field(default_factory=dict)
    # None unless the match is played with a reader at each seat.
    mats: MatsView | None = None
    camera: RefereeView | None = None
    # How often the table has stopped a payout. The referee follows this count.
    payouts_stopped: int = 0

    @property
    def game_in_play(self) -> AnyGame | None:
        return self.stored.match.game if self.stored and not self.stored.match.outcome.finished else None

    @property
    def health_for_play(self) -> list[Health]:
        """A device that is lent to a page may be well, but is of no use to the match."""
        return [self._unless_lent(health) for health in self.health]

    def has_working(self, device: str) -> bool:
        return any(health.device == device and health.ok for health in self.health_for_play)

    @property
    def has_pad(self) -> bool:
        """Unless each seat lays its own cards, any seat's reader serves as one."""
        serving = [health.device for health in self.health if is_reader(health.device)]
        return any(map(self.has_working, [PAD] if self.mats else serving))

    @property
    def has_question(self) -> bool:
        return bool(self.question or self.offer or (self.mats and self.mats.asks))

    def _unless_lent(self, health: Health) -> Health:
        lease = self.leases.get(health.device)
        if health.ok and lease and lease.excuse:
            return replace(health, ok=False, detail=lease.excuse, fix=Text("Pause or close that page."))
        return health
