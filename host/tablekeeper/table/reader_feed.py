"""Joins one tag reader to the table."""

import math
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, TypeVar

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Inventory, Reader
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.devices.nfc.watch import ReaderWatch
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.arrivals import Arrival
from tablekeeper.table.device_ids import seat_of
from tablekeeper.table.mats import MatPoll

Result = TypeVar("Result")
_LONGEST_POLL_S = 3.0
_EMPTY_AFTER_S = 1.0
_EMPTY_POLL_EVERY_S = 0.25
_PUSHED_TAG_LIES_S = 3.0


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
        on_poll: Callable[[MatPoll], object] = lambda _: None,
    ) -> None:
        self.device = device
        self.tags = tags
        # Known once the reader has been opened.
        self.reader_name: str | None = None
        self._source = Source("reader")
        self._open_reader = open_reader
        self._errands: SimpleQueue[tuple[Callable[[Reader], Any], Future[Any]]] = SimpleQueue()
        seat = seat_of(device)
        self._mat = None if seat is None else MatFeed(seat, clock, tags, on_poll)
        self.watch = ReaderWatch(
            self._open,
            clock,
            on_arrival=lambda uids: on_arrival(Arrival(uids, self._source, tags, device)),
            on_health=lambda health: on_health(replace(health, device=device)),
            before_poll=self._run_errands,
            on_poll=self._polled,
        )

    def between_polls(self, errand: Callable[[Reader], Result]) -> Result:
        """Runs it on the reader's thread, with the reader to itself, and waits for it."""
        done: Future[Result] = Future()
        self._errands.put((errand, done))
        if not wait([done], _LONGEST_POLL_S).done and done.cancel():
            raise DeviceError(Text("The reader does not answer just now."))
        return done.result()

    def _polled(self, found: Inventory, is_pushed: bool) -> None:
        if self._mat:
            self._mat.pass_on(found, is_pushed, self._source)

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


class MatFeed:
    """A seat's polls, for a table that must know how long a card lay. Those of an empty mat are thinned."""

    def __init__(self, seat: int, clock: Clock, tags: TagBook, on_poll: Callable[[MatPoll], object]) -> None:
        self._seat = seat
        self._clock = clock
        self._tags = tags
        self._on_poll = on_poll
        self._read_s = -math.inf
        self._passed_s = -math.inf
        self._pushed_s: dict[str, float] = {}

    def pass_on(self, found: Inventory, is_pushed: bool, source: Source) -> None:
        now_s = self._clock.now_s()
        # A phone that lies on the mat shows a new UID at every read.
        uids = tuple(uid for uid in found.uids if not is_random_uid(uid))
        uids = self._lately_pushed(uids, now_s) if is_pushed else uids
        if uids:
            self._read_s = now_s
        elif found.unclear or found.may_be_deaf:
            return  # That is no sign of a lift.
        if now_s - self._read_s < _EMPTY_AFTER_S or now_s - self._passed_s >= _EMPTY_POLL_EVERY_S:
            self._passed_s = now_s
            self._on_poll(MatPoll(self._seat, uids, now_s, is_pushed, source, self._tags))

    def _lately_pushed(self, uids: tuple[str, ...], now_s: float) -> tuple[str, ...]:
        pushed_s = self._pushed_s | dict.fromkeys(uids, now_s)
        self._pushed_s = {uid: at_s for uid, at_s in pushed_s.items() if now_s - at_s < _PUSHED_TAG_LIES_S}
        return tuple(self._pushed_s)
