"""A club's evening and its years. Run: python -m tests.benchmarks.club [tables] [players]"""

import asyncio
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx

from tests.benchmarks.history import MEMBERS, timed_ms
from tests.benchmarks.serving import connections
from tests.support.history import header_of, opened_store, parsed, store_match, whole_match
from tests.support.server import server_process
from tests.support.xactika import START, UNDO, header, honest_match

TABLES = ("main", "2", "3", "4")
SEATS = 10
# Into the second trick, so that every phone has a hand of its own to be drawn.
EVENTS = honest_match(1, SEATS, 1, "bid", scanned=True)[0][:105]
MOVES_A_TURN = 20
TURNS = 6
# The mean pause between two moves at each of the other tables. People take several seconds.
PAUSES_S = {"idle": None, "a move a second": 1, "five moves a second": 0.2, "without a pause": 0}
SIZES = (500, 5000)
STARTS = 5
REQUESTS = 15
PAGES = ("/history/players", "/history/players/1")
MOST_RATIO = 2


def seated_phones(server, table):
    """The headers of a phone at each seat."""
    code = re.search(r"/join/\w+", server.client.get("/phones", params={"table": table}).text)[0]
    for seat in range(SEATS):
        address = f"192.0.2.{1 + SEATS * TABLES.index(table) + seat}"
        with httpx.Client(
            base_url=server.url, headers={"X-Forwarded-For": address}, trust_env=False
        ) as phone:
            phone.get(code)
            phone.post("/page/seats/take", json={"seat": seat}).raise_for_status()
            cookies = "; ".join(f"{name}={value}" for name, value in phone.cookies.items())
        yield f"X-Forwarded-For: {address}\r\nCookie: {cookies}\r\n"


class PlayingTable:
    def __init__(self, server, name):
        self.name = name
        started = server.client.post(
            "/api/matches", params={"table": name}, json=header(SEATS, variant="bid")
        )
        self.match_id = started.json()["id"]
        self.phones = list(seated_phones(server, name))
        server.send(self.match_id, *EVENTS[:-1])
        self.moves = 0

    async def connect(self, server, stack):
        self.pages = await stack.enter_async_context(connections(server, 1 + SEATS))
        for page, headers in zip(self.pages, ["", *self.phones], strict=True):
            page.send("GET", f"/page/stream?table={self.name}", headers=headers)
            await page.reader.readuntil(b"x-hand" if headers else b"data-seq=")

    async def move_ms(self):
        """Until the table's screen and all its phones have it."""
        started_s = time.perf_counter()
        seq = await self.tablet.enter(self.match_id, UNDO if self.moves % 2 else EVENTS[-1])
        self.moves += 1
        for page in self.pages:
            await page.reader.readuntil(f'data-seq=\\"{seq}\\"'.encode())
        return (time.perf_counter() - started_s) * 1000

    async def play(self, pause_s, stop):
        while not stop.is_set():
            await asyncio.sleep(random.uniform(0, 2 * pause_s))
            await self.move_ms()


async def moves_ms(server, tables):
    """The loads take turns, so that a busy moment of the machine hits them all."""
    own, *others = tables
    times_ms = defaultdict(list)
    async with AsyncExitStack() as stack:
        for table in tables:
            await table.connect(server, stack)
        for load, pause_s in list(PAUSES_S.items()) * TURNS:
            # Afresh, since the server closes a connection that has been idle.
            for table in tables:
                (table.tablet,) = await stack.enter_async_context(connections(server, 1))
            stop = asyncio.Event()
            playing = [
                asyncio.create_task(each.play(pause_s, stop)) for each in others if pause_s is not None
            ]
            for _ in range(MOVES_A_TURN):
                await asyncio.sleep(random.uniform(0, 0.2))
                times_ms[load].append(await own.move_ms())
            stop.set()
            await asyncio.gather(*playing)
    return times_ms


def tables(folder):
    os.environ["TABLEKEEPER_HOME"] = folder
    with server_process("--lan", stderr=subprocess.DEVNULL) as server:
        times_ms = asyncio.run(moves_ms(server, [PlayingTable(server, name) for name in TABLES]))
    ratios = {
        load: statistics.median(each) / statistics.median(times_ms["idle"]) for load, each in times_ms.items()
    }
    print(f"A move at one of {len(TABLES)} tables, each with a screen and {SEATS} seated phones. The others:")
    for load, each in times_ms.items():
        p95_ms = statistics.quantiles(each, n=20)[-1]
        print(
            f"  {load:22} median {statistics.median(each):5.1f} ms, p95 {p95_ms:5.1f} ms, x{ratios[load]:.2f}"
        )
    return ratios["a move a second"] <= MOST_RATIO


def one_round(draw):
    played = header_of("xactika", draw.sample(MEMBERS, 4), rounds=1)
    return played, parsed(played, [START, {"do": "round_tricks", "tricks": draw.sample([4, 2, 1, 1], 4)}])


def fill(count):
    """Four of a club's members in each, and each game in turn. These pages read only the results."""
    draw = random.Random(0)
    house = {"referee_only": True}
    with opened_store() as store:
        for number in range(count):
            if number % 2:
                events = whole_match(header_of("packen-wirs", MEMBERS[:4], **house), str(number % 20))
                store_match(store, header_of("packen-wirs", draw.sample(MEMBERS, 4), **house), events)
            else:
                store_match(store, *one_round(draw))
        starts = [datetime.now(UTC) - timedelta(hours=3 * (count - number)) for number in range(count)]
        with store.database.transaction() as connection:
            connection.executemany(
                "UPDATE matches SET started_at = ? WHERE id = ?",
                [(start.isoformat(timespec="seconds"), number) for number, start in enumerate(starts, 1)],
            )


def read_players(times_ms):
    draw = random.Random(1)
    with server_process(stderr=subprocess.DEVNULL) as server:

        def fetch(path):
            server.client.get(path).raise_for_status()

        fetch("/")
        times_ms["the first after a start"].append(timed_ms(fetch, PAGES[0]))
        for path in PAGES * REQUESTS:
            times_ms[path].append(timed_ms(fetch, path))
        for path in PAGES * 3:
            played, events = one_round(draw)
            server.send(server.start(played.as_json()), *(event.model_dump() for event in events))
            times_ms[f"{path}, after a result"].append(timed_ms(fetch, path))
        server.client.post("/history/players/rename", json={"name": "Member 1", "new_name": "Uma"})
        times_ms["after a rename"].append(timed_ms(fetch, PAGES[0]))
        times_ms["the first with a filter by game"].append(timed_ms(fetch, f"{PAGES[0]}?game=xactika"))


def players(folder):
    times_ms = {size: defaultdict(list) for size in SIZES}
    for start in range(STARTS):
        for size in SIZES:
            os.environ["TABLEKEEPER_HOME"] = str(Path(folder, str(size)))
            if start == 0:
                fill(size)
            read_players(times_ms[size])
    print(f"The players' pages, with {SIZES[0]} and {SIZES[1]} matches:")
    ratios = {}
    for name in times_ms[SIZES[0]]:
        few_ms, many_ms = (statistics.median(times_ms[size][name]) for size in SIZES)
        ratios[name] = many_ms / few_ms
        print(f"  {name:38} {few_ms:8.1f} ms {many_ms:8.1f} ms   x{ratios[name]:.2f}")
    return all(ratio <= MOST_RATIO for name, ratio in ratios.items() if name.startswith("/"))


def main():
    parts = {part.__name__: part for part in (tables, players)}
    met = []
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            met.append(parts[name](folder))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
