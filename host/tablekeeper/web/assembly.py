"""Opens the data, starts the loop and the devices, and closes them all again."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from tablekeeper.app.configured import configured_hardware
from tablekeeper.app.devices import Devices, Hardware
from tablekeeper.app.doctor.server import noting_health
from tablekeeper.app.settings_file import read_section
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.locks import sole_server
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.store import MatchStore
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.table import Table
from tablekeeper.web.access import Access
from tablekeeper.web.bench_rig import BenchRig
from tablekeeper.web.changes import Changes
from tablekeeper.web.services import Services
from tablekeeper.web.settings import TableSettings
from tablekeeper.web.virtual_table import VirtualTable


@contextmanager
def open_services(*, reader: str | None = None, bench: bool = False, lan: bool = False) -> Iterator[Services]:
    """`reader` stands in for the one in the settings. With `bench`, simulated devices stand in for all."""
    settings, clock = read_section("table", TableSettings), SystemClock()
    with ExitStack() as stack:
        stack.enter_context(sole_server(database_path().parent))
        database = stack.enter_context(closing(Database(database_path())))
        store, tags, changes = MatchStore(database), TagBook(database), Changes()
        loop = stack.enter_context(closing(TableLoop(Table(store))))
        loop.listen(lambda snapshot, cues: changes.announce())
        stack.enter_context(noting_health(loop, database_path().parent))
        devices = Devices(loop, clock)
        virtual = VirtualTable(loop, devices, BenchRig(clock), changes, always_open=bench)
        stack.callback(virtual.close)

        def restart_devices() -> None:
            chosen = read_section("reader", ReaderSettings)
            chosen = chosen.model_copy(update={"device": reader or chosen.device})
            hardware = Hardware(tags) if bench else configured_hardware(chosen, tags, clock)
            loop.call(lambda table: virtual.use_real(hardware)).result()

        restart_devices()
        access = Access(database, clock)
        yield Services(loop, store, tags, settings, changes, devices, restart_devices, virtual, access, lan)
