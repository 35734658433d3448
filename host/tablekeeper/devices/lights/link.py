"""Keeps the strip in step with the table, on a thread of its own. No call waits for the board."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator

from tablekeeper.core.health import Health
from tablekeeper.devices.lights import checks
from tablekeeper.devices.lights.connection import (
    BoardForgot,
    Connection,
    SilentPico,
    StoppedAnswering,
    Timing,
    find_board,
)
from tablekeeper.devices.lights.markers import Colour, Marker, Step
from tablekeeper.devices.lights.plan import Picture, Plan
from tablekeeper.devices.lights.ports import LinkError, ListPorts, OpenPort, candidates, open_port
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.lights.updates import self_test_command, update_commands
from tablekeeper.devices.serial_ports import system_ports
from tablekeeper_firmware import protocol

WATCH_S = protocol.BEACON_MS / 1000
WHITE = (255, 255, 255)

_log = logging.getLogger(__name__)


class LedLink:
    """Starts looking for the board at once. `on_health` is called on the link's thread, at each change."""

    def __init__(
        self,
        settings: LightSettings,
        on_health: Callable[[Health], None],
        *,
        ports: ListPorts = system_ports,
        opener: OpenPort = open_port,
        simulated: bool = False,
        timing: Timing | None = None,
    ) -> None:
        self._on_health = on_health
        self._ports = ports
        self._opener = opener
        self._simulated = simulated
        self._timing = timing or Timing()
        self._health: Health | None = None
        self._closing = threading.Event()
        self._changed = threading.Condition()  # Guards what follows, and is never held during I/O.
        self._plan = Plan(settings)
        self._linked = False
        self._shown: Picture | None = None
        self._thread = threading.Thread(target=self._run, name="lights", daemon=True)
        self._thread.start()

    def show(self, markers: Iterable[Marker]) -> None:
        """Replaces the whole state. A sequence that is playing finishes first."""
        with self._changing() as plan:
            plan.markers = tuple(markers)

    def play(self, steps: Iterable[Step]) -> None:
        """Shows each step in place of the state, then the state again. Call it before `show`.

        It replaces a sequence that is playing, and is dropped while held or unplugged.
        """
        with self._changing() as plan:
            if self._linked and not plan.held:
                plan.play((tuple(markers), duration_s) for markers, duration_s in steps)

    def hold(self, held: bool) -> None:
        """While held nothing moves by itself. `show` still applies, so that a correction is not hidden."""
        with self._changing() as plan:
            plan.held = held
            if held:
                plan.play(())
                plan.test_wanted = False

    def point_at(self, leds: Iterable[int] | None, colour: Colour = WHITE) -> None:
        """Lights only these LEDs, by index, until it is called with `None`."""
        with self._changing() as plan:
            plan.pointer = None if leds is None else tuple(Marker(f"led:{led}", colour) for led in leds)

    def self_test(self) -> None:
        """Runs the firmware's self-test, which the next change ends. Dropped while held or unplugged."""
        with self._changing() as plan:
            plan.test_wanted = self._linked and not plan.held

    def configure(self, settings: LightSettings) -> None:
        """Redraws with a new layout, brightness or length. A new port counts from the next connection."""
        with self._changing() as plan:
            plan.settings = settings

    def wait_until_shown(self, timeout_s: float) -> bool:
        """Waits until the board has acknowledged all that was asked. For commands and tests."""
        with self._changed:
            return self._changed.wait_for(self._is_up_to_date, timeout_s)

    def close(self) -> None:
        with self._changing():
            self._closing.set()
        self._thread.join()

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Plan]:
        with self._changed:
            yield self._plan
            self._changed.notify_all()

    def _is_up_to_date(self) -> bool:
        return self._shown == self._plan.picture() and not (self._plan.playing() or self._plan.test_wanted)

    def _run(self) -> None:
        silent: list[str] = []
        while not self._closing.is_set():
            silent_before = silent
            silent = self._find_and_serve()
            self._closing.wait(self._timing.rescan_s)
            # Only the second time: at first it may be our own board, still starting.
            if silent and silent == silent_before and not self._plan.settings.port:
                self._leave_alone(silent)

    def _find_and_serve(self) -> list[str]:
        """Returns when the board is lost, or with the ports that stayed silent."""
        try:
            names = candidates(self._plan.settings.port, self._ports)
            with contextlib.closing(find_board(names, self._timing, self._opener)) as connection:
                self._serve(connection)
        except LinkError as error:
            self._report(checks.failed(error, self._simulated))
            if isinstance(error, SilentPico):
                return names
        except Exception:
            _log.exception("The link to the lights failed, and starts again")
        return []

    def _leave_alone(self, silent: list[str]) -> None:
        until_s = time.monotonic() + self._timing.leave_alone_s
        with contextlib.suppress(LinkError):
            while time.monotonic() < until_s and candidates(None, self._ports) == silent:
                if self._closing.wait(self._timing.rescan_s):
                    return

    def _serve(self, connection: Connection) -> None:
        while not self._closing.is_set():
            try:
                self._run_session(connection)
            except BoardForgot:
                continue
            except StoppedAnswering as error:
                self._report(checks.failed(error, self._simulated))
                if not connection.restart_firmware(self._closing):
                    return
        connection.say_goodbye()

    def _run_session(self, connection: Connection) -> None:
        connection.greet()
        self._set_linked(True)
        try:
            self._report(checks.connected(connection.name, self._simulated))
            self._keep_in_step(connection)
        finally:
            self._set_linked(False)

    def _keep_in_step(self, connection: Connection) -> None:
        ping_at_s = 0.0
        while not self._closing.is_set():
            if self._send_changes(connection):
                ping_at_s = time.monotonic() + self._timing.ping_s
                continue
            connection.watch()
            if time.monotonic() >= ping_at_s:
                connection.request((protocol.PING,))
                ping_at_s = time.monotonic() + self._timing.ping_s
            self._wait_for_change(ping_at_s)

    def _send_changes(self, connection: Connection) -> bool:
        with self._changed:
            self._plan.advance(time.monotonic())
            picture = self._plan.picture()
            test_wanted = self._plan.test_wanted
            stale = picture != self._shown
            if stale:
                self._shown = None
        if stale:
            for command in update_commands(picture.markers, picture.settings, picture.still):
                connection.request(command)
            with self._changing():
                self._shown = picture
        elif test_wanted:
            connection.request(self_test_command(picture.settings))
            with self._changing() as plan:
                plan.test_wanted = False
        return stale or test_wanted

    def _wait_for_change(self, ping_at_s: float) -> None:
        with self._changed:
            now_s = time.monotonic()
            self._plan.advance(now_s)
            if self._shown == self._plan.picture() and not (self._plan.test_wanted or self._closing.is_set()):
                self._changed.notify_all()  # A sequence may have ended on the picture that was there.
                self._changed.wait(min(WATCH_S, ping_at_s - now_s, self._plan.next_change_s() - now_s))

    def _set_linked(self, linked: bool) -> None:
        with self._changing() as plan:
            self._linked = linked
            self._shown = None
            plan.play(())
            plan.test_wanted = False

    def _report(self, health: Health) -> None:
        if health != self._health:
            self._health = health
            try:
                self._on_health(health)
            except Exception:
                _log.exception("The lights' health could not be reported")
