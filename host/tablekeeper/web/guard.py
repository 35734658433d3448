"""Keeps other sites' pages from acting through a visitor's browser."""

import html
import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tablekeeper.core.words import Text, Translator

_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_local(request: HTTPConnection) -> bool:
    """From this machine, and not passed on by a proxy that runs here."""
    forwarded = "forwarded" in request.headers or "x-forwarded-for" in request.headers
    return request.client is not None and is_loopback(request.client.host) and not forwarded


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address is not None and address.is_loopback


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, further_hosts: Iterable[str]) -> None:
        self._app = app
        own = socket.gethostname().partition(".")[0]
        self._names = {
            "localhost",
            own.lower(),
            f"{own.lower()}.local",
            *filter(None, map(_name_in, further_hosts)),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_RESPONSE_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        objection = (
            self._objection(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        )
        answer = _refusal(objection, Headers(scope=scope)) if objection else self._app
        await answer(scope, receive, send_with_headers)

    def _objection(self, method: str, headers: Headers) -> Text | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return Text(
                "This table does not go by that name. Use its address, or add the name to [table] hosts."
            )
        foreign_origin = headers.get("origin", f"http://{host}").lower().partition("://")[2] != host
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if foreign_origin or (from_elsewhere and not follows_a_link):
            return Text("Another site's page may not use this table. Open the table's own page.")
        return None

    def _is_ours(self, host: str) -> bool:
        # A stranger can point their own name at this machine, but cannot serve a page from its address.
        name = "" if "/" in host else _name_in(host)
        return name in self._names or _address(name) is not None


def _name_in(host: str) -> str:
    """Owners copy a host from the address bar, with its port and all."""
    try:
        name = urlsplit(host.strip() if "://" in host else f"//{host.strip()}").hostname or ""
        return name.rstrip(".").encode("idna").decode()
    except ValueError:
        return ""


def _refusal(objection: Text, headers: Headers) -> Response:
    """It uses no template and no cookie, since nothing of ours may be served under a stranger's name."""
    language = "ja" if headers.get("accept-language", "").startswith("ja") else "en"
    message = Translator(language).say(objection)
    if "text/html" not in headers.get("accept", ""):
        return JSONResponse({"code": "foreign", "message": message}, 403)
    head = f'<!doctype html><html lang="{language}"><meta name="viewport" content="width=device-width">'
    return HTMLResponse(f"{head}<title>tablekeeper</title><p>{html.escape(message)}</p>", 403)
