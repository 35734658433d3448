"""One table of the server, with all that belongs to it alone."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from tablekeeper.app.changes import Changes
from tablekeeper.app.devices import Devices
from tablekeeper.app.seats import Seats
from tablekeeper.app.settings import SettingsFile
from tablekeeper.app.supervisor import Supervisor
from tablekeeper.app.virtual_table import VirtualTable
from tablekeeper.records.database import StorageError
from tablekeeper.records.store import StoredMatch
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.table import Table

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class HostedTable:
    name: str
    # Its own devices' sections. `App.settings` has those that all tables share.
    settings: SettingsFile
    loop: TableLoop
    changes: Changes
    seats: Seats
    supervisor: Supervisor
    virtual: VirtualTable
    # Reads the settings again and starts what they name. It blocks, so not for the event loop.
    restart_devices: Callable[[], None]

    @property
    def devices(self) -> Devices:
        return self.supervisor.devices

    @property
    def unfinished(self) -> StoredMatch | None:
        """The real match that another would set aside."""
        stored = self.loop.snapshot.stored
        return stored if stored and not (stored.bench or stored.match.outcome.finished) else None

    async def ask(self, work: Callable[[Table], Result]) -> Result:
        return await asyncio.wrap_future(self.loop.call(work))

    async def change_match(self, work: Callable[[Table], StoredMatch]) -> StoredMatch:
        """Also waits until the right devices run for the new match."""

        def change_and_seat(table: Table) -> StoredMatch:
            stored = work(table)
            # The match itself is stored, and its players can still tap their names.
            with suppress(StorageError):
                self.seats.carry_over(stored)
            return stored

        stored = await self.ask(change_and_seat)
        await asyncio.wrap_future(self.supervisor.settled())
        return stored
