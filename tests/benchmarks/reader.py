"""What a poll costs beside the mfrc522 package, and how many quick passes are read."""

import random
import sys
import time
from collections import Counter
from dataclasses import dataclass

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.core.clock import SystemClock
from tests.support.readers import CAPTURED_UID, Watched, spi_modules

PASSES = 10_000
PASS_S = 0.06


@dataclass
class PassCounts:
    read: int
    invented: int
    doubled: int


def count_passes(passes, frame_fault_rate, seed=0, opener=lambda pad: pad.open_reader, pass_s=PASS_S):
    pad = BenchPad(BenchClock(), seed, AirFaults(frame_fault_rate=frame_fault_rate))
    watched = Watched(opener(pad), pad.clock).run_for(0.2)
    while not watched.healths:
        watched.watch.step()
    moments = random.Random(seed)
    uids = roll_of_uids(passes, seed)
    for uid in uids:
        gap_s = moments.uniform(0, 0.4)
        pad.slide(uid, pass_s, after_s=gap_s)
        watched.run_for(gap_s + pass_s)
    arrivals = Counter(uid for group in watched.run_for(1).arrivals for uid in group)
    return PassCounts(
        read=len(arrivals.keys() & set(uids)),
        invented=len(arrivals.keys() - set(uids)),
        doubled=sum(count > 1 for count in arrivals.values()),
    )


def poll_cost(name, pad, poll, polls):
    """Prints and gives the mean number of transfers."""
    transfers = []
    start_s = pad.clock.now_s()
    for _ in range(polls):
        before = pad.chip.transfers
        poll()
        transfers.append(pad.chip.transfers - before)
    mean = sum(transfers) / polls
    time_ms = 1000 * (pad.clock.now_s() - start_s) / polls
    print(
        f"{name}: mean {mean:.1f} transfers ({min(transfers)} to {max(transfers)}), {time_ms:.1f} ms a poll"
    )
    return mean


def transfer_ratio():
    pad = BenchPad(BenchClock())
    with spi_modules(pad.chip):
        from mfrc522 import MFRC522

        package = MFRC522()
        baseline = poll_cost(
            "mfrc522 0.0.7, empty", pad, lambda: package.MFRC522_Request(package.PICC_REQIDL), 20
        )
    reader = pad.open_reader()
    ours = poll_cost("rc522, empty", pad, reader.poll, 1000)
    pad.place(CAPTURED_UID)
    poll_cost("rc522, one tag", pad, reader.poll, 100)
    return baseline / ours


def idle_cpu_share():
    pad = BenchPad(SystemClock())
    used_s = time.process_time()
    Watched(pad.open_reader, pad.clock).run_for(3)
    return (time.process_time() - used_s) / 3


def main():
    ratio = transfer_ratio()
    print(f"empty poll: 1/{ratio:.0f} of the package's transfers (target 1/100)")
    clean = count_passes(PASSES, 0)
    faulty = count_passes(PASSES, 0.05)
    print(f"{PASSES} passes, no faults: {clean} (target: all read)")
    print(f"{PASSES} passes, 5% of frames lost or damaged: {faulty} (target: 98% read)")
    print(f"idle polling of the bench on the real clock: {idle_cpu_share():.1%} of a core")
    nothing_false = faulty.invented == faulty.doubled == 0
    return (
        ratio >= 100 and clean == PassCounts(PASSES, 0, 0) and faulty.read >= 0.98 * PASSES and nothing_false
    )


if __name__ == "__main__":
    sys.exit(not main())
