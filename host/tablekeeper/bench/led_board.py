"""A Pico on the bench: the files that get flashed, run on CPython behind a simulated cable."""

import builtins
import contextlib
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from serial.tools.list_ports_common import ListPortInfo

from tablekeeper.bench import pico
from tablekeeper.bench.led_cables import Cable, PowerCut, TerminalCable
from tablekeeper.bench.led_strip import LedChain
from tablekeeper.bench.pico import machine
from tablekeeper.bench.pico.ticks import PicoTime
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.lights.connection import Timing
from tablekeeper.devices.lights.flash import PACKAGE, SOURCE_FOLDER
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.markers import Colour
from tablekeeper.devices.lights.ports import MICROPYTHON_PID, RASPBERRY_PI_VID, LinkError, SerialPort
from tablekeeper.devices.lights.settings import LightSettings

_POLLIN = 1
_POLLOUT = 4


class BenchLedBoard:
    """Starts plugged in. `link()` gives the real link, connected to it."""

    def __init__(
        self, settings: LightSettings | None = None, cable: Callable[[], Cable] = TerminalCable
    ) -> None:
        self._new_cable = cable
        self._settings = (settings or LightSettings()).model_copy(update={"port": None})
        self._chain = LedChain()
        self._plugging = threading.Lock()
        self._running: tuple[Cable, threading.Thread] | None = None
        self._closed = False
        self.replug()

    def link(self, on_health: Callable[[Health], None], timing: Timing | None = None) -> LedLink:
        return LedLink(
            self._settings, on_health, ports=self.ports, opener=self._open_port, simulated=True, timing=timing
        )

    def colours(self, led_count: int | None = None) -> list[Colour]:
        """What each LED shows at this moment, after brightness and the current limit."""
        return self._chain.colours(led_count or self._settings.led_count)

    @property
    def frames_shown(self) -> int:
        return self._chain.frames

    @property
    def plugged_in(self) -> bool:
        return self._running is not None

    def ports(self) -> list[ListPortInfo]:
        running = self._running
        return [usb_port(running[0].name)] if running else []

    def replug(self) -> None:
        with self._plugging:
            if self._running is None and not self._closed:
                usb = self._new_cable()
                thread = threading.Thread(target=self._power_on, args=[usb], name="bench-pico", daemon=True)
                self._running = usb, thread
                thread.start()

    def unplug(self) -> None:
        with self._plugging:
            if self._running is not None:
                (usb, thread) = self._running
                self._running = None
                usb.cut_power()
                thread.join()
                usb.close()
                self._chain.power_off()

    def close(self) -> None:
        self._closed = True
        self.unplug()

    def _open_port(self, name: str) -> SerialPort:
        if running := self._running:
            return running[0].open_host_end()
        raise LinkError(
            Text("The LED board at {port} was unplugged.", port=name),
            Text("Plug it in again. The lights come back by themselves."),
        )

    def _power_on(self, usb: Cable) -> None:
        stream = SimpleNamespace(buffer=usb)
        firmware = FirmwareLoader(
            sys=SimpleNamespace(stdin=stream, stdout=stream),
            select=SimpleNamespace(poll=_Poll, POLLIN=_POLLIN, POLLOUT=_POLLOUT),
        )
        firmware.module("rp2").listeners.append(lambda _machine, _start_us, data: self._chain.receive(data))
        with contextlib.suppress(PowerCut):
            firmware.run_main()


def usb_port(name: str, vid: int = RASPBERRY_PI_VID, pid: int = MICROPYTHON_PID) -> ListPortInfo:
    port = ListPortInfo(name, skip_link_detection=True)
    port.vid = vid
    port.pid = pid
    return port


class FirmwareLoader:
    """Loads a private copy of the firmware, whose imports find the stand-ins and not CPython's modules."""

    def __init__(self, **stand_ins: object) -> None:
        clock = PicoTime(lambda: time.monotonic_ns() // 1000, lambda us: time.sleep(us / 1e6), start_ms=0)
        self._modules: dict[str, Any] = {"time": clock, "machine": machine, **stand_ins}
        self._modules["rp2"] = self._load("rp2", Path(pico.__file__).with_name("rp2.py"))
        self._modules[PACKAGE] = self._load(PACKAGE, SOURCE_FOLDER / "__init__.py")

    def run_main(self) -> None:
        self._load("__main__", SOURCE_FOLDER / "main.py")

    def module(self, name: str) -> Any:
        package, _, member = name.partition(".")
        if name not in self._modules and package == PACKAGE:
            self._modules[name] = self._load(name, SOURCE_FOLDER / f"{member}.py")
            setattr(self._modules[PACKAGE], member, self._modules[name])
        return self._modules.get(name) or __import__(name)

    def _import(self, name: str, _globals: object, _locals: object, members: Any, _level: int) -> Any:
        for member in members if name == PACKAGE else ():
            self.module(f"{PACKAGE}.{member}")
        return self.module(name)

    def _load(self, name: str, path: Path) -> ModuleType:
        module = ModuleType(name)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        return module


class _Poll:
    def register(self, usb: Cable, event: int) -> None:
        self._usb = usb
        self._event = event

    def poll(self, wait_ms: int) -> list[tuple[Cable, int]]:
        return [(self._usb, self._event)] if self._event == _POLLOUT or self._usb.readable(wait_ms) else []
