"""One open port: the handshake, and commands that are repeated until the board acknowledges them."""

import contextlib
import random
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablekeeper.core.words import Text
from tablekeeper.devices.lights.ports import LinkError, OpenPort, open_port
from tablekeeper.devices.lights.updates import Command
from tablekeeper_firmware import protocol

# Ctrl-C, Ctrl-B, Ctrl-D: from wherever MicroPython is, to its prompt, and from there into main.py.
_SOFT_RESET = b"\x03\x02\x04"
_RESTARTS = 5
_POLL_S = 0.01


@dataclass(frozen=True)
class Timing:
    listen_s: float = 1.2
    retry_s: float = 0.1
    give_up_s: float = 1.5
    restart_s: float = 3.0
    ping_s: float = 1.0
    rescan_s: float = 0.5
    # A Pico that stayed silent may be someone else's, and opening it takes its output from them.
    leave_alone_s: float = 10.0


class BoardForgot(Exception):
    """The firmware restarted, or missed us for too long: greet it and send the whole state again."""


class SilentPico(LinkError):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(
            Text("The device at {port} is not running tablekeeper's LED firmware.", port=list(names)),
            Text("Unplug it and plug it in again. If that does not help, run: tablekeeper firmware flash"),
        )


class StoppedAnswering(LinkError):
    def __init__(self, name: str) -> None:
        super().__init__(
            Text("The LED board at {port} has stopped answering.", port=name),
            Text("If the lights do not come back, unplug it and plug it in again."),
        )


class Connection:
    def __init__(self, name: str, timing: Timing, opener: OpenPort) -> None:
        self.name = name
        self._timing = timing
        self._port = opener(name)
        self._reader = protocol.LineReader()
        # Random, so that an answer left over from an earlier connection matches nothing.
        self._sequence = random.randrange(protocol.SEQUENCE_MODULUS)

    def heard_beacon(self) -> bool:
        """Listens without writing. Raises if the firmware speaks another version of the protocol."""
        for words in self._read(0):
            if len(words) >= 2 and words[0] == protocol.BEACON:
                if words[1] != str(protocol.VERSION):
                    raise _wrong_firmware(self.name)
                return True
        return False

    def greet(self) -> None:
        self.request((protocol.HELLO, str(protocol.VERSION)))

    def watch(self) -> None:
        """Raises if the board has restarted or gone since the last command."""
        if any(map(_is_waiting, self._read(0))):
            raise BoardForgot

    def request(self, command: Command) -> None:
        line = self._next_line(command)
        give_up_at = time.monotonic() + self._timing.give_up_s
        while time.monotonic() < give_up_at:
            self._write(line)
            if self._acknowledged():
                return
        raise StoppedAnswering(self.name)

    def restart_firmware(self, cancelled: threading.Event) -> bool:
        """A stray 03 byte stops the firmware. This port has shown that it is ours, so we may restart it."""
        for _ in range(_RESTARTS):
            self._read(0)
            self._write(_SOFT_RESET)
            give_up_at = time.monotonic() + self._timing.restart_s
            while time.monotonic() < give_up_at:
                if cancelled.wait(_POLL_S):
                    return False
                if self.heard_beacon():
                    return True
        return False

    def say_goodbye(self) -> None:
        """One try: if it is lost, the board notices the silence."""
        with contextlib.suppress(LinkError, BoardForgot):
            self._write(self._next_line((protocol.BYE,)))
            self._acknowledged()

    def close(self) -> None:
        # Linux would wait up to 30 s for a hung board to take what is unsent.
        with contextlib.suppress(Exception):
            if self._port.out_waiting:
                self._port.reset_output_buffer()
        with contextlib.suppress(OSError):
            self._port.close()

    def _next_line(self, command: Command) -> bytes:
        self._sequence = (self._sequence + 1) % protocol.SEQUENCE_MODULUS
        return protocol.encode_line([command[0], str(self._sequence), *command[1:]])

    def _acknowledged(self) -> bool:
        sequence = str(self._sequence)
        retry_at = time.monotonic() + self._timing.retry_s
        while time.monotonic() < retry_at:
            lines = self._read(_POLL_S)
            if [protocol.OK, sequence] in lines:
                return True
            if [protocol.NO, sequence, protocol.WAITING] in lines:
                raise BoardForgot
            if any(words[:2] == [protocol.NO, sequence] for words in lines):
                raise _wrong_firmware(self.name)
            if [protocol.BAD] in lines or [] in lines:
                break
        return False

    def _read(self, wait_s: float) -> list[list[str]]:
        with self._noticing_unplugging():
            if self._port.timeout != wait_s:
                self._port.timeout = wait_s
            data = self._port.read(1)
            data += self._port.read(self._port.in_waiting)
        return [words for words in map(self._reader.feed, data) if words is not None]

    def _write(self, data: bytes) -> None:
        with self._noticing_unplugging():
            self._port.write(data)

    @contextlib.contextmanager
    def _noticing_unplugging(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:  # pyserial's errors are OSErrors too.
            raise LinkError(
                Text("The LED board at {port} was unplugged.", port=self.name),
                Text("Plug it in again. The lights come back by themselves."),
            ) from error


def find_board(names: Sequence[str], timing: Timing, opener: OpenPort = open_port) -> Connection:
    """Listens to all the ports at once, and returns the first whose firmware announces itself.

    Nothing is written to any of them: every Pico with MicroPython has the same USB id.
    """
    listening: list[Connection] = []
    problems: list[LinkError] = []
    try:
        for name in names:
            try:
                listening.append(Connection(name, timing, opener))
            except LinkError as error:
                problems.append(error)
        give_up_at = time.monotonic() + timing.listen_s
        while listening and time.monotonic() < give_up_at:
            if found := _take_announced(listening, problems):
                return found
            time.sleep(_POLL_S)
        raise problems[0] if problems else SilentPico(names)
    finally:
        for connection in listening:
            connection.close()


def _take_announced(listening: list[Connection], problems: list[LinkError]) -> Connection | None:
    for connection in list(listening):
        try:
            if connection.heard_beacon():
                listening.remove(connection)
                return connection
        except LinkError as error:
            problems.append(error)
            listening.remove(connection)
            connection.close()
    return None


def _is_waiting(words: list[str]) -> bool:
    return words[:1] == [protocol.BEACON] and protocol.WAITING in words


def _wrong_firmware(name: str) -> LinkError:
    return LinkError(
        Text("The firmware at {port} is from another release of tablekeeper.", port=name),
        Text("Run: tablekeeper firmware flash"),
    )
