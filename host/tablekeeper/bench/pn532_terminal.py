"""A simulated PN532 behind a pseudo-terminal, as if on a USB serial adapter. Not for Windows."""

import os
import select
import threading
import tty
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.core.worker import Worker

_LOOK_FOR_STOP_S = 0.02


class Pn532Terminal:
    """`port` is a link that stays the same over a replug, as those in /dev/serial/by-path do."""

    def __init__(self, chip: BenchPn532, port: Path) -> None:
        self.port = port
        self._chip = chip
        self._plugged = ExitStack()
        self.plug_in()

    def plug_in(self) -> None:
        self.unplug()
        self._chip.dip_power()
        # The host's end stays open here too: without that, ours reads as hung up between connections.
        chip_end, host_end = os.openpty()
        self._plugged.callback(os.close, chip_end)
        self._plugged.callback(os.close, host_end)
        tty.setraw(host_end)
        os.set_blocking(chip_end, False)
        self.port.symlink_to(os.ttyname(host_end))
        self._plugged.callback(self.port.unlink)
        self._plugged.enter_context(closing(Worker("bench-pn532", lambda stop: self._serve(chip_end, stop))))

    def unplug(self) -> None:
        self._plugged.close()

    def close(self) -> None:
        self.unplug()

    def _serve(self, chip_end: int, stop: threading.Event) -> None:
        while not stop.is_set():
            if select.select([chip_end], [], [], _LOOK_FOR_STOP_S)[0]:
                # The host may have withdrawn what it sent, or stopped reading.
                with suppress(BlockingIOError):
                    for piece in self._chip.hear(os.read(chip_end, 512)):
                        os.write(chip_end, piece)
