"""The guided set-up of the seats' readers. The table's devices are stopped only while its page is open."""

import threading
from contextlib import suppress

from tablekeeper.app.doctor.device_settings import DeviceSettings
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.reader_search import ReaderSearch
from tablekeeper.app.seat_order import SeatOrder, what_changed
from tablekeeper.app.settings_file import devices_of_other_tables
from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.phone import PHONE
from tablekeeper.devices.nfc.readers import is_phone, parse_address
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.table.leases import PAGE_SILENCE_S

FEWEST_SEATS = 2


class SeatGuide:
    """What has been learnt is kept through a pause."""

    def __init__(self, hosted: HostedTable, clock: Clock) -> None:
        self._hosted = hosted
        self._clock = clock
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()
        self._heard_s = clock.now_s()
        self.order = SeatOrder()
        # None while paused.
        self.search: ReaderSearch | None = None

    def listen(self, settings: DeviceSettings) -> None:
        self.pause()
        saved = {parse_address(reader.device): reader for reader in _wired_readers(settings)}
        in_use = devices_of_other_tables(self._hosted.name)
        self._hosted.supervisor.stop()
        self.heard_from_the_page()
        self.search = ReaderSearch(self.order, self._lock, saved, in_use, self._clock)
        self._stop.clear()
        self._thread = threading.Thread(target=self._run, args=[self.search], name="seat guide", daemon=True)
        self._thread.start()

    def pause(self) -> None:
        """Waits until the table has its devices back."""
        self._stop.set()
        if thread := self._thread:
            thread.join()

    def heard_from_the_page(self) -> None:
        self._heard_s = self._clock.now_s()

    def add_phone(self) -> None:
        with self._lock:
            self.order.add(PHONE)

    def back(self) -> None:
        with self._lock:
            self.order.back()

    def save(self, settings: DeviceSettings) -> list[Text]:
        """What has changed. Each reader keeps its own settings, and the pad's may become a seat's."""
        names = self.order.readers
        if len(names) < FEWEST_SEATS:
            raise InputError(Text("Lay a card at two seats or more first."))
        kept = {
            str(parse_address(reader.device)): reader.model_dump(exclude_defaults=True)
            for reader in _wired_readers(settings)
        }
        before = {
            seat: str(address) for seat, address in settings.seat_addresses.items() if str(address) != PHONE
        }
        changes = what_changed(before, names)
        if str(settings.reader_address) in set(names) - {PHONE}:
            self._hosted.settings.save("reader", {"device": None})
            changes.append(Text("The pad's reader is a seat's now, so there is no pad."))
        self._hosted.settings.save_seat_readers(
            [{**kept.get(name, {}), "device": name, "seat": seat} for seat, name in enumerate(names)]
        )
        return changes

    def _run(self, search: ReaderSearch) -> None:
        try:
            search.run(lambda: self._clock.now_s() - self._heard_s < PAGE_SILENCE_S, self._stop)
        finally:
            # The table may have been closed meanwhile, or its settings broken, which the page then says.
            with suppress(RuntimeError, InputError):
                self._hosted.restart_devices()
            self.search = None


def _wired_readers(settings: DeviceSettings) -> list[ReaderSettings]:
    readers = [*([settings.reader] if settings.reader_address else []), *settings.readers.root]
    return [reader for reader in readers if not is_phone(reader.device)]
