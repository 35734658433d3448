"""Untidy rounds on the seats' mats. Run: python -m tests.benchmarks.seat_play [ROUNDS]"""

import sys
from collections import Counter
from multiprocessing import Pool

from tests.support.untidy_rounds import HABITS, play_round

# Lower seeds are for finding faults, and so count for nothing.
FIRST_SEED = 100_000
MOST_QUESTIONS = 0.02


def seats_for(seed):
    return 2 + seed % 9


def play(seed):
    return play_round(seed, seats_for(seed))


def main(rounds=1000):
    outcomes = Counter()
    habits = Counter()
    seeds = range(FIRST_SEED, FIRST_SEED + rounds)
    with Pool() as pool:
        for seed, (outcome, counts) in zip(seeds, pool.imap(play, seeds), strict=True):
            outcomes[outcome] += 1
            habits += counts
            if outcome != "right" or outcomes.total() % 100 == 0:
                print(
                    f"round {outcomes.total()}, seed {seed}, {seats_for(seed)} seats: {outcome}", flush=True
                )
    cards = 8 * sum(map(seats_for, seeds))
    for habit, count in habits.items():
        among, unit = (8 * rounds, "tricks") if habit in HABITS else (cards, "cards")
        print(f"{habit}: {count / among:.1%} of {unit}")
    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count} of {rounds} rounds")
    return not outcomes["silently wrong"] and rounds - outcomes["right"] <= MOST_QUESTIONS * rounds


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
