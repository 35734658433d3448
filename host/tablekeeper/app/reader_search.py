"""Runs every reader that can be found, set up or not, so that a card can show which lies at which seat.

Nothing else may hold the readers meanwhile. One that is plugged in later joins in.
"""

import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, closing
from functools import partial

from tablekeeper.app.device_owners import device_key
from tablekeeper.app.seat_order import SeatOrder
from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.health import Health
from tablekeeper.core.worker import Worker
from tablekeeper.devices.nfc.checks import failed_health
from tablekeeper.devices.nfc.readers import Address, discover
from tablekeeper.devices.nfc.settings import ReaderSettings

_LOOK_EVERY_S = 0.5
_RETRY_S = 1.0


class ReaderSearch:
    """`saved` holds this table's readers with their settings, and `in_use` the other tables' devices."""

    def __init__(
        self,
        order: SeatOrder,
        lock: threading.Lock,
        saved: Mapping[Address, ReaderSettings],
        in_use: Collection[str],
        clock: Clock,
    ) -> None:
        self._order = order
        self._lock = lock
        self._saved = saved
        self._in_use = in_use
        self._clock = clock
        self.faults: dict[str, Health] = {}
        self.names: list[str] = []

    @property
    def working(self) -> list[str]:
        return list(filter(self._order.is_listening_to, self.names))

    def run(self, is_wanted: Callable[[], bool], stop: threading.Event) -> None:
        workers: dict[Address, Worker] = {}
        try:
            while is_wanted() and not stop.is_set():
                found = self._addresses()
                for address in workers.keys() - found:
                    workers.pop(address).close()
                for address in found - workers.keys():
                    workers[address] = Worker("reader search", partial(self._poll, address))
                self.names = sorted(map(str, workers))
                stop.wait(_LOOK_EVERY_S)
        finally:
            with ExitStack() as closing_all:
                for worker in workers.values():
                    closing_all.callback(worker.close)

    def _addresses(self) -> set[Address]:
        """A reader that is set up keeps its name, as a chip must not be opened twice."""
        through_libusb = next((address for address in self._saved if address.driver.bus == "usb"), None)
        found = discover(through_libusb or next(iter(self._saved), None))
        by_identity = {address.identity: address for address in (*found, *self._saved)}
        if any(bus == "pcsc" and port for bus, port in by_identity):
            # With no name it would be one of those a second time.
            by_identity.pop(("pcsc", ""), None)
        return {address for address in by_identity.values() if device_key(str(address)) not in self._in_use}

    def _poll(self, address: Address, stop: threading.Event) -> None:
        name = str(address)
        is_a_reader = address in self._saved
        while not stop.is_set():
            try:
                with closing(address.open(self._saved.get(address, ReaderSettings()), self._clock)) as reader:
                    is_a_reader = True
                    self.faults.pop(name, None)
                    while not stop.is_set():
                        uids = reader.poll().uids
                        with self._lock:
                            self._order.note_poll(name, uids)
            except DeviceError as error:
                # An RC522 or a PC/SC reader is tried on a guess, so its absence is no news.
                if is_a_reader or address.driver.bus == "serial":
                    self.faults[name] = failed_health(name, error)
            with self._lock:
                self._order.forget_polls(name)
            # Whatever else is on a serial adapter is greeted only once.
            stop.wait(_RETRY_S if is_a_reader or address.driver.bus != "serial" else None)
        self.faults.pop(name, None)
