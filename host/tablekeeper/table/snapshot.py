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
from tablekeeper.table.leases import Lease
from tablekeeper.table.namings import Naming
from tablekeeper.table.referee_view import RefereeView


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

    def _unless_lent(self, health: Health) -> Health:
        lease = self.leases.get(health.device)
        if health.ok and lease and lease.excuse:
            return replace(health, ok=False, detail=lease.excuse, fix=Text("Pause or close that page."))
        return health
