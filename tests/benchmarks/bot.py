"""Xactika's sampling bot against three greedy players, beside a fourth greedy player on the same deals.

.venv/bin/python -m tests.benchmarks.bot [--matches 200] [--seeds reported] [--opponents greedy]
"""

import argparse
import math
import statistics
import time
from dataclasses import dataclass, field
from random import Random

from tablekeeper.games.xactika import bot, heuristics, scoring
from tablekeeper.games.xactika.deck import SHAPES
from tablekeeper.games.xactika.events import Call, Play, StartRound
from tablekeeper.games.xactika.practice import PRACTICE, view_of_next

SEATS = 4
LIMIT_MS = 200


def sampling(view):
    return bot.decide(view).move


def careless(view):
    """Greedy, but one card or call in three is random, so that the bot's picture of it is wrong."""
    chance = Random(f"careless/{view.hand}/{view.phase}")
    if view.phase == "bid" or chance.random() > 1 / 3:
        return heuristics.choose(view)
    if view.phase == "call":
        return Call(shape=chance.choice(SHAPES))
    return Play(card=chance.choice([card for card, legal in view.hand if legal]))


@dataclass
class Record:
    outright: int = 0
    shared: int = 0
    moves_ms: list = field(default_factory=list)


def play_match(player, opponent, seat, variant, seed, record):
    position = PRACTICE.start({"variant": variant, "seats": str(SEATS), "rounds": "8"}, seed)
    while (state := PRACTICE.state(position)).phase != "finished":
        if not state.in_round:
            move = StartRound()
        elif state.round.turn == seat:
            began_s = time.process_time()
            move = player(view_of_next(state))
            record.moves_ms.append((time.process_time() - began_s) * 1000)
        else:
            move = opponent(view_of_next(state))
        position = PRACTICE.play(position, move)
    winners = scoring.winners(state)
    record.outright += winners == (seat,)
    record.shared += seat in winners and len(winners) > 1


def wilson_interval(hits, tries, z=1.96):
    middle = (hits + z * z / 2) / (tries + z * z)
    half = z * math.sqrt(hits * (tries - hits) / tries + z * z / 4) / (tries + z * z)
    return middle - half, middle + half


def measure(name, player, variant, arguments):
    record = Record()
    matches = arguments.matches
    opponent = {"greedy": heuristics.choose, "careless": careless}[arguments.opponents]
    for number in range(matches):
        play_match(player, opponent, number % SEATS, variant, f"{arguments.seeds}/{variant}/{number}", record)
    low, high = wilson_interval(record.outright, matches)
    times_ms = record.moves_ms
    print(
        f"| {variant} | {name} | {record.outright} of {matches}, {record.outright / matches:.1%} "
        f"| {low:.1%} to {high:.1%} | {record.shared} | {statistics.mean(times_ms):.1f} "
        f"| {statistics.quantiles(times_ms, n=100)[-1]:.1f} | {max(times_ms):.1f} |",
        flush=True,
    )
    return low > 1 / SEATS and max(times_ms) < LIMIT_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--seeds", default="reported", help="names the series of deals; tune on another")
    parser.add_argument("--opponents", choices=("greedy", "careless"), default="greedy")
    arguments = parser.parse_args()
    print("| variant | player | outright wins | 95% interval | shared wins | mean ms | 99% ms | most ms |")
    print("|---|---|---|---|---|---|---|---|")
    met = []
    for variant in ("high", "low", "bid"):
        met.append(measure("sampling", sampling, variant, arguments))
        measure("greedy", heuristics.choose, variant, arguments)
    print("Targets met." if all(met) else "A target is missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
