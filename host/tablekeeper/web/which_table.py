"""Which table a request is for.

A page's address names its table, as `?table=NAME`, so two tabs of one browser can show two tables. Whatever
that page asks for or links to is for the same table, which its Referer tells. So no script or template needs
to name it. A request that comes from no page is for the table whose code that browser scanned last, or else
for the main one.
"""

import hashlib
from urllib.parse import parse_qs, quote, unquote, urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tablekeeper.app.assembly import App
from tablekeeper.records.tables import MAIN_TABLE

SCANNED_COOKIE = "table"


def table_name_in(request: HTTPConnection) -> str:
    """There may be no table of that name."""
    if asked := _named_in(request.scope.get("query_string", b"").decode(errors="replace")):
        return asked
    app: App = request.app.state.program
    if (referer := request.headers.get("referer")) and _is_ours(referer, request):
        inherited = _named_in(referer.partition("?")[2]) or MAIN_TABLE
        # A page of a table that has been closed must act on no other, but its links still lead somewhere.
        return inherited if app.find_table(inherited) or not opens_a_page(request) else MAIN_TABLE
    scanned = app.find_table(unquote(request.cookies.get(SCANNED_COOKIE, "")))
    return scanned.name if scanned else MAIN_TABLE


def at_table(path: str, table: str) -> str:
    return f"{path}{'&' if '?' in path else '?'}table={quote(table, safe='')}"


def joining_cookie(table: str) -> str:
    """One for each table, so that a look at another table's code costs nobody their seat."""
    return "join" if table == MAIN_TABLE else f"join-{hashlib.sha256(table.encode()).hexdigest()[:12]}"


def opens_a_page(request: HTTPConnection) -> bool:
    return request.scope.get("method") == "GET" and "text/html" in request.headers.get("accept", "")


class TableInAddress:
    """Sends a browser that opens a page of a further table to the address that names it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address = _fuller_address(HTTPConnection(scope)) if scope["type"] == "http" else None
        answer = RedirectResponse(address, 303) if address else self._app
        await answer(scope, receive, send)


def _fuller_address(request: HTTPConnection) -> str | None:
    path = request.scope["path"]
    # A joining code leads to a table of its own, and two slashes would lead to another site.
    if not opens_a_page(request) or request.query_params.get("table") or path.startswith(("/join/", "//")):
        return None
    table = table_name_in(request)
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "table"])
    return at_table(quote(path) + (f"?{query}" if query else ""), table) if table != MAIN_TABLE else None


def _named_in(query: str) -> str | None:
    return parse_qs(query).get("table", [""])[-1] or None


def _is_ours(referer: str, request: HTTPConnection) -> bool:
    return referer.partition("://")[2].partition("/")[0] == request.headers.get("host")
