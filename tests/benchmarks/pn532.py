"""What idle PN532s cost the host, one beside ten, and how many quick passes one reads."""

import multiprocessing
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.pn532 import BenchPn532, LineFaults
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.worker import Worker
from tablekeeper.devices.nfc.readers import reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.watch import ReaderWatch
from tests.benchmarks.reader import PassCounts, count_passes

PASSES = 2_000
IDLE_S = 5


def serve_chips(ports, pipe):
    """In a process of their own, as real chips cost the host nothing."""
    with ExitStack() as opened:
        for port in ports:
            pad = BenchPad(SystemClock())
            opened.enter_context(closing(Pn532Terminal(BenchPn532(pad.field, pad.clock), port)))
        pipe.send("ready")
        pipe.recv()


def idle_cost(readers):
    """The share of a core, and each reader's polls a second."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        ports = [Path(folder) / f"tty{number}" for number in range(readers)]
        ours, theirs = multiprocessing.Pipe()
        chips = multiprocessing.Process(target=serve_chips, args=(ports, theirs))
        chips.start()
        running.callback(chips.join)
        running.callback(ours.send, "stop")
        ours.recv()
        polls = []
        for port in ports:
            opener = reader_opener(ReaderSettings(device=f"pn532:{port}"), SystemClock())
            watch = ReaderWatch(opener, SystemClock(), print, lambda _: None, before_poll=polls.append)
            running.enter_context(closing(Worker("reader", watch.run)))
        time.sleep(1)
        polls.clear()
        used_s = time.process_time()
        time.sleep(IDLE_S)
        return (time.process_time() - used_s) / IDLE_S, len(polls) / readers / IDLE_S


def on_a_line(faults):
    def opener(pad):
        chip = BenchPn532(pad.field, pad.clock)
        chip.faults = faults
        return chip.open_reader

    return opener


def main():
    shares = {}
    for readers in (1, 10):
        shares[readers], polls = idle_cost(readers)
        print(
            f"{readers} idle: {shares[readers]:.1%} of a core (target 15%), {polls:.0f} polls a second each"
        )
    bad_line = LineFaults(lost_rate=0.025, damaged_rate=0.025)
    is_sound = True
    for name, air, line in (("no", 0, LineFaults()), ("air", 0.05, LineFaults()), ("line", 0, bad_line)):
        for pass_s in (0.06, 0.3):
            counts = count_passes(PASSES, air, opener=on_a_line(line), pass_s=pass_s)
            print(f"{PASSES} passes of {pass_s} s, {name} faults: {counts}")
            is_sound &= counts == PassCounts(PASSES if name == "no" else counts.read, 0, 0)
    return is_sound and shares[10] < 0.15


if __name__ == "__main__":
    sys.exit(not main())
