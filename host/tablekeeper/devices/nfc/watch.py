"""Keeps a reader open, and reports each arrival of a tag once."""

import threading
from collections.abc import Callable

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.checks import failed_health, reader_health
from tablekeeper.devices.nfc.interface import Inventory, PushingReader, Reader
from tablekeeper.devices.nfc.presence import Presence

# Tags seen in the first polls after opening were lying there already. One poll could miss them.
SETTLING_POLLS = 8
_FIRST_RETRY_S = 0.1
_LONGEST_RETRY_S = 2.0
_NAP_S = 0.05


class ReaderWatch:
    """The reader is reported healthy once it has settled: from then on, every new tag is an arrival."""

    def __init__(
        self,
        open_reader: Callable[[], Reader],
        clock: Clock,
        on_arrival: Callable[[tuple[str, ...]], object],
        on_health: Callable[[Health], object],
        report_resting: bool = False,
        before_poll: Callable[[Reader], object] = lambda _: None,
        on_poll: Callable[[Inventory, bool], object] = lambda found, is_pushed: None,
    ) -> None:
        self._open_reader = open_reader
        self._clock = clock
        self._on_arrival = on_arrival
        self._on_health = on_health
        self._before_poll = before_poll
        self._on_poll = on_poll
        self._settling_polls = 0 if report_resting else SETTLING_POLLS
        self._presence = Presence()
        self._reader: Reader | None = None
        self._pushing: PushingReader | None = None
        self._polls = 0
        self._simulated = False
        self._retry_at_s = clock.now_s()
        self._retry_after_s = _FIRST_RETRY_S
        self.health: Health | None = None
        self.outages = 0

    def run(self, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                try:
                    self.step()
                except Exception as error:
                    # A library's own error must not end the thread while the reader still shows as well.
                    self._lose(
                        DeviceError(Text("The reader failed ({reason}). Trying again.", reason=repr(error)))
                    )
        finally:
            self.close()

    def step(self) -> None:
        """One poll or one short wait, or a nap while a lost reader waits for its next try."""
        if self._clock.now_s() < self._retry_at_s:
            self._clock.sleep(_NAP_S)
            return
        try:
            reader = self._reader or self._open()
            self._before_poll(reader)
            arrivals = self._wait(self._pushing) if self._pushing else self._poll(reader)
        except DeviceError as error:
            self._lose(error)
            return
        for uids in arrivals:
            self._on_arrival(uids)

    def settle_again(self) -> None:
        """After the reader was used for something else, what lies on it has not just arrived."""
        self._polls = 0

    def close(self) -> None:
        reader = self._reader
        self._reader = None
        if reader is not None:
            reader.close()

    def _poll(self, reader: Reader) -> list[tuple[str, ...]]:
        found = reader.poll()
        self._polls += 1
        self._on_poll(found, False)
        if self._polls >= self._settling_polls:
            self._report(reader_health(reader))
        if self._polls <= self._settling_polls:
            self._presence.note_resting(found, self._clock.now_s())
            return []
        self._retry_after_s = _FIRST_RETRY_S
        return self._presence.arrivals(found, self._clock.now_s())

    def _wait(self, reader: PushingReader) -> list[tuple[str, ...]]:
        uids = reader.wait_for_arrival(_NAP_S)
        self._on_poll(Inventory(uids), True)
        self._report(reader_health(reader))
        self._retry_after_s = _FIRST_RETRY_S
        return [uids] if uids else []

    def _open(self) -> Reader:
        self._reader = self._open_reader()
        self._simulated = self._reader.info.simulated
        self._pushing = self._reader if isinstance(self._reader, PushingReader) else None
        self._polls = 0
        return self._reader

    def _lose(self, error: DeviceError) -> None:
        self.close()
        self.outages += self.health is None or self.health.ok
        self._retry_at_s = self._clock.now_s() + self._retry_after_s
        self._retry_after_s = min(2 * self._retry_after_s, _LONGEST_RETRY_S)
        self._report(failed_health("reader", error, self._simulated))

    def _report(self, health: Health) -> None:
        if health != self.health:
            self.health = health
            self._on_health(health)
