"""Untidy rounds on the seats' mats. Run: python -m tests.benchmarks.seat_play [ROUNDS]"""

import sys
from collections import Counter

from tests.support.untidy_rounds import HABITS, play_round

# Lower seeds are for finding faults, and so count for nothing.
FIRST_SEED = 100_000
MOST_QUESTIONS = 0.02


def main(rounds=1000):
    outcomes = Counter()
    habits = Counter()
    lays = 0
    for seed in range(FIRST_SEED, FIRST_SEED + rounds):
        seats = 2 + seed % 9
        outcome, counts = play_round(seed, seats)
        outcomes[outcome] += 1
        habits += counts
        lays += 8 * seats
        if outcome != "right":
            print(f"seed {seed}, {seats} seats: {outcome}", flush=True)
    for habit, count in habits.items():
        among, unit = (8 * rounds, "tricks") if habit in HABITS else (lays, "cards")
        print(f"{habit}: {count / among:.1%} of {unit}")
    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count} of {rounds} rounds")
    return not outcomes["silently wrong"] and rounds - outcomes["right"] <= MOST_QUESTIONS * rounds


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
