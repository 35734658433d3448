"""Whether the jig finds planted stickers, and whether the gain that it recommends helps in play."""

import os
import random
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace

from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.jig import good_deck
from tablekeeper.bench.pad import BenchPad
from tablekeeper.cli.commands.jig import save_gain
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.uid import format_uid
from tablekeeper.jig import store
from tablekeeper.jig.measurements import wilson_interval
from tests.support.jig import bench_run
from tests.support.readers import Watched

SEEDS = 20
DECK = 81


def planted_deck(seed):
    """The hardest deck that the targets allow: every good tag at 93%, and most weak ones at 60%."""
    draw = random.Random(seed)
    deck = [replace(tag, answer_rate=0.93) for tag in good_deck(DECK, seed)]
    places = draw.sample(range(DECK), 12)
    planted = {}
    for place, rate in zip(
        places, [0.6, 0.6, 0.6, 0.6, draw.uniform(0.2, 0.6), draw.uniform(0.2, 0.6), 0, 0], strict=False
    ):
        deck[place].answer_rate = rate
        planted[place] = "weak" if rate else "dead"
    for first, second in (sorted(places[8:10]), sorted(places[10:])):
        deck[second].uid = deck[first].uid
        planted[second] = "duplicate"
    return deck, planted


def judge_planted_deck(seed):
    """How often each kind of tag got each finding."""
    deck, planted = planted_deck(seed)
    run = bench_run(BenchPad(BenchClock(), seed), deck)
    return Counter((planted.get(place, "good"), tag.reason or "good") for place, tag in enumerate(run.tags))


def poor_pad(seed):
    """Metal under the pad weakens every tag, and the highest gain lets noise in."""
    air = AirFaults(loss_db=18, noisy_above_db=43)
    return BenchPad(BenchClock(), seed, air, read_section("reader", ReaderSettings))


def passes_read_in_play(deck, passes):
    pad = poor_pad(seed=1)
    with closing((watched := Watched(pad.open_reader, pad.clock).run_for(0.2)).watch):
        for index in range(passes):
            tag = deck[index % len(deck)]
            pad.slide(
                format_uid(tag.uid), 0.06, 0.02, answer_rate=tag.answer_rate, strength_db=tag.strength_db
            )
            watched.run_for(0.15)
    return len(watched.arrivals)


def reads_before_and_after_saving_the_gain(deck, passes):
    before = passes_read_in_play(deck, passes)
    store.save_run(store.new_folder("quick"), bench_run(poor_pad(seed=2), deck[:10], test="quick"))
    save_gain()
    return before, passes_read_in_play(deck, passes)


def main():
    findings = sum(map(judge_planted_deck, range(SEEDS)), Counter())
    for (kind, finding), count in sorted(findings.items()):
        print(f"{kind} tags judged {finding}: {count}")
    wrong = Counter({kind: count for kind, count in findings.items() if kind[0] != kind[1]})
    good_failed = sum(count for (kind, _), count in wrong.items() if kind == "good")
    with tempfile.TemporaryDirectory() as os.environ["TABLEKEEPER_HOME"]:
        reads = reads_before_and_after_saving_the_gain(good_deck(DECK), passes=2000)
    before, after = intervals = [wilson_interval(count, 2000) for count in reads]
    for name, count, (low, high) in zip(("default", "saved"), reads, intervals, strict=True):
        print(f"passes read at the {name} gain: {count / 2000:.1%} ({low:.1%} to {high:.1%})")
    all_found = wrong.total() == good_failed
    return all_found and good_failed <= 0.01 * findings["good", "good"] and after[0] > before[1]


if __name__ == "__main__":
    sys.exit(not main())
