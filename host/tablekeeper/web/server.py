"""Runs the application on a socket."""

import errno
import socket

import uvicorn

from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.web.app import create_app
from tablekeeper.web.connections import LimitedConnection
from tablekeeper.web.services import Services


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
    return listener


class Server(uvicorn.Server):
    def __init__(self, services: Services) -> None:
        config = uvicorn.Config(
            create_app(services),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            lifespan="off",
            http=LimitedConnection,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._services = services

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # The pages' streams never end by themselves.
        self._services.changes.close()
        await super().shutdown(sockets)
