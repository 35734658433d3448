"""Runs the application on a socket, and for phones on a second one with HTTPS."""

import asyncio
import errno
import socket
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from tablekeeper.app.assembly import App
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.web.app import create_app
from tablekeeper.web.connections import LimitedListener

# From 8000 to 8443.
_HTTPS_ABOVE = 443
_LAST_PORT = 65535
_LOOPBACK = "127.0.0.1"


def listen(port: int, *, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server(("" if lan else _LOOPBACK, port))
    except OSError as error:
        reason = Text("it is in use") if error.errno == errno.EADDRINUSE else error.strerror
        raise TablekeeperError(
            Text(
                "Cannot listen on port {port}: {reason}. Choose another with --port.",
                port=port,
                reason=reason,
            )
        ) from error
    # Accepted sockets inherit this. Without it a small answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Also inherited. A phone that has left the network would otherwise keep its places under the limits.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return LimitedListener(listener)


def listen_for_https(http_port: int, *, lan: bool = True) -> socket.socket:
    """At a port that follows from the plain one, so that a phone finds it again after a restart."""
    if 0 < http_port <= _LAST_PORT - _HTTPS_ABOVE:
        with suppress(TablekeeperError):
            return listen(http_port + _HTTPS_ABOVE, lan=lan)
    return listen(0, lan=lan)


def _config(web: FastAPI, certificate: Path | None = None) -> uvicorn.Config:
    return uvicorn.Config(
        web,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        lifespan="off",
        # Windows' usual loop accepts connections past `LimitedListener`.
        loop="asyncio:SelectorEventLoop",
        http="h11",
        ws="none",
        timeout_graceful_shutdown=3,
        ssl_certfile=certificate,
    )


class _HttpsServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        """The plain server takes them, and stops this one."""
        yield


class Server(uvicorn.Server):
    def __init__(self, app: App) -> None:
        self._web = create_app(app)
        super().__init__(_config(self._web))
        self._app = app
        self._https: tuple[uvicorn.Server, socket.socket] | None = None
        self._switching = asyncio.Lock()
        self._web.state.switch_phones = self.switch_phones

    def add_https(self, listener: socket.socket, http_port: int) -> None:
        """The same pages, on a second socket. Raises TablekeeperError if no certificate can be kept."""
        from tablekeeper.app.certificate import certificate_file

        self._https = _HttpsServer(_config(self._web, certificate_file())), listener
        self._app.http_port = http_port
        self._app.https_port = listener.getsockname()[1]

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        self._start_https()
        await super().serve(sockets)

    async def switch_phones(self, on: bool) -> None:
        """Does what --lan does, or undoes it. This machine's own pages keep their connections."""
        async with self._switching:
            if on == self._app.lan:
                return
            port = self.servers[0].sockets[0].getsockname()[1]
            # A port cannot be bound twice, so the old socket goes first.
            self.servers[0].close()
            try:
                await self.startup([listen(port, lan=on)])
            except TablekeeperError:
                await self.startup([listen(port, lan=not on)])
                raise
            self._app.lan = on
            for hosted in self._app.tables.values():
                hosted.changes.announce()
            await (self._open_https(port) if on else self._turn_phones_out())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # The pages' streams never end by themselves.
        for hosted in self._app.tables.values():
            hosted.changes.close()
        await self._stop_https()
        await super().shutdown(sockets)

    async def _open_https(self, http_port: int) -> None:
        listener = listen_for_https(http_port)
        try:
            # A Pi takes seconds to make a key.
            await asyncio.to_thread(self.add_https, listener, http_port)
        except TablekeeperError:
            listener.close()
            raise
        self._start_https()

    async def _turn_phones_out(self) -> None:
        secure = self._https[0].server_state.connections if self._https else set()
        for connection in self.server_state.connections | secure:
            if connection in secure or connection.transport.get_extra_info("sockname")[0] != _LOOPBACK:
                connection.transport.abort()
        await self._stop_https()

    def _start_https(self) -> None:
        if self._https:
            server, listener = self._https
            self._serving_https = asyncio.create_task(server.serve([listener]))

    async def _stop_https(self) -> None:
        if https := self._https:
            self._https = self._app.https_port = None
            https[0].should_exit = True
            await self._serving_https
            https[1].close()
