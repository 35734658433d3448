"""Opens the data, starts the tables and their devices, and closes them all again."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import count

from tablekeeper.app.access import Access
from tablekeeper.app.changes import Changes
from tablekeeper.app.configured import configured_hardware
from tablekeeper.app.devices import Hardware
from tablekeeper.app.doctor.server import noting_health
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.seats import Seats
from tablekeeper.app.settings import Settings, SettingsFile
from tablekeeper.app.settings_file import tables_in_settings
from tablekeeper.app.stage_choices import show_on_stage
from tablekeeper.app.supervisor import Supervisor
from tablekeeper.app.virtual_table import VirtualTable
from tablekeeper.core.clock import Clock, SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import sole_server
from tablekeeper.core.names import name_key
from tablekeeper.core.words import Text
from tablekeeper.core.worker import Worker
from tablekeeper.devices.nfc.readers import is_bench
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.store import MatchStore, StoredMatch
from tablekeeper.records.tables import (
    MAIN_TABLE,
    MOST_TABLES,
    checked_table_name,
    forget_table,
    store_table,
    stored_tables,
)
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.table import Table


class App:
    """What all tables share, and the tables.

    `reader` stands in for the main table's. With `bench`, simulated devices stand in for all.
    """

    def __init__(
        self,
        database: Database,
        settings: SettingsFile,
        clock: Clock,
        *,
        lan: bool,
        bench: bool = False,
        reader: str | None = None,
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.lan = lan
        # Set by the server, once it listens for HTTPS too.
        self.http_port: int | None = None
        self.https_port: int | None = None
        self.store = MatchStore(database)
        self.tags = TagBook(database)
        self.access = Access(database, clock)
        # Replaced whole at each change, so that any thread may go through it.
        self.tables: Mapping[str, HostedTable] = {}
        self._bench = bench
        self._main_reader = reader
        self._changing_tables = threading.Lock()
        self._running: dict[str, ExitStack] = {}
        self._dates = Worker("dates", self.store.timestamps.keep_following)

    def open_tables(self) -> None:
        """The main one, those that were added earlier, and those that the settings name."""
        for name in (MAIN_TABLE, *stored_tables(self.store.database), *tables_in_settings()):
            if self.find_table(name) is None:
                self._open_table(name)

    def find_table(self, name: str) -> HostedTable | None:
        tables = self.tables
        alike = (hosted for hosted in tables.values() if name_key(hosted.name) == name_key(name))
        return tables.get(name) or next(alike, None)

    def add_table(self, name: str | None = None) -> HostedTable:
        """The table of that name, made if need be. With no name, the next number. It blocks."""
        with self._changing_tables:
            numbers = (str(number) for number in count(2) if self.find_table(str(number)) is None)
            name = next(numbers) if name is None else checked_table_name(name)
            if hosted := self.find_table(name):
                return hosted
            if len(self.tables) >= MOST_TABLES:
                raise InputError(
                    Text("A server has at most {most} tables. Close one first.", most=MOST_TABLES)
                )
            store_table(self.store.database, name)
            try:
                return self._open_table(name)
            except InputError:
                forget_table(self.store.database, name)
                raise

    def close_table(self, hosted: HostedTable) -> None:
        """Its match is set aside, and its joining code ends. It blocks."""
        with self._changing_tables:
            if hosted not in self.tables.values():
                return
            if name_key(hosted.name) in map(name_key, (MAIN_TABLE, *tables_in_settings())):
                raise InputError(
                    Text("The main table stays, and so does one that is named in the settings file.")
                )
            hosted.seats.dismiss_guests()
            show_on_stage(self.access, hosted.name, ())
            forget_table(self.store.database, hosted.name)
            self.tables = {name: other for name, other in self.tables.items() if other is not hosted}
            self._running.pop(hosted.name).close()
            # A start that was still queued there has put the table back.
            forget_table(self.store.database, hosted.name)

    def playing(self, match_id: str) -> tuple[HostedTable, StoredMatch] | None:
        """The table that this match is on, and the match as it stands there."""
        for hosted in self.tables.values():
            if (stored := hosted.loop.snapshot.stored) and stored.id == match_id:
                return hosted, stored
        return None

    def tables_by_match(self) -> dict[str, str]:
        """By the ID of each match that is on a table, that table's name."""
        return {
            stored.id: name for name, hosted in self.tables.items() if (stored := hosted.loop.snapshot.stored)
        }

    def close(self) -> None:
        with ExitStack() as closing_all:
            closing_all.callback(self._dates.close)
            for running in self._running.values():
                closing_all.push(running)

    def _open_table(self, name: str) -> HostedTable:
        """It resumes the match that was on it."""
        settings = self.settings if name == MAIN_TABLE else SettingsFile(name)
        reader = self._main_reader if name == MAIN_TABLE else None
        simulated = self._bench or is_bench(reader or settings.current.reader.device)

        def hardware_in(now: Settings) -> Hardware:
            if simulated:
                return Hardware(self.tags)
            chosen = now.reader.model_copy(update={"device": reader or now.reader.device})
            return configured_hardware(replace(now, reader=chosen), self.tags, self.clock)

        with ExitStack() as running:
            changes = running.enter_context(closing(Changes()))
            loop = running.enter_context(closing(TableLoop(Table(self.store, name))))
            loop.listen(lambda snapshot, cues: changes.announce())
            virtual = VirtualTable(loop, self.clock, settings, changes)
            supervisor = Supervisor(
                loop,
                self.clock,
                Hardware(self.tags),
                virtual.hardware,
                changes.announce,
                always_simulated=simulated,
            )
            running.callback(supervisor.close)
            running.callback(virtual.pause)
            supervisor.use(hardware_in(settings.current))
            self._running[name] = running.pop_all()

        def restart_devices() -> None:
            supervisor.use(hardware_in(settings.reload()))

        seats = Seats(self.access, name)
        hosted = HostedTable(name, settings, loop, changes, seats, supervisor, virtual, restart_devices)
        self.tables = {**self.tables, name: hosted}
        return hosted


@contextmanager
def open_app(
    *, reader: str | None = None, bench: bool = False, lan: bool = False, clock: Clock | None = None
) -> Iterator[App]:
    settings = SettingsFile()
    if bench and reader and not is_bench(reader):
        raise InputError(Text("--bench uses no real reader. Leave out either --bench or --reader."))
    with (
        sole_server(database_path().parent),
        closing(Database(database_path())) as database,
        closing(App(database, settings, clock or SystemClock(), lan=lan, bench=bench, reader=reader)) as app,
    ):
        app.open_tables()
        with noting_health(app.tables[MAIN_TABLE].loop, database_path().parent):
            yield app
