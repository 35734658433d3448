"""What onlookers, readers of the history and starting cost. Run: python -m tests.benchmarks.serving

It needs Linux, for the server's processor time and memory. It uses only the server's public routes.
"""

import asyncio
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.support.server import server_process
from tests.support.xactika import UNDO, header, honest_match

LONG_HEADER = header(10, variant="bid", rounds=20)
LONG_EVENTS = honest_match(1, 10, 20, "bid", scanned=True)[0]
STORED_EVENTS = 1500
AT_ONCE = 24
ENTRIES = 200
STARTS = 7
LIBRARIES_ALONE = (
    "import gc, os; gc.disable(); import fastapi, filelock, jinja2, typer, uvicorn.protocols.http.h11_impl;"
    "fastapi.FastAPI().get('/')(lambda page=1: None); os._exit(0)"
)
# The proxy's header makes a request count as another machine's.
ELSEWHERE = "X-Forwarded-For: 192.0.2.7\r\n"


def processor_ms(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


def peak_memory_mb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


class Connection:
    """A bare client, since a full one would itself cost more than the server's answer."""

    def __init__(self, reader, writer):
        self.reader = reader
        self.writer = writer

    def send(self, method, path, body="", headers=""):
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
        self.writer.write((head + body).encode())

    async def ask(self, method, path, body=""):
        self.send(method, path, body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        answer = await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 200"), (path, answer)
        return answer

    async def enter(self, match_id, event):
        return json.loads(await self.ask("POST", f"/api/matches/{match_id}/events", json.dumps(event)))["seq"]


@asynccontextmanager
async def connections(server, count):
    port = int(server.url.rpartition(":")[2])
    opened = [
        Connection(*await asyncio.open_connection("127.0.0.1", port, limit=2**22)) for _ in range(count)
    ]
    try:
        yield opened
    finally:
        for connection in opened:
            connection.writer.close()


def store(server, events):
    lines = "".join(f"{json.dumps(line)}\n" for line in [LONG_HEADER, *events])
    return re.search(r"\d+", server.client.post("/history/import", content=lines).json()["go"])[0]


async def entry_ms(server, match_id, onlookers):
    """The server's processor time from an entry until every onlooker has it."""
    async with connections(server, 1 + onlookers) as (tablet, *phones):
        for phone in phones:
            phone.send("GET", "/page/stream", headers=ELSEWHERE)
            await phone.reader.readuntil(b"data-seq=")
        started_ms = processor_ms(server.process.pid)
        for number in range(ENTRIES):
            seq = await tablet.enter(match_id, UNDO if number % 2 else LONG_EVENTS[STORED_EVENTS])
            for phone in phones:
                await phone.reader.readuntil(f'data-seq=\\"{seq}\\"'.encode())
        return (processor_ms(server.process.pid) - started_ms) / ENTRIES


async def move_ms(server, match_id, path=None):
    """The median, beside one screen that keeps `AT_ONCE` requests for `path` under way."""

    async def read_on(connection):
        while True:
            await connection.ask("GET", path)

    async with connections(server, 1 + AT_ONCE) as (tablet, *screen):
        readers = [asyncio.create_task(read_on(connection)) for connection in screen if path]
        times_ms = []
        give_up_s = time.monotonic() + 20
        while len(times_ms) % 2 or (len(times_ms) < ENTRIES and time.monotonic() < give_up_s):
            await asyncio.sleep(0.01)
            started_s = time.perf_counter()
            await tablet.enter(match_id, UNDO if len(times_ms) % 2 else LONG_EVENTS[0])
            times_ms.append((time.perf_counter() - started_s) * 1000)
        for reader in readers:
            reader.cancel()
            with suppress(asyncio.CancelledError):
                await reader
    # Waits behind whatever the server still has to read.
    server.client.get(path or "/")
    return statistics.median(times_ms)


def onlookers():
    with server_process() as server:
        match_id = store(server, LONG_EVENTS[:STORED_EVENTS])
        server.client.post(f"/api/matches/{match_id}/resume")
        few_ms, many_ms = (asyncio.run(entry_ms(server, match_id, count)) for count in (4, 40))
    print(
        f"an entry: {few_ms:.1f} ms with 4 onlookers, {many_ms:.1f} ms with 40: {many_ms / few_ms:.2f} times"
    )
    return many_ms <= 2 * few_ms


def reading():
    with server_process() as server:
        stored = store(server, LONG_EVENTS[: STORED_EVENTS + 1])
        match_id = server.start(LONG_HEADER)
        alone_ms = asyncio.run(move_ms(server, match_id))
        print(f"a move: {alone_ms:.1f} ms alone")
        ratios = []
        for path in (
            f"/api/matches/{stored}",
            f"/history/matches/{stored}",
            f"/history/matches/{stored}/replay",
        ):
            beside_ms = asyncio.run(move_ms(server, match_id, path))
            ratios.append(beside_ms / alone_ms)
            print(f"  beside {AT_ONCE} of {path}: {beside_ms:.1f} ms, {ratios[-1]:.1f} times")
    return max(ratios) <= 5


def replays():
    async def replay_all(paths):
        async with connections(server, len(paths)) as screen:
            await asyncio.gather(*(each.ask("GET", path) for each, path in zip(screen, paths, strict=True)))

    with server_process() as server:
        stored = [store(server, LONG_EVENTS[: -1 - number]) for number in range(AT_ONCE)]
        before_mb = peak_memory_mb(server.process.pid)
        asyncio.run(replay_all([f"/history/matches/{match_id}/replay" for match_id in stored]))
        after_mb = peak_memory_mb(server.process.pid)
    print(f"{AT_ONCE} long matches replayed at once: peak memory from {before_mb:.0f} to {after_mb:.0f} MB")
    return after_mb <= 1.5 * before_mb


def python_ms(arguments, environment):
    def spent_s():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before_s = spent_s()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)
    return (spent_s() - before_s) * 1000


def help_ms(environment):
    return python_ms(["-m", "tablekeeper", "--help"], environment)


def serve_ms(environment):
    with server_process(stderr=subprocess.DEVNULL, env=environment) as server:
        server.client.get("/").raise_for_status()
        return processor_ms(server.process.pid)


def starting():
    """With BASELINE set to another checkout, the two take turns, so that both meet the same load."""
    environments = [dict(os.environ)]
    if baseline := os.environ.get("BASELINE"):
        home = f"{os.environ['TABLEKEEPER_HOME']}/baseline"
        sources = f"{baseline}/host{os.pathsep}{baseline}/firmware"
        environments.append({**os.environ, "PYTHONPATH": sources, "TABLEKEEPER_HOME": home})
    shares = []
    floor_ms = statistics.median(python_ms(["-c", LIBRARIES_ALONE], os.environ) for _ in range(STARTS))
    print(f"loading the server's libraries, and nothing of ours: {floor_ms:.0f} ms of processor time")
    for name, measure in (("--help", help_ms), ("serve, up to its first answer", serve_ms)):
        turns = [[measure(environment) for environment in environments] for _ in range(STARTS)]
        ours_ms, *baseline_ms = map(statistics.median, zip(*turns, strict=True))
        print(f"{name}: {ours_ms:.0f} ms of processor time")
        for their_ms in baseline_ms:
            shares.append(ours_ms / their_ms)
            print(f"  the baseline takes {their_ms:.0f} ms, so that is {shares[-1]:.2f} of it")
    return all(share <= 0.5 for share in shares)


def main():
    parts = {part.__name__: part for part in (onlookers, reading, replays, starting)}
    met = []
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory(dir=Path.home()) as folder:
            os.environ["TABLEKEEPER_HOME"] = folder
            met.append(parts[name]())
    print("All targets are met." if all(met) else "A target is missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
