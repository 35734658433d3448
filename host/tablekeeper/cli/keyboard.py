"""Lines from standard input, for commands that must keep polling a reader while they wait."""

import os
import queue
import sys
import threading
from contextlib import suppress


class Keyboard:
    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._closed = False
        threading.Thread(target=self._listen, daemon=True).start()

    def next_line(self) -> str | None:
        """None if nothing has been typed. Raises EOFError if nothing ever will be."""
        closed = self._closed
        with suppress(queue.Empty):
            return self._lines.get_nowait()
        if closed:
            raise EOFError
        return None

    def discard_typed(self) -> None:
        with suppress(EOFError):
            while self.next_line() is not None:
                pass

    def _listen(self) -> None:
        unfinished = b""
        # The bare descriptor, since a thread blocked in sys.stdin can abort the interpreter's exit.
        with suppress(OSError, ValueError, AttributeError):
            while chunk := os.read(sys.stdin.fileno(), 1024):
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                for line in lines:
                    self._lines.put(line.decode(sys.stdin.encoding, errors="replace"))
        self._closed = True
