"""A long evening that goes wrong. Run: python -m tests.benchmarks.soak [KILLS [CALM_MINUTES]]"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing

from tests.support.soak import FAULTS, Soak

PHONES_AT_A_TABLE = 10
# Mostly short, but now and then long enough for a whole delivery.
MEAN_LIFE_S = 7
WARM_UP_MATCHES = 3
SAMPLES = 25
FLAT_WITHIN = 0.08


def main(kills=100, calm_minutes=8):
    started_s = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABLEKEEPER_HOME"] = folder
        with closing(Soak(seed=1, phones=PHONES_AT_A_TABLE)) as soak:
            for number in range(1, int(kills) + 1):
                soak.play_for(soak.draw.expovariate(1 / MEAN_LIFE_S))
                soak.kill()
                print(f"kill {number}, matches {[table.finished for table in soak.tables]}", file=sys.stderr)
            quarters_mb = memory_in_the_calm(soak, calm_minutes)
        counts = soak.audit()
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")
    print("memory in each quarter of the calm, MB (the first is the baseline):", *map(round, quarters_mb))
    print(f"minutes: {(time.monotonic() - started_s) / 60:.0f}")
    has_grown = quarters_mb[-1] > quarters_mb[0] * (1 + FLAT_WITHIN)
    return int(any(counts[name] for name in FAULTS) or has_grown or not counts["verdicts by the camera"])


def memory_in_the_calm(soak, minutes):
    """A server that is killed every few seconds has no time to grow, so the last one plays on.

    It first loads all that it loads on demand, such as the referee's networks.
    """
    warm = {table: table.finished + WARM_UP_MATCHES for table in soak.tables}
    soak.play_until(lambda: all(table.finished >= least for table, least in warm.items()), patience_s=1800)
    quarters_mb = []
    for _ in range(4):
        rss_mb = []
        for _ in range(SAMPLES):
            soak.play_for(60 * minutes / 4 / SAMPLES)
            rss_mb.append(soak.rss_mb())
        quarters_mb.append(statistics.median(rss_mb))
        print(
            f"{quarters_mb[-1]:.0f} MB, matches {[table.finished for table in soak.tables]}", file=sys.stderr
        )
    return quarters_mb


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
