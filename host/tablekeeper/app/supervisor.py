"""Decides which devices run at a table, and starts and stops them on a thread of its own.

Where a real device is configured, the real ones run and the bench never does. Where none is, the bench's
run while a virtual match is on the table. With `always_simulated`, they run all the time.
"""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from tablekeeper.app.devices import Devices, Hardware
from tablekeeper.core.clock import Clock
from tablekeeper.games.values import Cue
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.snapshot import Snapshot

_log = logging.getLogger(__name__)


class Supervisor:
    def __init__(
        self,
        loop: TableLoop,
        clock: Clock,
        nothing: Hardware,
        simulated: Callable[[], Hardware],
        on_change: Callable[[], None],
        *,
        always_simulated: bool,
    ) -> None:
        self._loop = loop
        self._clock = clock
        self._nothing = nothing
        self._simulated = simulated
        self._on_change = on_change
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="supervisor")
        self._runs_bench = False
        self._was_virtual_match = False
        self.always_simulated = always_simulated
        self.offers_bench = False
        self.devices = Devices(nothing, loop, clock)
        loop.listen(self._follow)

    @property
    def is_simulating(self) -> bool:
        return self._runs_bench and self.wants_bench(self._loop.snapshot)

    def wants_bench(self, snapshot: Snapshot) -> bool:
        is_virtual_match = snapshot.stored is not None and snapshot.stored.bench
        return self.offers_bench and (self.always_simulated or is_virtual_match)

    def use(self, real: Hardware) -> None:
        """Starts the devices afresh, and waits for that."""
        self._thread.submit(self._use, real).result()
        self._loop.call(lambda _: None).result()

    def stop(self) -> None:
        """Frees every device, until the next `use`."""
        self._thread.submit(self._stop).result()
        self._loop.call(lambda _: None).result()

    def settled(self) -> Future[None]:
        """Done once the right devices run for the match that is now on the table."""
        return self._thread.submit(self._switch)

    def close(self) -> None:
        self._loop.stop_listening(self._follow)
        self.stop()
        self._thread.shutdown()

    def _follow(self, snapshot: Snapshot, cues: Sequence[Cue]) -> None:
        is_virtual_match = snapshot.stored is not None and snapshot.stored.bench
        if is_virtual_match != self._was_virtual_match:
            self._was_virtual_match = is_virtual_match
            with suppress(RuntimeError):  # It has been closed.
                self.settled().add_done_callback(_log_failure)

    def _use(self, real: Hardware) -> None:
        self._stop()
        if self.always_simulated or real.is_empty:
            self.offers_bench = True
            self._switch()
        else:
            self.devices = Devices(real, self._loop, self._clock)
            self._on_change()

    def _stop(self) -> None:
        self.offers_bench = False
        self._close_devices()

    def _switch(self) -> None:
        bench = self._simulated() if self.wants_bench(self._loop.snapshot) else None
        running = self.devices.readers.keys() if self._runs_bench else None
        if running == (bench.readers.keys() if bench else None):
            return
        if self._runs_bench:
            self._close_devices()
        if bench:
            # Until they have stopped, they must not reach a real match that has followed theirs.
            self.devices = Devices(bench, self._loop, self._clock, serves=self.wants_bench)
            self._runs_bench = True
        self._on_change()

    def _close_devices(self) -> None:
        running = self.devices
        self._runs_bench = False
        self.devices = Devices(self._nothing, self._loop, self._clock)
        running.close()


def _log_failure(done: Future[None]) -> None:
    if error := done.exception():
        _log.error("The simulated devices could not be started or stopped: %s", error)
