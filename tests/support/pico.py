"""A Pico made of a real MicroPython interpreter, behind a pseudo-terminal.

The relay between them is the USB stack: it turns byte 03 into an interrupt, restarts the interpreter on a
reset, and can damage the bytes. A folder is the flash drive. Prompt and raw REPL are the interpreter's own.
"""

import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
import termios
import threading
import time
import tty
from collections import namedtuple
from pathlib import Path

import pytest

from tablekeeper.bench import pico
from tablekeeper.bench.led_board import usb_port
from tablekeeper.bench.led_strip import LedChain
from tablekeeper.bench.pico.machine import RESET_EXIT_CODE
from tablekeeper.devices.lights.flash import PACKAGE, SOURCE_FOLDER
from tests.support.programs import require_program

# Less than the RAM of the smallest Pico (264 KB), though objects are twice the size on a 64-bit computer.
HEAP = "160K"
INSTALL = "micromamba create -p .tools -c conda-forge micropython"
PROMPT, RAW_PROMPT = b">>> ", b"raw REPL; CTRL-B to exit"

Frame = namedtuple("Frame", "start_us data pio colours")


def micropython():
    return require_program("micropython", INSTALL)


def require_raw_repl():
    """mpremote needs the raw REPL, which older releases lack on a computer."""
    said = subprocess.run(
        [micropython(), "-c", "import sys; print(*sys.implementation.version[:2])"], capture_output=True
    )
    if tuple(map(int, said.stdout.split())) < (1, 27):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"MicroPython 1.27 or later is needed. Install it with: {INSTALL}")


class MicroPythonBoard:
    """Use it in a `with`. Give the link `ports=board.ports`, or `port=board.port` in its settings."""

    def __init__(self, folder, *, flashed=True, start_ms=0, damage=None, environment=None, heap=HEAP):
        self.drive = Path(folder) / "drive"
        self.port = str(Path(folder) / "ttyPICO")
        self.start_ms = start_ms
        self.damage = damage or (lambda data: data)
        self.frames = []
        self.received = bytearray()
        self.printed = bytearray()
        self.boots = 0
        self._program = micropython()
        self._environment = environment or {}
        self._heap = heap
        self._chain = LedChain()
        self._lock = threading.RLock()
        self._process = self._usb = None
        self._closing = False
        self.drive.mkdir(parents=True)
        if flashed:
            shutil.copytree(SOURCE_FOLDER, self.drive / PACKAGE, ignore=shutil.ignore_patterns("__pycache__"))
            (self.drive / PACKAGE / "main.py").rename(self.drive / "main.py")
        self.replug()
        self._thread = threading.Thread(target=self._relay, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        self.unplug()

    def ports(self):
        return [usb_port(self.port)] if self._usb else []

    def colours(self, led_count=84):
        return self._chain.colours(led_count)

    def take_frames(self):
        with self._lock:
            frames, self.frames = self.frames, []
        return frames

    def unplug(self):
        """The strip keeps its colours, as one with its own power supply does."""
        with self._lock:
            if self._usb:
                self._stop()
                os.unlink(self.port)  # noqa: PTH108
                _close(*self._usb)
                self._usb = None

    def replug(self):
        with self._lock:
            self.unplug()
            self._usb = _raw_pty()
            Path(self.port).symlink_to(os.ttyname(self._usb[1]))
            self._start(run_main=True)

    def reboot(self):
        """A restart that the host's port does not notice."""
        with self._lock:
            self._stop()
            self._start(run_main=True)

    def interrupt(self):
        """What a stray 03 byte does."""
        with self._lock:
            self._held += b"\x03"

    def _start(self, run_main):
        self.boots += 1
        self._console = _raw_pty()
        self._probe, probe_writer = os.pipe()
        os.set_blocking(self._probe, False)
        environment = {
            "HOME": str(self.drive.parent),
            "PICO_STAND_INS": str(Path(pico.__file__).parent),
            "PICO_START_MS": str(self.start_ms),
            "PICO_PROBE_FD": str(probe_writer),
            "PICO_RUN_MAIN": "yes" if run_main else "",
        }
        self._process = subprocess.Popen(
            [self._program, "-X", f"heapsize={self._heap}", "-i", Path(__file__).with_name("pico_boot.py")],
            cwd=self.drive,
            env=environment | self._environment,
            pass_fds=[probe_writer],
            **dict.fromkeys(["stdin", "stdout", "stderr"], self._console[1]),
        )
        os.close(probe_writer)
        # Input is held until the program or the prompt is ready for it.
        self._state, self._raw = "busy", False
        self._held, self._reports, self._tail = b"" if run_main else b"\x01", b"", b""

    def _stop(self):
        self._process.kill()
        self._process.wait()
        self._read_probe()
        _close(*self._console, self._probe)

    def _relay(self):
        while not self._closing:
            with self._lock:
                watched = [self._usb[0], self._console[0], self._probe] if self._usb else []
            with contextlib.suppress(OSError):  # Unplugged meanwhile.
                select.select(watched, [], [], 0.005)
            with self._lock:
                if self._usb:
                    self._pump()

    def _pump(self):
        exit_code = self._process.poll()
        output = _read(self._console[0])
        self._read_probe()  # After the console, so that a frame is known before its acknowledgement is.
        self._to_host(output)
        if exit_code == RESET_EXIT_CODE:
            self.unplug()
            time.sleep(0.05)
            self.replug()
        elif exit_code is not None:
            self._to_host(b"MPY: soft reboot\r\n")
            self._stop()
            self._start(run_main=not self._raw)
        elif data := _read(self._usb[0]):
            self.received += data
            self._held += self.damage(data)
        self._to_interpreter()

    def _to_host(self, output):
        if not output:
            return
        self.printed += output
        recent = self._tail + output
        self._tail = recent[-len(RAW_PROMPT) :]
        if PROMPT in recent or RAW_PROMPT in recent:
            self._state, self._raw = "prompt", recent.rfind(RAW_PROMPT) > recent.rfind(PROMPT)
        with contextlib.suppress(BlockingIOError):
            os.write(self._usb[0], self.damage(output))

    def _to_interpreter(self):
        if self._state == "running" and b"\x03" in self._held:
            self._held = self._held.rpartition(b"\x03")[2]
            termios.tcflush(self._console[1], termios.TCIFLUSH)
            self._process.send_signal(signal.SIGINT)
            self._state, self._tail = "busy", b""
        if self._state != "busy" and self._held:
            with contextlib.suppress(BlockingIOError):
                self._held = self._held[os.write(self._console[0], self._held) :]

    def _read_probe(self):
        *lines, self._reports = (self._reports + _read(self._probe)).split(b"\n")
        for line in lines:
            kind, *fields = json.loads(line[line.rfind(b'["') :])  # An interrupt can cut a report short.
            if kind == "frame":
                data = bytes.fromhex(fields[1])
                self._chain.receive(data)
                self.frames.append(Frame(fields[0], data, fields[2], self._chain.colours()))
            elif self._state == "busy":
                self._state = "running"


def _raw_pty():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    return ours, theirs


def _read(descriptor):
    try:
        return os.read(descriptor, 1 << 16)
    except BlockingIOError:
        return b""


def _close(*descriptors):
    for descriptor in descriptors:
        os.close(descriptor)
