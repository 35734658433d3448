"""Joins a tag reader to the table."""

import logging
from collections.abc import Callable
from dataclasses import replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.devices.nfc.watch import ReaderWatch
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.pad_line import Arrival
from tablekeeper.table.table import Table

# Sees arrivals first, on the reader's thread and with the reader to itself. True keeps them from the match.
Intercept = Callable[[tuple[str, ...], Reader], bool]

_log = logging.getLogger(__name__)


class PadFeed:
    """Passes what a reader senses to the loop. `watch` does the polling, on whichever thread runs it."""

    def __init__(
        self, loop: TableLoop, open_reader: Callable[[], Reader], clock: Clock, tags: TagBook
    ) -> None:
        self._loop = loop
        self._open_reader = open_reader
        self.tags = tags
        # Known once the reader has been opened.
        self.reader_name: str | None = None
        self.intercepts: list[Intercept] = []
        self._borrowers: list[Intercept] = []
        self.watch = ReaderWatch(self._open, clock, self._tags_arrived, self._health_changed)

    def lend(self, intercept: Intercept) -> None:
        """Puts it before the other intercepts, and tells the table why its cards do not count."""
        self._borrowers.append(intercept)
        self._show_health()

    def take_back(self, intercept: Intercept) -> None:
        self._borrowers.remove(intercept)
        self._show_health()

    def _open(self) -> Reader:
        self._reader = self._open_reader()
        self.reader_name = self._reader.info.name
        return self._reader

    def _tags_arrived(self, uids: tuple[str, ...]) -> None:
        if not any(self._takes(intercept, uids) for intercept in (*self._borrowers, *self.intercepts)):
            arrival = Arrival(uids, Source("reader", self._reader.info.simulated), self.tags)
            self._loop.post(lambda table: table.tags_arrived(arrival))

    def _takes(self, intercept: Intercept, uids: tuple[str, ...]) -> bool:
        try:
            return intercept(uids, self._reader)
        except Exception:
            # The reader's thread must outlive it. The tag was not meant for the match.
            _log.exception("A page could not use a tag")
            return True

    def _show_health(self) -> None:
        if self.watch.health:
            self._health_changed(self.watch.health)

    def _health_changed(self, health: Health) -> None:
        self._loop.post(lambda table: self._report(table, health))

    def _report(self, table: Table, health: Health) -> None:
        if self._borrowers and health.ok:
            cause = Text("Another page is using the pad, so cards do not count here.")
            health = replace(health, ok=False, detail=cause, fix=Text("Pause or close that page."))
        table.report(health)
