"""Leases of the pad and the buttons, each with what the table is told meanwhile."""

from collections.abc import Callable

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.table.arrivals import Arrival
from tablekeeper.table.device_ids import PANEL
from tablekeeper.table.leases import Lease
from tablekeeper.table.reader_feed import ReaderFeed


def lease_of_reader(feed: ReaderFeed, receive: Callable[[Arrival], None], clock: Clock) -> Lease:
    return Lease(
        feed.device, receive, clock, Text("Another page is using the pad, so cards do not count here.")
    )


def lease_of_buttons(
    receive: Callable[[str], None], clock: Clock, on_end: Callable[[], None] = lambda: None
) -> Lease:
    excuse = Text("Another page is using the buttons, so they do not count here.")
    return Lease(PANEL, receive, clock, excuse, on_end)
