"""The simulated Pico's USB cable. The firmware has one end as its standard streams, and the link the other.

The virtual table uses `DirectCable`, which works on every system. `TerminalCable` is a real serial port to
pyserial and to other programs, and needs a pseudo-terminal, which Windows lacks.
"""

import contextlib
import os
import select
import threading
from abc import ABC, abstractmethod

from tablekeeper.devices.lights.ports import SerialPort, open_port

# As a serial driver does, it drops what nobody reads.
_MOST_UNREAD_BYTES = 4096


class PowerCut(BaseException):
    """Ends the firmware's loop, which outlives every ordinary exception."""


class Cable(ABC):
    name: str

    def __init__(self) -> None:
        self._received = bytearray()

    @abstractmethod
    def open_host_end(self) -> SerialPort: ...

    @abstractmethod
    def readable(self, wait_ms: int) -> bool:
        """Raises PowerCut once the power has been cut."""

    def readinto(self, buffer: bytearray) -> None:
        buffer[0] = self._received.pop(0)

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    def cut_power(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class TerminalCable(Cable):
    def __init__(self) -> None:
        super().__init__()
        # The host's end stays open here too: without that, ours reads as hung up between connections.
        self._board_end, self._host_end = os.openpty()
        os.set_blocking(self._board_end, False)
        self.name = os.ttyname(self._host_end)
        self._cut_reader, self._cut_writer = os.pipe()

    def open_host_end(self) -> SerialPort:
        return open_port(self.name)

    def readable(self, wait_ms: int) -> bool:
        if not self._received:
            ready = select.select([self._board_end, self._cut_reader], [], [], wait_ms / 1000)[0]
            if self._cut_reader in ready:
                raise PowerCut
            if ready:
                # The host may have withdrawn what it sent.
                with contextlib.suppress(BlockingIOError):
                    self._received += os.read(self._board_end, 512)
        return bool(self._received)

    def write(self, data: bytes) -> None:
        with contextlib.suppress(BlockingIOError):
            os.write(self._board_end, data)

    def cut_power(self) -> None:
        os.write(self._cut_writer, b"\0")

    def close(self) -> None:
        for descriptor in (self._board_end, self._host_end, self._cut_reader, self._cut_writer):
            os.close(descriptor)


class DirectCable(Cable):
    name = "bench"

    def __init__(self) -> None:
        super().__init__()
        self._to_board = _Wire()
        self._to_host = _Wire()

    def open_host_end(self) -> SerialPort:
        return _HostEnd(self._to_board, self._to_host)

    def readable(self, wait_ms: int) -> bool:
        try:
            self._received += b"" if self._received else self._to_board.take(512, wait_ms / 1000)
        except OSError:
            raise PowerCut from None
        return bool(self._received)

    def write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            self._to_host.put(data)

    def cut_power(self) -> None:
        self._to_board.cut()

    def close(self) -> None:
        self._to_host.cut()


class _Wire:
    """Bytes from one thread to another. Both ends raise OSError once it is cut."""

    def __init__(self) -> None:
        self.unread = b""
        self._is_cut = False
        self._changed = threading.Condition()

    def put(self, data: bytes) -> None:
        with self._changed:
            self._require_whole()
            self.unread = (self.unread + data)[-_MOST_UNREAD_BYTES:]
            self._changed.notify()

    def take(self, most: int, wait_s: float) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self.unread or self._is_cut or not most, wait_s)
            self._require_whole()
            taken = self.unread[:most]
            self.unread = self.unread[most:]
            return taken

    def cut(self) -> None:
        with self._changed:
            self._is_cut = True
            self._changed.notify()

    def _require_whole(self) -> None:
        if self._is_cut:
            raise OSError("unplugged")


class _HostEnd:
    out_waiting = 0

    def __init__(self, to_board: _Wire, to_host: _Wire) -> None:
        self.timeout: float | None = 0
        self._to_board = to_board
        self._to_host = to_host

    @property
    def in_waiting(self) -> int:
        return len(self._to_host.unread)

    def read(self, size: int) -> bytes:
        return self._to_host.take(size, self.timeout or 0)

    def write(self, data: bytes, /) -> None:
        self._to_board.put(data)

    def reset_output_buffer(self) -> None:
        """Nothing waits to be sent."""

    def close(self) -> None:
        """There is nothing to release."""
