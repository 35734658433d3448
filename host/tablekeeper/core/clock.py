"""The clock that drivers and the bench share, so that tests need not wait in real time; and the date."""

import subprocess
import sys
import time
from datetime import UTC, datetime
from typing import Protocol

_SMALLEST_CORRECTION_S = 2
_SMALLEST_LAG_S = 120


class Clock(Protocol):
    def now_s(self) -> float:
        """Seconds on a scale that never runs backwards."""

    def sleep(self, duration_s: float) -> None: ...


class SystemClock:
    def now_s(self) -> float:
        return time.monotonic()

    def sleep(self, duration_s: float) -> None:
        time.sleep(duration_s)


class WallClock:
    """The date, as an offset from a clock that nobody can set, so that a correction shows as a new offset.

    A Pi has no battery for its clock. It starts at its last shutdown, and is set right later or never.
    """

    def __init__(self) -> None:
        self._system_offset_s = time.time() - uptime_s()
        self._screen_offset_s: float | None = None

    def offset_s(self) -> float:
        system_offset_s = time.time() - uptime_s()
        if abs(system_offset_s - self._system_offset_s) > _SMALLEST_CORRECTION_S:
            self._system_offset_s = system_offset_s
            self._screen_offset_s = None
        return self._screen_offset_s or self._system_offset_s

    def now(self) -> datetime:
        return datetime.fromtimestamp(uptime_s() + self.offset_s(), UTC)

    def hear_from_screen(self, unix_s: float) -> None:
        """A clock that stood still is behind, so a screen with an earlier time is itself wrong."""
        offset_s = unix_s - uptime_s()
        if offset_s - self.offset_s() > _SMALLEST_LAG_S and not is_synchronised():
            self._screen_offset_s = offset_s


def uptime_s() -> float:
    """It counts a laptop's sleep too, which would otherwise look like a correction."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


def is_synchronised() -> bool:
    """Whether a time server has set the clock. A Mac or a Windows PC has a battery, and is trusted."""
    if sys.platform != "linux":
        return True
    command = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
    try:
        return subprocess.run(command, capture_output=True, timeout=5, check=False).stdout.strip() == b"yes"
    except (OSError, subprocess.TimeoutExpired):
        return False
