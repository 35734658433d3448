"""Opens the data, starts the tables and their devices, and closes them all again."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from tablekeeper.app.access import Access
from tablekeeper.app.changes import Changes
from tablekeeper.app.configured import configured_hardware
from tablekeeper.app.devices import Hardware
from tablekeeper.app.doctor.server import noting_health
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.seats import Seats
from tablekeeper.app.settings import Settings, SettingsFile
from tablekeeper.app.supervisor import Supervisor
from tablekeeper.app.virtual_table import VirtualTable
from tablekeeper.core.clock import Clock, SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import sole_server
from tablekeeper.core.words import Text
from tablekeeper.core.worker import Worker
from tablekeeper.devices.nfc.readers import is_bench
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.store import MAIN_TABLE, MatchStore, StoredMatch
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.table import Table


class App:
    """What all tables share, and the tables."""

    def __init__(self, database: Database, settings: SettingsFile, clock: Clock, *, lan: bool) -> None:
        self.settings = settings
        self.clock = clock
        self.lan = lan
        self.store = MatchStore(database)
        self.tags = TagBook(database)
        self.access = Access(database, clock)
        self.tables: dict[str, HostedTable] = {}
        self._opened = ExitStack()
        self._opened.enter_context(closing(Worker("dates", self.store.timestamps.keep_following)))

    def add_table(
        self, name: str, hardware_in: Callable[[Settings], Hardware], *, always_simulated: bool = False
    ) -> HostedTable:
        """It resumes the match that was on it. `hardware_in` finds its real devices in the settings."""
        changes = Changes()
        loop = self._opened.enter_context(closing(TableLoop(Table(self.store, name))))
        loop.listen(lambda snapshot, cues: changes.announce())
        virtual = VirtualTable(loop, self.clock, self.settings, changes)
        supervisor = Supervisor(
            loop,
            self.clock,
            Hardware(self.tags),
            virtual.hardware,
            changes.announce,
            always_simulated=always_simulated,
        )
        self._opened.callback(supervisor.close)
        self._opened.callback(virtual.pause)
        supervisor.use(hardware_in(self.settings.current))

        def restart_devices() -> None:
            supervisor.use(hardware_in(self.settings.reload()))

        seats = Seats(self.access, name)
        self.tables[name] = HostedTable(name, loop, changes, seats, supervisor, virtual, restart_devices)
        return self.tables[name]

    def playing(self, match_id: str) -> tuple[HostedTable, StoredMatch] | None:
        """The table that this match is on, and the match as it stands there."""
        for hosted in self.tables.values():
            if (stored := hosted.loop.snapshot.stored) and stored.id == match_id:
                return hosted, stored
        return None

    def close(self) -> None:
        self._opened.close()


@contextmanager
def open_app(
    *, reader: str | None = None, bench: bool = False, lan: bool = False, clock: Clock | None = None
) -> Iterator[App]:
    """`reader` stands in for the one in the settings. With `bench`, simulated devices stand in for all."""
    settings = SettingsFile()
    has_bench_reader = is_bench(reader or settings.current.reader.device)
    if bench and reader and not has_bench_reader:
        raise InputError(Text("--bench uses no real reader. Leave out either --bench or --reader."))
    simulated = bench or has_bench_reader

    def hardware_in(now: Settings) -> Hardware:
        chosen = now.reader.model_copy(update={"device": reader or now.reader.device})
        if simulated:
            return Hardware(app.tags)
        return configured_hardware(replace(now, reader=chosen), app.tags, app.clock)

    with (
        sole_server(database_path().parent),
        closing(Database(database_path())) as database,
        closing(App(database, settings, clock or SystemClock(), lan=lan)) as app,
    ):
        main = app.add_table(MAIN_TABLE, hardware_in, always_simulated=simulated)
        with noting_health(main.loop, database_path().parent):
            yield app
