"""A thread that runs until told to stop."""

import threading
from collections.abc import Callable

_PATIENCE_S = 3.0


class Worker:
    def __init__(self, name: str, run: Callable[[threading.Event], None]) -> None:
        self._stop = threading.Event()
        self._thread = threading.Thread(target=run, args=(self._stop,), name=name, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._stop.is_set()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(_PATIENCE_S)
