"""Wakes the open pages when anything changes."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Changes:
    """Each page has a flag and no queue, so a stalled one costs nothing and then skips to the present."""

    def __init__(self) -> None:
        self._flags: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self.closed = False
        # Different after every change, so that what was drawn for one can be shared until the next.
        self.version = object()

    def __len__(self) -> int:
        return len(self._flags)

    def announce(self) -> None:
        """From any thread."""
        self.version = object()
        for flag, event_loop in self._flags.copy().items():
            with suppress(RuntimeError):
                event_loop.call_soon_threadsafe(flag.set)

    def close(self) -> None:
        self.closed = True
        self.announce()

    @contextmanager
    def flag(self) -> Iterator[asyncio.Event]:
        """Set at first, and after every change."""
        flag = asyncio.Event()
        flag.set()
        self._flags[flag] = asyncio.get_running_loop()
        try:
            yield flag
        finally:
            del self._flags[flag]
