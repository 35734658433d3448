"""Wakes whoever draws a table's pages when anything on them may have changed."""

import asyncio
from contextlib import suppress


class Changes:
    def __init__(self) -> None:
        self._waiting: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self.closed = False
        # Different after every change, so that what was drawn for one can be shared until the next.
        self.version = object()

    def announce(self) -> None:
        """From any thread."""
        self.version = object()
        for changed, event_loop in self._waiting.copy().items():
            with suppress(RuntimeError):  # That event loop has ended.
                event_loop.call_soon_threadsafe(changed.set)

    def close(self) -> None:
        self.closed = True
        self.announce()

    async def after(self, version: object) -> None:
        """Returns once that version is out of date."""
        changed = asyncio.Event()
        self._waiting[changed] = asyncio.get_running_loop()
        try:
            if self.version is version and not self.closed:
                await changed.wait()
        finally:
            del self._waiting[changed]
