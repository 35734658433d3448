"""Filmed deliveries through the real server, a third of them faulty. The totals follow each room.

python -m tests.benchmarks.deliveries SEED... [--solids FOLDER] [--each N]
"""

import argparse
import os
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from calibration.referee.library import Library
from calibration.referee.rooms import Room
from tests.support.filmed_table import filmed_table, teach_as_the_page_does
from tests.support.films import FAULTS

SIZE_PX = (800, 600)


def report(outcomes):
    clean = [each for each in outcomes if each.fault is None]
    for name, group in (
        ("clean", clean),
        ("  of these, stacks", [each for each in clean if each.pieces > 1]),
    ):
        print(f"{name}: {sum(each.is_paid for each in group)} of {len(group)} paid unasked")
    delays_s = [each.delay_s for each in clean if each.is_paid and each.delay_s]
    print(f"countdown after the hands leave: median {np.median(delays_s):.1f} s, most {max(delays_s):.1f} s")
    paid = Counter(each.fault for each in outcomes if each.is_paid)
    for fault, count in Counter(each.fault for each in outcomes if each.fault).items():
        print(f"{fault}: {paid[fault]} of {count} paid")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int)
    parser.add_argument("--solids", type=Path, help="adds the library's furniture")
    parser.add_argument("--split", default="test")
    parser.add_argument("--each", type=int, default=21, help="deliveries in each room")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    library = Library(options.solids, options.split) if options.solids else None
    faults = cycle(fault for each in FAULTS for fault in (None, None, each))
    outcomes = []
    for seed in options.seeds:
        room = Room(seed, library=library, size=SIZE_PX)
        with tempfile.TemporaryDirectory() as os.environ["TABLEKEEPER_HOME"]:
            print(
                f"room {seed}: {len(room.pieces)} pieces, {teach_as_the_page_does(room)} pictures", flush=True
            )
            with filmed_table() as table:
                for _ in range(options.each):
                    if outcome := table.play(room, next(faults)):
                        outcomes.append(outcome)
                        if outcome.is_paid != (outcome.fault is None):
                            print(f"  {outcome}", flush=True)
        report(outcomes)


if __name__ == "__main__":
    main()
