"""Limits on other machines' connections, so that one of them cannot crowd out the table."""

import socket
from typing import Any
from weakref import WeakKeyDictionary

from tablekeeper.web.guard import is_loopback

MOST_FROM_ONE_ADDRESS = 24
MOST_FROM_ELSEWHERE = 300


class LimitedListener(socket.socket):
    """A listening socket that turns away what is over the limits, before the server sees it."""

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(fileno=listener.detach())
        self._addresses: WeakKeyDictionary[socket.socket, str] = WeakKeyDictionary()

    def accept(self) -> tuple[socket.socket, Any]:
        connection, peer = super().accept()
        self._addresses[connection] = peer[0]
        connected = [address for other, address in self._addresses.items() if other.fileno() >= 0]
        if is_crowded(peer[0], connected):
            connection.close()
            raise ConnectionAbortedError
        return connection, peer


def is_crowded(newcomer: str, connected: list[str]) -> bool:
    """`connected` holds each open connection's address, the newcomer's included."""
    others = [address for address in connected if not is_loopback(address)]
    too_many = others.count(newcomer) > MOST_FROM_ONE_ADDRESS or len(others) > MOST_FROM_ELSEWHERE
    return too_many and not is_loopback(newcomer)
