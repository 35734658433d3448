"""A long evening that goes wrong. Run: python -m tests.benchmarks.soak"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing

from tests.support.soak import Soak

KILLED_MATCHES = 100
# A server that is killed in every match has no time to grow, so one server plays the rest.
CALM_MATCHES = 100
WARM_UP_MATCHES = 20
FLAT_WITHIN_MB = 10


def main():
    started_s = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABLEKEEPER_HOME"] = folder
        with closing(Soak(seed=1)) as soak:
            for number, kills in enumerate([1] * KILLED_MATCHES + [0] * CALM_MATCHES, 1):
                soak.play(kills)
                print(f"match {number}: {soak.rss_mb[-1]:.0f} MB", file=sys.stderr)
        counts = soak.audit()
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")
    calm_mb = soak.rss_mb[KILLED_MATCHES + WARM_UP_MATCHES :]
    early_mb = statistics.median(calm_mb[:20])
    late_mb = statistics.median(calm_mb[-20:])
    print(f"memory in the 20 matches after warming up (baseline): {early_mb:.1f} MB")
    print(f"memory in the last 20: {late_mb:.1f} MB")
    print(f"minutes: {(time.monotonic() - started_s) / 60:.0f}")
    faults = counts["events lost"] + counts["logs that differ"] + counts["results that differ"]
    return 1 if faults or late_mb > early_mb + FLAT_WITHIN_MB else 0


if __name__ == "__main__":
    sys.exit(main())
