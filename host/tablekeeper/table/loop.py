"""The thread that owns the table. Everything else queues work for it, and reads its snapshots."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from tablekeeper.core.errors import TablekeeperError
from tablekeeper.games.values import Cue
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.table.table import Table

Result = TypeVar("Result")
# Called on the loop's thread after every change, so it must not block.
Listener = Callable[[Snapshot, Sequence[Cue]], None]

_log = logging.getLogger(__name__)


class TableLoop:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="table")
        self._listeners: tuple[Listener, ...] = ()
        self.snapshot = table.snapshot

    def call(self, work: Callable[[Table], Result]) -> Future[Result]:
        return self._thread.submit(self._run, work)

    def post(self, work: Callable[[Table], object]) -> None:
        """For devices, which do not wait for an answer, and may sense one last thing during shutdown."""
        with suppress(RuntimeError):
            self.call(work).add_done_callback(_log_failure)

    def listen(self, listener: Listener) -> None:
        """The listener is first told how things stand."""

        def add(_: Table) -> None:
            self._listeners += (listener,)
            listener(self.snapshot, ())

        self.post(add)

    def stop_listening(self, listener: Listener) -> None:
        def remove(_: Table) -> None:
            self._listeners = tuple(other for other in self._listeners if other != listener)

        self.post(remove)

    def close(self) -> None:
        self._thread.shutdown()

    def _run(self, work: Callable[[Table], Result]) -> Result:
        try:
            return work(self._table)
        finally:
            snapshot, cues = self._table.snapshot, self._table.take_cues()
            if cues or snapshot is not self.snapshot:
                self.snapshot = snapshot
                self._tell_listeners(cues)

    def _tell_listeners(self, cues: Sequence[Cue]) -> None:
        for listener in self._listeners:
            try:
                listener(self.snapshot, cues)
            except TablekeeperError as error:
                _log.error("%s", error)
            except Exception:
                # A broken output must not turn a stored event into a failed request.
                _log.exception("An output failed")


def _log_failure(done: Future[object]) -> None:
    if error := done.exception():
        _log.error("The table could not use what a device sensed: %s", error)
