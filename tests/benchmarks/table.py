"""How quickly the table answers. Run: python -m tests.benchmarks.table"""

import gc
import os
import random
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tablekeeper.app.devices import Hardware
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core.clock import SystemClock
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.records.database import Database
from tablekeeper.records.parsing import parse_event, parse_header
from tablekeeper.records.store import MatchStore, Source
from tests.support.chromium import DESKTOP, launched_chromium
from tests.support.lights import UNDIMMED
from tests.support.pico import MicroPythonBoard
from tests.support.server import server_process, server_thread, wait_until
from tests.support.xactika import UNDO, after, header, honest_match

SAMPLES = 200
FOUR_PLAYERS = header(4, rounds=20)
# The page's and this process's clocks are the same machine's wall clock.
NOTE_DRAWS = """() => {
  window.drawnAtMs = {};
  document.addEventListener("drawn", () => {
    const live = document.getElementById("live");
    live.getBoundingClientRect();
    window.drawnAtMs[live.dataset.seq] ??= Date.now();
  });
}"""


def p95(times_ms):
    return statistics.quantiles(times_ms, n=20)[-1]


def report(name, times_ms):
    median_ms = statistics.median(times_ms)
    most_ms = max(times_ms)
    print(f"{name}: median {median_ms:.1f} ms, p95 {p95(times_ms):.1f} ms, most {most_ms:.1f} ms")


def timed_ms(work, *arguments):
    started_s = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started_s) * 1000


def floor_ms(folder):
    """One poll with a tag on the pad, plus one commit."""
    pad = BenchPad(SystemClock())
    pad.place("04:A8:1D:12:DE:5F:80")
    reader = pad.open_reader()
    times_ms = []
    with closing(Database(Path(folder, "floor.db"))) as database:
        store = MatchStore(database)
        stored = store.create(parse_header(FOUR_PLAYERS))
        for fields in honest_match(1, 4, 20)[0][:SAMPLES]:
            event = parse_event(stored.match.game, fields)
            started_s = time.perf_counter()
            reader.poll()
            stored = store.append(stored, [event], Source("benchmark"))
            times_ms.append((time.perf_counter() - started_s) * 1000)
    return times_ms


def touches(server):
    """Plays a match, and yields each card's event, the moment, and the way to touch it to the pad."""
    gc.freeze()  # As `serve` does.
    match_id = server.start(FOUR_PLAYERS)
    draw = random.Random(1)
    count = 0
    wait_until(lambda: server.loop.snapshot.has_working("reader"))
    for seq, event in enumerate(honest_match(1, 4, 20)[0], 1):
        if event["do"] != "play":
            server.send(match_id, event)
            continue
        time.sleep(draw.uniform(0.1, 0.15))
        yield (
            event,
            time.time(),
            lambda card=event["card"]: server.rig.touch("xactika", [card]),
        )
        wait_until(lambda seq=seq: server.loop.snapshot.stored.match.seq == seq)
        time.sleep(0.05)
        if (count := count + 1) == SAMPLES:
            return


def tag_to_page_ms():
    with server_thread(bench=True) as server, launched_chromium() as chromium:
        server.start(FOUR_PLAYERS)
        page = chromium.new_page(**DESKTOP)
        page.goto(server.url)
        page.evaluate(NOTE_DRAWS)
        arrived_s = {}
        for _, at_s, touch in touches(server):
            arrived_s[server.loop.snapshot.stored.match.seq + 1] = at_s
            touch()
        page.wait_for_timeout(500)
        drawn_ms = page.evaluate("window.drawnAtMs")
    # Two changes close together are drawn as one.
    return [
        min(at_ms for drawn, at_ms in drawn_ms.items() if int(drawn) >= seq) - at_s * 1000
        for seq, at_s in arrived_s.items()
    ]


def held_lights(match):
    return [(light.place, light.colour) for light in match.game.lights(match.state, match.game.idle)]


def tag_to_led_ms(folder):
    with server_thread() as server, MicroPythonBoard(Path(folder, "pico")) as board:
        rig = server.rig
        times_ms = []
        link = lambda on_health, _: LedLink(UNDIMMED, on_health, ports=board.ports)  # noqa: E731
        readers = {"reader": rig.pad.open_reader}
        server.hosted.supervisor.use(
            Hardware(rig.tags, readers, open_lights=link, on_read=rig.lift_at_the_beep)
        )
        wait_until(lambda: server.loop.snapshot.has_working("lights"))
        # With nothing blinking, the first change on the strip is the card's doing.
        server.devices.lights.hold(True)
        for event, at_s, touch in touches(server):
            before = board.colours()
            match = server.loop.snapshot.stored.match
            # A lead only makes its seat blink, which cannot be seen while the lights are held.
            changes = held_lights(match) != held_lights(after(match, event))
            touch()
            while changes and board.colours() == before and time.time() < at_s + 1:
                time.sleep(0.001)
            times_ms += [(time.time() - at_s) * 1000] if changes else []
    return times_ms


def long_match_ms():
    """From the request until a page's stream has it: the first event, the last, and its undo."""
    events, _ = honest_match(1, 10, 20, "bid", scanned=True)
    with server_process() as server, server.client.stream("GET", "/page/stream") as stream:
        lines = stream.iter_lines()

        def send_and_see(event):
            seq = server.send(match_id, event)["seq"]
            next(line for line in lines if f'data-seq=\\"{seq}\\"' in line)

        match_id = server.start(header(10, variant="bid", rounds=20))
        first = [timed_ms(send_and_see, event) for _ in range(50) for event in (events[0], UNDO)][::2]
        for event in events[:-1]:
            send_and_see(event)
        both = [timed_ms(send_and_see, event) for _ in range(50) for event in (events[-1], UNDO)]
    return len(events), first, both[::2], both[1::2]


def main():
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder:
        os.environ["TABLEKEEPER_HOME"] = folder
        floor = floor_ms(folder)
        page = tag_to_page_ms()
        led = tag_to_led_ms(folder)
        length, first, last, undo = long_match_ms()
    report("one poll plus one commit (floor)", floor)
    report("tag to page", page)
    print(f"  that p95 is {p95(page) / p95(floor):.2f} times the floor's")
    report(f"tag to LED frame ({len(led)} cards that change it)", led)
    report("first event of a match (baseline)", first)
    report(f"event {length} of 10 players and 20 rounds", last)
    report("its undo", undo)
    met = p95(page) < min(100, 1.8 * p95(floor)) and p95(led) < 100 and max(last + undo) <= 50
    print("All targets are met." if met else "A target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
