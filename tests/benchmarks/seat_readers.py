"""How soon a card reaches the page with ten seat readers and with one, and what ten idle ones cost.

Run: python -m tests.benchmarks.seat_readers
"""

import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.core.clock import SystemClock
from tablekeeper.games.xactika.deck import DECK
from tablekeeper.records.tag_book import Tag
from tests.benchmarks.table import NOTE_DRAWS, report
from tests.support.bench_table import UIDS
from tests.support.chromium import DESKTOP, launched_chromium
from tests.support.server import server_thread, wait_until
from tests.support.xactika import START, UNDO, header

SAMPLES = 30
IDLE_S = 10
SEATS = 10
LAST = SEATS - 1


def serve_chips(ports, pipe):
    """In a process of their own, as real chips cost the host nothing."""
    pads = {seat: BenchPad(SystemClock()) for seat in ports}
    with ExitStack() as opened:
        for seat, pad in pads.items():
            opened.enter_context(closing(Pn532Terminal(BenchPn532(pad.field, pad.clock), ports[seat])))
        pipe.send("ready")
        for move, seat in iter(pipe.recv, None):
            getattr(pads[seat], move)(UIDS[DECK[seat]])
            pipe.send(time.time())


@contextmanager
def table_with(plugged_in, as_pad=False):
    """Ten players, and a function that places or lifts a seat's card and says when it did."""
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder, ExitStack() as running:
        os.environ["TABLEKEEPER_HOME"] = folder
        ports = [Path(folder, f"tty{seat}") for seat in range(SEATS)]
        seats = (f'[[readers]]\ndevice = "pn532:{port}"\nseat = {seat}\n' for seat, port in enumerate(ports))
        pad = f'[reader]\ndevice = "pn532:{ports[LAST]}"\n'
        Path(folder, "settings.toml").write_text(pad if as_pad else "".join(seats))
        spawning = multiprocessing.get_context("spawn")
        ours, theirs = spawning.Pipe()
        chips = spawning.Process(
            target=serve_chips, args=({seat: ports[seat] for seat in plugged_in}, theirs)
        )
        chips.start()
        running.callback(chips.join)
        running.callback(ours.send, None)
        ours.recv()
        server = running.enter_context(server_thread())
        for card in DECK[:SEATS]:
            server.app.tags.save(Tag(UIDS[card], "xactika", card))
        server.send(server.start(header(SEATS)), START)
        wait_until(lambda: sum(health.ok for health in server.loop.snapshot.health) == len(plugged_in))

        def move(how, seat):
            ours.send((how, seat))
            return ours.recv()

        yield server, move


def card_to_page_ms(chromium, plugged_in, as_pad=False):
    """A trick's last card, while the other nine lie on those of their mats that are plugged in."""
    draw = random.Random(1)
    times_ms = []
    with table_with(plugged_in, as_pad) as (server, move), closing(chromium.new_page(**DESKTOP)) as page:
        lays = [{"do": "lay", "seat": seat, "card": DECK[seat]} for seat in range(LAST)]
        seq = server.send("1", *lays, {"do": "call", "shape": "ball"})["seq"]
        for seat in set(plugged_in) - {LAST}:
            move("place", seat)
        page.goto(server.url)
        page.evaluate(NOTE_DRAWS)
        for _ in range(SAMPLES):
            time.sleep(draw.uniform(0.8, 0.9))
            laid_s = move("place", LAST)
            time.sleep(0.5)  # Asking the page sooner would slow it.
            drawn_ms = wait_until(partial(page.evaluate, f"window.drawnAtMs[{seq + 1}]"))
            times_ms.append(drawn_ms - laid_s * 1000)
            move("lift", LAST)
            seq = server.send("1", UNDO)["seq"]
    return times_ms


def idle_share(plugged_in):
    """Of a core, for the whole server, in a round."""
    with table_with(plugged_in):
        time.sleep(1)
        used_s = time.process_time()
        time.sleep(IDLE_S)
        return (time.process_time() - used_s) / IDLE_S


def main():
    shares = {readers: idle_share(range(readers)) for readers in (1, SEATS)}
    with launched_chromium() as chromium:
        pad = card_to_page_ms(chromium, [LAST], as_pad=True)
        one = card_to_page_ms(chromium, [LAST])
        ten = card_to_page_ms(chromium, range(SEATS))
    report("one reader as the pad, where a card need not rest", pad)
    report("one seat reader (baseline)", one)
    report("ten seat readers", ten)
    ratio = statistics.median(ten) / statistics.median(one)
    print(f"  that median is {ratio:.2f} times the baseline's (target 2)")
    for readers, share in shares.items():
        print(f"{readers} idle: {share:.1%} of a core (target 15%)")
    return ratio <= 2 and shares[SEATS] < 0.15


if __name__ == "__main__":
    sys.exit(not main())
