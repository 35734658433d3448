"""Devices lent to pages. The loop ends a lease by itself, so that a forgotten page cannot keep a device."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text

PAGE_SILENCE_S = 4.0
IDLE_BESIDE_A_MATCH_S = 60.0
IDLE_S = 600.0


@dataclass(eq=False)
class Lease:
    """One page's hold on one device. Any thread may call its methods."""

    device: str
    # Gets what the device senses: a reader's arrivals and the panel's presses on the loop's thread,
    # and the camera's frames on the camera's.
    receive: Callable[[Any], None]
    clock: Clock
    # Tells the table why the device does nothing for it.
    excuse: Text | None = None
    # Called on the loop's thread.
    on_end: Callable[[], None] = lambda: None
    # Whether it also ends when the match moves on, or when the page has had no use of it for long.
    yields_to_play: bool = True
    holds: bool = field(default=True, init=False)

    def __post_init__(self) -> None:
        self._heard_s = self.clock.now_s()
        self._used_s = self._heard_s

    def renew(self) -> None:
        """The page is still open."""
        self._heard_s = self.clock.now_s()

    def note_use(self) -> None:
        self._used_s = self.clock.now_s()

    def end(self) -> None:
        self.holds = False

    def has_run_out(self, match_is_unfinished: bool) -> bool:
        now_s = self.clock.now_s()
        patience_s = IDLE_BESIDE_A_MATCH_S if match_is_unfinished else IDLE_S
        is_idle = self.yields_to_play and now_s - self._used_s >= patience_s
        return is_idle or now_s - self._heard_s >= PAGE_SILENCE_S


class Leases:
    """At most one a device. `play` is any value that changes whenever the match moves on."""

    def __init__(self) -> None:
        self._granted: dict[Lease, object] = {}

    @property
    def by_device(self) -> Mapping[str, Lease]:
        return {lease.device: lease for lease in self._granted}

    def grant(self, lease: Lease, play: object) -> None:
        if earlier := self.by_device.get(lease.device):
            self._revoke(earlier)
        self._granted[lease] = play

    def expire(self, play: object, match_is_unfinished: bool) -> None:
        for lease, play_at_start in list(self._granted.items()):
            is_overtaken = lease.yields_to_play and play != play_at_start
            if is_overtaken or not lease.holds or lease.has_run_out(match_is_unfinished):
                self._revoke(lease)

    def revoke_all(self) -> None:
        for lease in list(self._granted):
            self._revoke(lease)

    def _revoke(self, lease: Lease) -> None:
        del self._granted[lease]
        lease.end()
        lease.on_end()
