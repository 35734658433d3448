"""Builds the FastAPI application."""

import importlib
import pkgutil
import warnings
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.table.table import Refused
from tablekeeper.web import rendering, routes
from tablekeeper.web.failures import Failure, as_failure
from tablekeeper.web.guard import Guard
from tablekeeper.web.services import Services, services_of
from tablekeeper.web.viewer import recognise, require_table


def create_app(services: Services) -> FastAPI:
    # FastAPI causes this warning at a route's first use, and hides it in a way that other threads undo.
    warnings.filterwarnings("ignore", message=r"The '\w+' attribute with value .* `Field\(\)` function")
    # The generated documentation pages load scripts from the internet, which a game night may lack.
    app = FastAPI(title="tablekeeper", version=version("tablekeeper"), docs_url=None, redoc_url=None)
    app.state.services = services
    app.state.desks = {}
    app.add_middleware(Guard, further_hosts=services.settings.hosts)
    for kind in (Failure, Refused, TablekeeperError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _answer_failure)
    for found in pkgutil.iter_modules(routes.__path__):
        module = importlib.import_module(f"{routes.__name__}.{found.name}")
        if hasattr(module, "router"):
            app.include_router(module.router, dependencies=[Depends(require_table)])
        if hasattr(module, "open_router"):
            app.include_router(module.open_router)
    for name, game in all_games().items():
        app.mount(f"/static/{name}", StaticFiles(directory=game.folder / "static"))
    app.mount("/static", StaticFiles(directory=rendering.FOLDER / "static"))
    return app


async def _answer_failure(request: Request, error: Exception) -> Response:
    if isinstance(error, Failure | Refused | TablekeeperError):
        failure = as_failure(error)
    else:
        status = error.status_code if isinstance(error, HTTPException) else 404
        failure = Failure(
            status, "no_such_route", Text("There is nothing here. Check the address and the method.")
        )
    # Without the database, which may be what has failed.
    services = await services_of(request)
    stored = services.loop.snapshot.stored
    viewer = recognise(request, services, stored)
    message = viewer.translator(stored.match.game if stored else None).say(failure.text)
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(rendering.render("failure.html", viewer, message=message), failure.status)
    return JSONResponse({"code": failure.code, "message": message}, failure.status)
