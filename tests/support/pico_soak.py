"""Random updates over a bad wire, to firmware on real MicroPython, with every frame checked."""

import random
import time
from collections import Counter
from dataclasses import replace

from tablekeeper.bench.pico.ticks import TICKS_PERIOD
from tablekeeper.devices.lights.markers import Marker
from tests.support.lights import PATIENCE_S, QUICK, UNDIMMED, linked, lit, shows_no_host
from tests.support.pico import MicroPythonBoard
from tests.support.server import wait_until

TIMING = replace(QUICK, retry_s=0.015, give_up_s=0.25, restart_s=0.5)
WRAP_AFTER_MS = 150
UPDATES_PER_UPSET = 100


class BadWire:
    """Damages a share of the chunks that cross it, in either direction."""

    def __init__(self, seed, share, counts):
        self._random, self._share, self._counts = random.Random(seed), share, counts

    def __call__(self, data):
        if self._random.random() >= self._share:
            return data
        at = self._random.randrange(len(data))
        fault = self._random.choice(["lost", "flipped", "injected"])
        self._counts[fault] += 1
        if fault == "lost":
            return data[:at] + data[at + self._random.choice([1, 1, 5, 64]) :]
        if fault == "flipped":
            return data[:at] + bytes([data[at] ^ 1 << self._random.randrange(8)]) + data[at + 1 :]
        return data[:at] + self._random.randbytes(self._random.choice([1, 1, 3, 8])) + data[at:]


def random_markers(chance):
    """Every tenth update takes several lines. All are dim enough to stay under the current limit."""
    leds = chance.sample(range(UNDIMMED.led_count), chance.choice([1, 2, 3, 3, 4, 5, 6, 8, 12, 60]))
    return [
        Marker(
            f"led:{led}",
            (chance.randrange(64), chance.randrange(64), chance.randrange(1, 64)),
            chance.choice(["steady", "steady", "blink"]),
        )
        for led in leds
    ]


def right_pictures(markers):
    """Worked out without the firmware's code: all of them lit, or the blinking ones dark."""
    return [
        {int(marker.place[4:]): marker.colour for marker in markers if marker.pattern in patterns}
        for patterns in (["steady", "blink"], ["steady"])
    ]


def soak(folder, updates, seed=1, damaged_share=0.1):
    counts = Counter(dict.fromkeys(["corrupt frames", "wrong endings"], 0))
    chance = random.Random(seed)
    wire = BadWire(seed, damaged_share, counts)
    with (
        MicroPythonBoard(folder, start_ms=TICKS_PERIOD - WRAP_AFTER_MS, damage=wire) as board,
        linked(board, timing=TIMING) as link,
    ):
        upsets = [board.reboot, board.replug, board.interrupt]
        before, last_start_us = [{}], 0
        for update in range(1, updates + 1):
            markers = random_markers(chance)
            now = right_pictures(markers)
            link.show(markers)
            if damaged_share and update % UPDATES_PER_UPSET == 0:
                time.sleep(chance.random() * 0.003)  # Often in mid-update.
                upset = upsets[update // UPDATES_PER_UPSET % len(upsets)]
                upset()
                counts[upset.__name__] += 1
            counts["wrong endings"] += not _ends_right(link, board, now)
            for frame in board.take_frames():
                counts["frames"] += 1
                counts["corrupt frames"] += not (
                    lit(frame.colours) in before + now or shows_no_host(frame.colours)
                )
                counts["tick wraps"] += 0 < last_start_us < TICKS_PERIOD * 1000 <= frame.start_us
                last_start_us = frame.start_us
            before = now
        counts["firmware errors"] = board.printed.count(b"restarting after")
    return counts


def _ends_right(link, board, pictures):
    try:
        assert link.wait_until_shown(PATIENCE_S)
        wait_until(lambda: lit(board.colours()) == pictures[0])
    except AssertionError:
        return False
    return True
