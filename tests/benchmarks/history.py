"""Start-up and the history's pages, with 1,000 stored matches against 100."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tablekeeper.games import all_games
from tablekeeper.records.database import database_path, inspect_file
from tests.support.history import header_of, opened_store, store_match, whole_match
from tests.support.server import server_process

SIZES = (100, 1000)
STARTS = 7
REQUESTS = 15
MEMBERS = [f"Member {number}" for number in range(20)]
PICTURES_A_MATCH = 12
PICTURE_BYTES = 60_000
PAGES = ("/history", "/history/players", "/history/matches/100")
MOST_RATIO = 2


def fill(count, with_pictures):
    """Whole four-player matches of each game in turn, among a club's members."""
    draw = random.Random(0)
    games = list(all_games())
    with opened_store() as store:
        for number in range(count):
            name = games[number % len(games)]
            events = whole_match(header_of(name, MEMBERS[:4]), seed=str(number % 10))
            stored = store_match(store, header_of(name, draw.sample(MEMBERS, 4)), events)
            if with_pictures and stored.match.game.camera:
                rows = [
                    (stored.id, seq + 1, draw.randbytes(PICTURE_BYTES)) for seq in range(PICTURES_A_MATCH)
                ]
                with store.database.transaction() as connection:
                    connection.executemany("INSERT INTO pictures VALUES (?, ?, ?)", rows)


def timed_ms(work, *arguments):
    began_s = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - began_s)


def start_cold(times_ms):
    """As after switching on: the database is not in the system's file cache."""
    with database_path().open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    began_s = time.perf_counter()
    with server_process(stderr=subprocess.DEVNULL) as server:
        server.client.get("/").raise_for_status()
        times_ms["start-up, cold"].append(1000 * (time.perf_counter() - began_s))
        save_something(server)
        times_ms["first write, cold"].append(1000 * (time.perf_counter() - began_s))


def save_something(server):
    """A write waits for the check of the whole file. This one adds no match."""
    server.client.post("/api/matches/1/resume").raise_for_status()


def measure_once(times_ms):
    start_cold(times_ms)
    times_ms["the file check alone"].append(timed_ms(inspect_file, database_path()))
    began_s = time.perf_counter()
    with server_process(stderr=subprocess.DEVNULL) as server:

        def fetch(path):
            server.client.get(path).raise_for_status()

        fetch("/")
        times_ms["start-up"].append(1000 * (time.perf_counter() - began_s))
        save_something(server)
        times_ms["first write"].append(1000 * (time.perf_counter() - began_s))
        for path in PAGES:
            times_ms[path] += [timed_ms(fetch, path) for _ in range(REQUESTS)]


def compare(folder, with_pictures):
    """Whether the targets are met. The sizes take turns, so that a busy moment hits both."""
    times_ms = {size: defaultdict(list) for size in SIZES}
    megabytes = []
    for start in range(STARTS):
        for size in SIZES:
            os.environ["TABLEKEEPER_HOME"] = str(Path(folder, str(size)))
            if start == 0:
                fill(size, with_pictures)
                megabytes.append(f"{database_path().stat().st_size / 1e6:.0f} MB")
            measure_once(times_ms[size])
    print(f"\n{'With' if with_pictures else 'Without'} pictures: {SIZES} matches, {' and '.join(megabytes)}")
    ratios = {}
    for name in times_ms[SIZES[0]]:
        few_ms, many_ms = (statistics.median(times_ms[size][name]) for size in SIZES)
        ratios[name] = many_ms / few_ms
        print(f"{name:24} {few_ms:8.1f} ms {many_ms:8.1f} ms   x{ratios[name]:.2f}")
    return all(ratios[name] <= MOST_RATIO for name in ("start-up", "start-up, cold", *PAGES))


def main():
    met = []
    for with_pictures in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            met.append(compare(folder, with_pictures))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
