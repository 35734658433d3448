"""Joins one tag reader to the table."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, TypeVar

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.devices.nfc.watch import ReaderWatch
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.arrivals import Arrival

Result = TypeVar("Result")
_LONGEST_POLL_S = 3.0


class ReaderFeed:
    """Marks what a reader senses with its ID, and passes it on. One thread runs `watch`."""

    def __init__(
        self,
        device: str,
        open_reader: Callable[[], Reader],
        clock: Clock,
        tags: TagBook,
        on_arrival: Callable[[Arrival], object],
        on_health: Callable[[Health], object],
    ) -> None:
        self.device = device
        self.tags = tags
        # Known once the reader has been opened.
        self.reader_name: str | None = None
        self._source = Source("reader")
        self._open_reader = open_reader
        self._errands: SimpleQueue[tuple[Callable[[Reader], Any], Future[Any]]] = SimpleQueue()
        self.watch = ReaderWatch(
            self._open,
            clock,
            on_arrival=lambda uids: on_arrival(Arrival(uids, self._source, tags, device)),
            on_health=lambda health: on_health(replace(health, device=device)),
            before_poll=self._run_errands,
        )

    def between_polls(self, errand: Callable[[Reader], Result]) -> Result:
        """Runs it on the reader's thread, with the reader to itself, and waits for it."""
        done: Future[Result] = Future()
        self._errands.put((errand, done))
        if not wait([done], _LONGEST_POLL_S).done and done.cancel():
            raise DeviceError(Text("The reader does not answer just now."))
        return done.result()

    def _open(self) -> Reader:
        reader = self._open_reader()
        self.reader_name = reader.info.name
        self._source = Source("reader", reader.info.simulated)
        return reader

    def _run_errands(self, reader: Reader) -> None:
        while not self._errands.empty():
            errand, done = self._errands.get()
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(errand(reader))
                except Exception as error:
                    done.set_exception(error)
