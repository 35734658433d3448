"""Adds each module of routes to the application when a request first needs it."""

import asyncio
import importlib

from fastapi import Depends, FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from tablekeeper.web import routes
from tablekeeper.web.viewer import require_table


class RouteLoader:
    def __init__(self, app: ASGIApp, web: FastAPI) -> None:
        self._app = app
        self._web = web
        self._included: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for name in routes.modules_for(scope.get("path", "")):
            if name not in self._included:
                await self._include(name)
        await self._app(scope, receive, send)

    async def _include(self, name: str) -> None:
        # On another thread, so that a match in progress does not wait for the import.
        module = await asyncio.to_thread(importlib.import_module, f"{routes.__name__}.{name}")
        if name in self._included:
            return
        self._included.add(name)
        if hasattr(module, "router"):
            self._web.include_router(module.router, dependencies=[Depends(require_table)])
        if hasattr(module, "open_router"):
            self._web.include_router(module.open_router)
