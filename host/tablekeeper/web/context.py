"""What a route works with: the program, and the request's table."""

from typing import Annotated

from fastapi import Depends, Request

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.words import Text
from tablekeeper.records.store import StoredMatch
from tablekeeper.web.failures import Failure
from tablekeeper.web.which_table import joining_cookie, table_name_in


def app_of(request: Request) -> App:
    app: App = request.app.state.program
    return app


def table_of(request: Request) -> HostedTable:
    name = table_name_in(request)
    if hosted := app_of(request).find_table(name):
        return hosted
    raise Failure(
        404, "no_such_table", Text("There is no table {name}. Choose one under Tables.", name=name[:40])
    )


def guest_of(request: Request, hosted: HostedTable) -> str | None:
    """Who this browser is at that table, if it has scanned the table's code."""
    return hosted.seats.joining.holder(request.cookies.get(joining_cookie(hosted.name)))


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
