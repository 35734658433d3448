"""Runs probes side by side, and does not wait for one that hangs."""

import threading
import time
from collections.abc import Callable, Mapping

from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text

Probe = Callable[[], Health]
# With the program's own start on a Pi, this stays under ten seconds.
PATIENCE_S = 7.0
_THREAD_NAME = "doctor's probe"


def probe_all(probes: Mapping[str, Probe]) -> list[Health]:
    """One answer for each, in order and under its name."""
    found: dict[str, Health] = {}

    def run(name: str) -> None:
        found[name] = guarded(name, probes[name])

    threads = [threading.Thread(target=run, args=[name], name=_THREAD_NAME, daemon=True) for name in probes]
    give_up_s = time.monotonic() + PATIENCE_S
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0.0, give_up_s - time.monotonic()))
    return [found.get(name) or _hung(name) for name in probes]


def a_probe_still_hangs() -> bool:
    return any(thread.name == _THREAD_NAME for thread in threading.enumerate())


def guarded(name: str, probe: Probe) -> Health:
    try:
        health = probe()
    except TablekeeperError as error:
        health = Health(name, False, error.text, getattr(error, "fix", None))
    except Exception as error:  # A driver's library may raise anything, and the other checks still matter.
        reason = f"{type(error).__name__}: {error}"
        health = Health(name, False, Text("The check broke off: {reason}.", reason=reason))
    fallback = Text("If that does not tell you what to do, report it with: tablekeeper doctor --report FILE")
    return Health(
        name, health.ok, health.detail, health.fix or (None if health.ok else fallback), health.simulated
    )


def _hung(name: str) -> Health:
    return Health(
        name,
        False,
        Text("No answer came within {seconds:g} seconds.", seconds=PATIENCE_S),
        Text("Run this again. If it still hangs, unplug the device and plug it in again, or reboot."),
    )
