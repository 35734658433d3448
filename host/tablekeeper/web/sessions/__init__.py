"""The state of a page between its requests. Each table has one session of each kind, made on first use."""

from collections.abc import Callable
from typing import Any

from fastapi import Depends, Request

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.web.context import app_of, table_of


def table_session(kind: Callable[[App, HostedTable], object]) -> Any:
    """A dependency. It runs on the event loop, so two requests cannot each make one."""

    async def provide(request: Request) -> object:
        hosted = table_of(request)
        sessions = request.app.state.sessions
        if (hosted, kind) not in sessions:
            sessions[hosted, kind] = kind(app_of(request), hosted)
        return sessions[hosted, kind]

    return Depends(provide)
