"""The table's page, and the stream that keeps it current."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.sse import EventSourceResponse
from markupsafe import Markup

from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.rendering import page
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.live import LivePage
from tablekeeper.web.start_page import start_page
from tablekeeper.web.table_page import render_live
from tablekeeper.web.viewer import Viewing, recognise

open_router = APIRouter(include_in_schema=False)


@open_router.get("/")
async def table_page(request: Request, app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    snapshot = hosted.loop.snapshot
    if snapshot.stored is None and viewer.is_table:
        return await asyncio.to_thread(start_page, app, hosted, viewer)
    # Again, since a seat belongs to the match of this very snapshot.
    viewer = recognise(request, snapshot.stored)
    game = snapshot.stored.match.game if snapshot.stored else None
    return page("table.html", viewer, game, live=Markup(render_live(app, hosted, snapshot, viewer)))


@open_router.get("/page/stream")
async def stream(request: Request, live: Annotated[LivePage, table_session(LivePage)]) -> Response:
    return EventSourceResponse(live.updates(request))
