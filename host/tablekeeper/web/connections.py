"""Limits on other machines' connections, so that one of them cannot crowd out the table."""

import asyncio
import socket
from contextlib import suppress
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from tablekeeper.web.guard import is_loopback

MOST_FROM_ONE_ADDRESS = 24
MOST_FROM_ELSEWHERE = 300
FIRST_REQUEST_WITHIN_S = 15


class _Connection(socket.socket):
    has_spoken = False

    def recv(self, bufsize: int, flags: int = 0, /) -> bytes:
        self.has_spoken = True
        return super().recv(bufsize, flags)

    def recv_into(self, *arguments: Any, **named: Any) -> int:
        """How asyncio reads for TLS."""
        self.has_spoken = True
        return super().recv_into(*arguments, **named)

    def hang_up_if_silent(self) -> None:
        if not self.has_spoken:
            with suppress(OSError):  # It has been closed already.
                self.shutdown(socket.SHUT_RDWR)


class LimitedListener(socket.socket):
    """A listening socket that turns away what is over the limits, before the server sees it."""

    # Of all listeners, since the limits are the server's. Windows can wait on 512 sockets at most.
    _addresses: ClassVar[WeakKeyDictionary[socket.socket, str]] = WeakKeyDictionary()

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(fileno=listener.detach())

    def accept(self) -> tuple[socket.socket, Any]:
        accepted, peer = super().accept()
        connection = _Connection(fileno=accepted.detach())
        self._addresses[connection] = peer[0]
        connected = [address for other, address in self._addresses.items() if other.fileno() >= 0]
        if is_crowded(peer[0], connected):
            connection.close()
            raise ConnectionAbortedError
        asyncio.get_running_loop().call_later(FIRST_REQUEST_WITHIN_S, connection.hang_up_if_silent)
        return connection, peer


def is_crowded(newcomer: str, connected: list[str]) -> bool:
    """`connected` holds each open connection's address, the newcomer's included."""
    others = [address for address in connected if not is_loopback(address)]
    too_many = others.count(newcomer) > MOST_FROM_ONE_ADDRESS or len(others) > MOST_FROM_ELSEWHERE
    return too_many and not is_loopback(newcomer)
