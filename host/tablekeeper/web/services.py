"""What the routes work with."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from tablekeeper.app.devices import Devices
from tablekeeper.records.store import MatchStore, StoredMatch
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.table import Table
from tablekeeper.web.access import Access, Purpose
from tablekeeper.web.addresses import lan_url
from tablekeeper.web.changes import Changes
from tablekeeper.web.settings import TableSettings
from tablekeeper.web.virtual_table import VirtualTable

Result = TypeVar("Result")


@dataclass(frozen=True)
class Services:
    loop: TableLoop
    store: MatchStore
    tags: TagBook
    settings: TableSettings
    changes: Changes
    devices: Devices
    # Reads the settings again and starts what they name. It blocks, so not for the event loop.
    restart_devices: Callable[[], None]
    virtual: VirtualTable
    access: Access
    lan: bool

    def invitation(self, purpose: Purpose, port: int) -> str:
        return f"{lan_url(port)}/{purpose}/{self.access.code(purpose)}"

    async def ask(self, work: Callable[[Table], Result]) -> Result:
        return await asyncio.wrap_future(self.loop.call(work))

    async def find(self, match_id: str) -> StoredMatch:
        """A match that is not on the table is replayed on another thread, so that play does not wait."""
        stored = self.loop.snapshot.stored
        if stored and stored.id == match_id:
            return await self.ask(lambda table: table.find(match_id))
        return await asyncio.to_thread(self.store.load, match_id)


async def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Served = Annotated[Services, Depends(services_of)]
