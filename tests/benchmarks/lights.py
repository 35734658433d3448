"""The LED link and firmware. Run: python -m tests.benchmarks.lights"""

import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tty

from tablekeeper.bench.led_board import BenchLedBoard
from tablekeeper.devices.lights.connection import Timing
from tablekeeper.devices.lights.markers import Marker
from tablekeeper.devices.lights.settings import LightSettings
from tests.support.lights import RED, linked, show
from tests.support.pico import MicroPythonBoard, micropython
from tests.support.pico_soak import soak
from tests.support.pico_waveform import edges_ns, pulses_ns, reset_gap_us

UPDATES = 10_000
SAMPLES = 300


def faulty_updates():
    right = True
    for name, updates, share in (("clean wire (baseline)", 1000, 0), ("bad wire", UPDATES, 0.1)):
        started_s = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            counts = soak(folder, updates, seed=2, damaged_share=share)
        each_ms = (time.monotonic() - started_s) * 1000 / updates
        print(f"{name}: {updates} updates, {each_ms:.1f} ms each, {dict(sorted(counts.items()))}")
        right &= not (counts["corrupt frames"] or counts["wrong endings"] or counts["firmware errors"])
    return right


def timed(name, action):
    samples_ms = []
    for sample in range(SAMPLES):
        time.sleep(0.01)
        started_s = time.perf_counter()
        action(sample)
        samples_ms.append((time.perf_counter() - started_s) * 1000)
    p95_ms = statistics.quantiles(samples_ms, n=20)[-1]
    print(f"{name}: median {statistics.median(samples_ms):.2f} ms, p95 {p95_ms:.2f} ms")


def bare_round_trip():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    echo = "import sys\nwhile True: sys.stdout.write(sys.stdin.readline())"
    with subprocess.Popen([micropython(), "-c", echo], stdin=theirs, stdout=theirs) as process:
        timed(
            "a line echoed by MicroPython (baseline)",
            lambda _: (os.write(ours, b"x" * 60 + b"\n"), os.read(ours, 99)),
        )
        process.kill()
    os.close(ours)
    os.close(theirs)


def latency_and_waveform(board):
    def movers(sample):
        return [Marker(f"space:{(sample + 7 * mover) % 30}", (200, 85, mover)) for mover in range(3)]

    with linked(board, timing=Timing()) as link:
        timed("three movers, until acknowledged", lambda sample: show(link, *movers(sample)))
        timed("three movers, the caller's wait", lambda sample: link.show(movers(sample)))
        show(link, *movers(0))
        frame = board.take_frames()[-1]
    pulses = sorted({pulse for pulse in pulses_ns(edges_ns(frame)) if pulse[1]})
    print(f"(high, low) in ns: {pulses}; shortest reset gap: {reset_gap_us(frame, 84):.0f} us")


def largest_scene_fits(heap_kb):
    chance = random.Random(1)
    with (
        tempfile.TemporaryDirectory() as folder,
        MicroPythonBoard(folder, heap=f"{heap_kb}K") as board,
        contextlib.suppress(AssertionError),
    ):
        time.sleep(0.3)
        assert b"Error" not in board.printed
        with linked(board, LightSettings(led_count=300, brightness=1), timing=Timing()) as link:
            for _ in range(5):
                link.show(Marker(f"led:{n // 6}", (chance.randrange(256), 0, n % 6)) for n in range(1800))
                assert link.wait_until_shown(3)
        return b"Error" not in board.printed
    return False


def smallest_heap():
    heap_kb = 160
    while largest_scene_fits(heap_kb):
        heap_kb -= 8
    print(f"smallest heap for the largest scene, in steps of 8 KB: {heap_kb + 8} KB")


def idle_cpu():
    def share(name):
        started_s = time.process_time()
        time.sleep(4)
        print(f"{name}: {(time.process_time() - started_s) / 4:.2%} of a core")

    share("nothing running (baseline)")
    with contextlib.closing(BenchLedBoard()) as board, contextlib.closing(board.link(lambda _: None)) as link:
        for pattern in ("steady", "pulse"):
            show(link, Marker("ring", RED, pattern))
            share(f"the bench's board and the link, {pattern}")


def main():
    right = faulty_updates()
    bare_round_trip()
    with tempfile.TemporaryDirectory() as folder, MicroPythonBoard(folder) as board:
        latency_and_waveform(board)
    smallest_heap()
    idle_cpu()
    sys.exit(0 if right else 1)


if __name__ == "__main__":
    main()
