"""Builds the FastAPI application."""

import mimetypes
import warnings
from functools import cache
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tablekeeper.app.assembly import App
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.validation import explain_problem
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.table.table import Refused
from tablekeeper.web import rendering
from tablekeeper.web.api_schema import with_bodies
from tablekeeper.web.bodies import JSON_LIMIT_BYTES
from tablekeeper.web.context import app_of
from tablekeeper.web.failures import Failure, as_failure
from tablekeeper.web.guard import Guard
from tablekeeper.web.past_matches import PastMatches
from tablekeeper.web.route_loader import RouteLoader
from tablekeeper.web.viewer import present_viewer
from tablekeeper.web.which_table import TableInAddress, opens_a_page, table_name_in

_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(program: App) -> FastAPI:
    # FastAPI causes this warning at a route's first use, and hides it in a way that other threads undo.
    warnings.filterwarnings("ignore", message=r"The '\w+' attribute with value .* `Field\(\)` function")
    # Python asks the Windows registry, where other programs may have called a script plain text.
    for ending, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    # The generated documentation pages load scripts from the internet, which a game night may lack.
    app = FastAPI(
        title="tablekeeper",
        version=version("tablekeeper"),
        docs_url=None,
        redoc_url=None,
        max_body_size=JSON_LIMIT_BYTES,
        strict_content_type=False,
    )
    app.state.program = program
    app.state.sessions = {}
    app.state.past_matches = PastMatches(program.store)
    app.add_middleware(RouteLoader, web=app)
    app.add_middleware(TableInAddress)
    app.add_middleware(Guard, further_hosts=program.settings.current.table.hosts)
    for kind in (Failure, Refused, TablekeeperError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _answer_failure)
    app.openapi = cache(lambda: with_bodies(FastAPI.openapi(app)))  # type: ignore[method-assign]
    for name, game in all_games().items():
        app.mount(f"/static/{name}", StaticFiles(directory=game.folder / "static"))
    app.mount("/static", StaticFiles(directory=rendering.FOLDER / "static"))
    return app


async def _answer_failure(request: Request, error: Exception) -> Response:
    failure = _as_failure(error)
    hosted = app_of(request).find_table(table_name_in(request))
    stored = hosted.loop.snapshot.stored if hosted else None
    viewer = present_viewer(request)
    message = viewer.translator(stored.match.game if stored else None).say(failure.text)
    if opens_a_page(request):
        return HTMLResponse(rendering.render("failure.html", viewer, message=message), failure.status)
    return JSONResponse({"code": failure.code, "message": message}, failure.status)


def _as_failure(error: Exception) -> Failure:
    nothing_here = Text("There is nothing here. Check the address and the method.")
    match error:
        case Failure() | Refused() | TablekeeperError():
            return as_failure(error)
        case RequestValidationError() if (problem := error.errors()[0])["loc"][0] == "body":
            return Failure(422, "malformed", explain_problem({**problem, "loc": problem["loc"][1:]}))
        case HTTPException(status_code=400):
            return Failure(422, "malformed", explain_problem({"type": "json_invalid", "loc": ()}))
        case HTTPException(status_code=413):
            return Failure(413, "too_large", Text("That is too large. Send less."))
        case HTTPException():
            return Failure(error.status_code, "no_such_route", nothing_here)
    return Failure(404, "no_such_route", nothing_here)
