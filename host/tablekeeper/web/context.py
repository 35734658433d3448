"""What a route works with: the program, and the request's table."""

from typing import Annotated

from fastapi import Depends, Request

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.words import Text
from tablekeeper.records.store import MAIN_TABLE, StoredMatch
from tablekeeper.web.failures import Failure


def app_of(request: Request) -> App:
    app: App = request.app.state.program
    return app


def table_of(request: Request) -> HostedTable:
    return app_of(request).tables[MAIN_TABLE]


def match_on(hosted: HostedTable) -> StoredMatch:
    if stored := hosted.loop.snapshot.stored:
        return stored
    raise Failure(409, "no_match", Text("No match is on the table. Start one first."))


# FastAPI would send a plain function to another thread.


async def _app(request: Request) -> App:
    return app_of(request)


async def _table(request: Request) -> HostedTable:
    return table_of(request)


TheApp = Annotated[App, Depends(_app)]
AtTable = Annotated[HostedTable, Depends(_table)]
