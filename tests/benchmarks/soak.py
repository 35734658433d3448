"""A long evening that goes wrong. Run: python -m tests.benchmarks.soak [KILLS [CALM_MINUTES]]"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing

from tests.support.soak import FAULTS, Soak

PHONES_AT_A_TABLE = 10
LIFE_S = (1, 9)
SAMPLES = 100
FLAT_WITHIN_MB = 10


def main(kills=100, calm_minutes=8):
    started_s = time.monotonic()
    rss_mb = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABLEKEEPER_HOME"] = folder
        with closing(Soak(seed=1, phones=PHONES_AT_A_TABLE)) as soak:
            for number in range(1, int(kills) + 1):
                soak.play_for(soak.draw.uniform(*LIFE_S))
                soak.kill()
                print(f"kill {number}, matches {[table.finished for table in soak.tables]}", file=sys.stderr)
            # A server that is killed every few seconds has no time to grow, so the last one plays on.
            for _ in range(SAMPLES):
                soak.play_for(60 * calm_minutes / SAMPLES)
                rss_mb.append(soak.rss_mb())
        counts = soak.audit()
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")
    fifths_mb = [
        statistics.median(rss_mb[start:][: SAMPLES // 5]) for start in range(0, SAMPLES, SAMPLES // 5)
    ]
    print(
        "memory in each fifth of the calm, MB (the second is the baseline):", *map("{:.1f}".format, fifths_mb)
    )
    print(f"minutes: {(time.monotonic() - started_s) / 60:.0f}")
    is_idle = not all(table.finished for table in soak.tables)
    return int(
        any(counts[name] for name in FAULTS) or is_idle or fifths_mb[-1] > fifths_mb[1] + FLAT_WITHIN_MB
    )


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
