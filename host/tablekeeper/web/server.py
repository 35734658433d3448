"""Runs the application on a socket."""

import errno
import socket

import uvicorn

from tablekeeper.app.assembly import App
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.web.app import create_app
from tablekeeper.web.connections import LimitedListener


def listen(port: int, *, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server(("" if lan else "127.0.0.1", port))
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


class Server(uvicorn.Server):
    def __init__(self, app: App) -> None:
        config = uvicorn.Config(
            create_app(app),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            lifespan="off",
            loop="asyncio",
            http="h11",
            ws="none",
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # The pages' streams never end by themselves.
        for hosted in self._app.tables.values():
            hosted.changes.close()
        await super().shutdown(sockets)
