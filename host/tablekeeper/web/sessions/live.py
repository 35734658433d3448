"""The live part of a table's page. It is drawn once for all who see the same thing."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from fastapi import Request
from fastapi.sse import format_sse_event

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.guard import is_local
from tablekeeper.web.table_page import render_live
from tablekeeper.web.viewer import Viewer, recognise

# Lets the page tell a quiet table from a dead connection. A script cannot see the usual comment line.
_HEARTBEAT_S = 10
_HEARTBEAT = format_sse_event(data_str="null")
_RETRY_MS = 500


@dataclass(frozen=True)
class _Moment:
    """The table after one change, and all that has been drawn of it."""

    version: object
    snapshot: Snapshot
    # All that tells who a viewer is, but for their own request.
    guest_list: object = None
    events: dict[Viewer, bytes] = field(default_factory=dict)


class LivePage:
    """For the event loop only. One task waits for the next change on behalf of every open page.

    A page has no queue, so one that is stalled costs nothing, and then skips to the present.
    """

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._moment = _Moment(None, hosted.loop.snapshot)
        self._waiting: asyncio.Task[_Moment] | None = None
        self._has_remote_pages = False

    async def updates(self, request: Request) -> AsyncIterator[bytes]:
        yield format_sse_event(retry=_RETRY_MS)
        if not is_local(request):
            self._has_remote_pages = True
            await self._refresh_access()
        moment = await self._moment_after(None)
        viewer = recognise(request, moment.snapshot.stored, self._hosted)
        sent = None
        sent_at_s = 0.0
        while not self._hosted.changes.closed:
            event = self._drawn(moment, viewer)
            if event != sent or self._app.clock.now_s() - sent_at_s >= _HEARTBEAT_S:
                yield _HEARTBEAT if event == sent else event
                sent = event
                sent_at_s = self._app.clock.now_s()
            before = moment
            moment = await self._moment_after(before)
            if moment.guest_list != before.guest_list:
                viewer = recognise(request, moment.snapshot.stored, self._hosted)

    async def _refresh_access(self) -> None:
        # If the database has failed, the pages must go on, to say so.
        with suppress(TablekeeperError):
            await asyncio.to_thread(self._app.access.refresh)

    def _as_drawn_for(self, viewer: Viewer) -> Viewer:
        return viewer

    def _html(self, snapshot: Snapshot, viewer: Viewer) -> str:
        return render_live(self._app, self._hosted, snapshot, viewer)

    def _drawn(self, moment: _Moment, viewer: Viewer) -> bytes:
        viewer = self._as_drawn_for(viewer)
        if (event := moment.events.get(viewer)) is None:
            html = self._html(moment.snapshot, viewer)
            event = moment.events[viewer] = format_sse_event(data_str=json.dumps(html, ensure_ascii=False))
        return event

    async def _moment_after(self, seen: _Moment | None) -> _Moment:
        if self._moment is not seen and self._moment.version is self._hosted.changes.version:
            return self._moment
        if self._waiting is None or self._waiting.done():
            self._waiting = asyncio.create_task(self._next_moment())
        return await asyncio.shield(self._waiting)

    async def _next_moment(self) -> _Moment:
        """The same one again, if nothing has changed by the time of a heartbeat."""
        changes = self._hosted.changes
        try:
            async with asyncio.timeout(_HEARTBEAT_S):
                await changes.after(self._moment.version)
        except TimeoutError:
            return self._moment
        # The version is read first: a change in between then only costs a second drawing.
        version = changes.version
        if self._has_remote_pages:
            # So that a phone that has been locked out by a command sees no more of its hand.
            await self._refresh_access()
        snapshot = self._hosted.loop.snapshot
        stored = snapshot.stored
        seating = (stored.id, self._hosted.seats.askers(stored)) if stored else None
        guest_list = seating, self._app.access.stored, self._app.settings.current.table
        self._moment = _Moment(version, snapshot, guest_list)
        return self._moment
