"""Installs the firmware on a Pico with mpremote."""

import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import tablekeeper_firmware
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.lights.checks import check_lights
from tablekeeper.devices.lights.connection import Timing, find_board
from tablekeeper.devices.lights.ports import (
    LinkError,
    ListPorts,
    candidates,
    install_micropython,
    is_micropython_pico,
    open_port,
)
from tablekeeper.devices.lights.settings import LightSettings

PACKAGE = tablekeeper_firmware.__name__
SOURCE_FOLDER = Path(tablekeeper_firmware.__file__).parent
PROBE_TIMEOUT_S = 25
COPY_TIMEOUT_S = 180
RESTART_TIMEOUT_S = 15

# These run on the board. main.py goes first and comes back last, so half a firmware never starts.
_PREPARE = f"""
import os
print("python=yes")
import rp2
rp2.DMA
print("dma=yes")
if "main.py" in os.listdir():
    with open("main.py", "rb") as file:
        ours = b"from {PACKAGE}.board import run" in file.read(512)
    if ours:
        os.remove("main.py")
    else:
        number = 1
        while "main.py.%d.bak" % number in os.listdir():
            number += 1
        os.rename("main.py", "main.py.%d.bak" % number)
        print("kept=main.py.%d.bak" % number)
if "{PACKAGE}" not in os.listdir():
    os.mkdir("{PACKAGE}")
for name in os.listdir("{PACKAGE}"):
    os.remove("{PACKAGE}/" + name)
print("ready=yes")
"""
_VERIFY = """
import binascii, os
for name, crc in {crcs!r}.items():
    with open(name, "rb") as file:
        assert binascii.crc32(file.read()) == crc, name + " was damaged in copying"
os.rename("{package}/main.py", "main.py")
print("installed=yes")
"""


def flash(chosen: str | None, ports: ListPorts, tell: Callable[[Text], None]) -> Text:
    """Returns how the board answers afterwards. Raises `LinkError` or `InputError`."""
    port = _target(chosen, ports)
    open_port(port).close()  # mpremote does not say why a port will not open.
    others = {other.device for other in ports() if not _same_port(other.device, port)}
    tell(Text("Copying the firmware to {port}.", port=port))
    if kept := _prepare(port):
        tell(Text("The Pico had a main.py of its own. It is kept on the Pico as {name}.", name=kept))
    _copy(port)
    tell(Text("Restarting the Pico."))
    return _await_restart(port, lambda: [listed for listed in ports() if listed.device not in others])


def _target(chosen: str | None, ports: ListPorts) -> str:
    if chosen:
        _refuse_other_device(chosen, ports)
    names = candidates(chosen, ports)
    if len(names) == 1:
        return names[0]
    try:
        connection = find_board(names, Timing())
    except LinkError as error:
        raise InputError(
            Text(
                "Several Picos are plugged in: {ports}. Unplug the others, or choose one with --port.",
                ports=names,
            )
        ) from error
    connection.close()
    return connection.name


def _refuse_other_device(chosen: str, ports: ListPorts) -> None:
    for port in ports():
        if _same_port(port.device, chosen) and not is_micropython_pico(port):
            raise InputError(
                Text(
                    "{port} is not a Pico with MicroPython, so nothing was written to it. "
                    "Choose another port, or install MicroPython. {steps}",
                    port=chosen,
                    steps=install_micropython(),
                )
            )


def _same_port(one: str, other: str) -> bool:
    return Path(one).resolve() == Path(other).resolve()


def _prepare(port: str) -> str | None:
    """Clears the way, and returns the name under which someone else's main.py is kept."""
    output = _mpremote(port, ["exec", _PREPARE], PROBE_TIMEOUT_S)
    facts = _facts(output)
    if "python" not in facts:
        raise LinkError(Text("MicroPython does not answer at {port}.", port=port), install_micropython())
    if "dma" not in facts:
        raise LinkError(
            Text("The board at {port} needs MicroPython 1.22 or later for the Pico.", port=port),
            install_micropython(),
        )
    if "ready" not in facts:
        raise _copy_failed(output)
    return facts.get("kept")


def _copy(port: str) -> None:
    sources = sorted(SOURCE_FOLDER.glob("*.py"))
    crcs = {f"{PACKAGE}/{path.name}": zlib.crc32(path.read_bytes()) for path in sources}
    copy = ["cp", *map(str, sources), f":{PACKAGE}/"]
    verify = ["exec", _VERIFY.format(crcs=crcs, package=PACKAGE)]
    output = _mpremote(port, [*copy, "+", *verify, "+", "reset"], COPY_TIMEOUT_S)
    # Not the exit code: the reset may take the port away before mpremote has closed it.
    if "installed" not in _facts(output):
        raise _copy_failed(output)


def _await_restart(port: str, new_ports: ListPorts) -> Text:
    give_up_at = time.monotonic() + RESTART_TIMEOUT_S
    while time.monotonic() < give_up_at:
        time.sleep(0.3)
        # A Pico may come back under another name, so the USB id is tried too.
        for name in (port, None):
            health = check_lights(LightSettings(port=name), new_ports)
            if health.ok:
                return health.detail
    raise LinkError(
        Text("The firmware was copied, but it does not answer."),
        Text("Unplug the Pico, plug it in again, and run: tablekeeper firmware test"),
    )


def _mpremote(port: str, arguments: list[str], timeout_s: float) -> str:
    command = [sys.executable, "-u", "-m", "mpremote", "connect", f"port:{port}", *arguments]
    try:
        output = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=timeout_s,
        ).stdout
    except subprocess.TimeoutExpired as error:
        output = (error.stdout or b"") + b"\nmpremote: timed out"
    return output.decode(errors="replace")


def _facts(output: str) -> dict[str, str]:
    return {name: value for name, _, value in (line.partition("=") for line in output.splitlines()) if value}


def _copy_failed(output: str) -> LinkError:
    last_line = output.strip().rpartition("\n")[2]
    return LinkError(
        Text("Copying the firmware failed: {reason}.", reason="".join(filter(str.isprintable, last_line))),
        Text("Check the cable and that the Pico has free space, then run this again."),
    )
