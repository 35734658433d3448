"""The live part of a table's page. It is drawn once for all who see the same thing."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from fastapi import Request
from fastapi.sse import format_sse_event

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.guard import is_local
from tablekeeper.web.table_page import render_live
from tablekeeper.web.viewer import Viewer, recognise

# Lets the page tell a quiet table from a dead connection. A script cannot see the usual comment line.
_HEARTBEAT_S = 10
_HEARTBEAT = format_sse_event(data_str="null")
_RETRY_MS = 500


@dataclass(frozen=True)
class _Drawings:
    """All that has been drawn since one change."""

    version: object
    snapshot: Snapshot
    events: dict[Viewer, bytes] = field(default_factory=dict)


class LivePage:
    """For the event loop only."""

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._drawings = _Drawings(None, hosted.loop.snapshot)
        self._refreshing: tuple[object, asyncio.Future[None]] | None = None

    async def updates(self, request: Request) -> AsyncIterator[bytes]:
        changes = self._hosted.changes
        yield format_sse_event(retry=_RETRY_MS)
        sent = None
        is_remote = not is_local(request)
        with changes.flag() as changed:
            while not changes.closed:
                try:
                    async with asyncio.timeout(_HEARTBEAT_S):
                        await changed.wait()
                except TimeoutError:
                    yield _HEARTBEAT
                    continue
                changed.clear()
                if is_remote:
                    await self._refresh_access()
                if (event := self._event_for(request)) != sent:
                    sent = event
                    yield event

    async def _refresh_access(self) -> None:
        """Once for each change, so that a phone that has been locked out sees no more of its hand."""
        version = self._hosted.changes.version
        if self._refreshing is None or self._refreshing[0] is not version:
            self._refreshing = (
                version,
                asyncio.get_running_loop().run_in_executor(None, self._app.access.refresh),
            )
        await asyncio.shield(self._refreshing[1])

    def _event_for(self, request: Request) -> bytes:
        # The version is read first: a change in between then only costs a second drawing.
        version = self._hosted.changes.version
        if self._drawings.version is not version:
            self._drawings = _Drawings(version, self._hosted.loop.snapshot)
        drawn = self._drawings
        viewer = recognise(request, drawn.snapshot.stored)
        if viewer not in drawn.events:
            html = render_live(self._app, self._hosted, drawn.snapshot, viewer)
            drawn.events[viewer] = format_sse_event(data_str=json.dumps(html, ensure_ascii=False))
        return drawn.events[viewer]
