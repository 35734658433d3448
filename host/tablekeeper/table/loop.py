"""The thread that owns the table. Everything else queues work for it, and reads its snapshots."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from tablekeeper.core.errors import TablekeeperError
from tablekeeper.games.values import Cue
from tablekeeper.table.leases import Lease
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.table.table import Table

Result = TypeVar("Result")
# Called after every piece of work. What it changes is published in the same snapshot.
Follower = Callable[[Table], None]
# Called with every new snapshot, so it must not block.
Listener = Callable[[Snapshot, Sequence[Cue]], None]

_LEASE_CHECK_S = 0.1
_log = logging.getLogger(__name__)


class TableLoop:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._followers: list[Follower] = []
        self._listeners: list[Listener] = []
        self._queue: SimpleQueue[tuple[Callable[[Table], Any], Future[Any]] | None] = SimpleQueue()
        self._queueing = threading.Lock()
        self._is_closed = False
        self.snapshot = table.snapshot
        self._thread = threading.Thread(target=self._serve, name=f"table {table.name}", daemon=True)
        self._thread.start()

    def call(self, work: Callable[[Table], Result]) -> Future[Result]:
        """The future is done once the snapshot shows what the work did."""
        done: Future[Result] = Future()
        with self._queueing:
            if self._is_closed:
                raise RuntimeError("the table is closed")
            self._queue.put((work, done))
        return done

    def post(self, work: Callable[[Table], object]) -> None:
        """For devices, which do not wait for an answer, and may sense one last thing during shutdown."""
        with suppress(RuntimeError):
            self.call(work).add_done_callback(_log_failure)

    def lend(self, lease: Lease) -> Lease:
        self.post(lambda table: table.lend(lease))
        return lease

    def follow(self, follower: Follower) -> None:
        self.post(lambda _: self._followers.append(follower))

    def stop_following(self, follower: Follower) -> None:
        self.post(lambda _: self._followers.remove(follower))

    def listen(self, listener: Listener) -> None:
        """The listener is first told how things stand."""

        def add(_: Table) -> None:
            self._listeners.append(listener)
            listener(self.snapshot, ())

        self.post(add)

    def stop_listening(self, listener: Listener) -> None:
        self.post(lambda _: self._listeners.remove(listener))

    def close(self) -> None:
        """Finishes the work that is queued."""
        with self._queueing:
            self._is_closed = True
            self._queue.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while True:
            try:
                job = self._queue.get(timeout=_LEASE_CHECK_S if self.snapshot.leases else None)
            except Empty:
                self._publish()
                continue
            if job is None:
                return
            self._run(*job)

    def _run(self, work: Callable[[Table], Result], done: Future[Result]) -> None:
        if not done.set_running_or_notify_cancel():
            return
        try:
            result = work(self._table)
        except Exception as error:
            self._publish()
            done.set_exception(error)
        else:
            self._publish()
            done.set_result(result)

    def _publish(self) -> None:
        for follower in (Table.keep_pending, Table.expire_leases, *self._followers):
            with _logging_failure():
                follower(self._table)
        cues = self._table.take_cues()
        if cues or self._table.snapshot is not self.snapshot:
            self.snapshot = self._table.snapshot
            for listener in self._listeners:
                with _logging_failure():
                    listener(self.snapshot, cues)


@contextmanager
def _logging_failure() -> Iterator[None]:
    """A broken output must not turn a stored event into a failed request."""
    try:
        yield
    except TablekeeperError as error:
        _log.error("%s", error)
    except Exception:
        _log.exception("An output failed")


def _log_failure(done: Future[object]) -> None:
    if error := done.exception():
        _log.error("The table could not use what a device sensed: %s", error)
