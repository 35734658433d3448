"""Teaches and judges rendered rooms through the command line, and prints accuracy, time and memory.

    python -m tests.benchmarks.referee 101 102 103     invents a room for each seed
    python -m tests.benchmarks.referee FOLDER...       rooms with teach/, cases.jsonl and truth.jsonl

With `--baseline COMMAND`, another program that has the same `room` commands is run on the same rooms.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from calibration.referee.cases import write_room
from calibration.referee.rooms import Room

PICTURES = 66
FORFEITS = {"toppled", "absent"}


def run(command, *arguments):
    """The command's output, its seconds by the clock and of processor time, and its peak memory in MB."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [*command, "room", *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    output = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    return output, time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def outcomes(truth, verdict):
    """What is counted about one picture, and whether it is right."""
    yield f"view {truth['view']}", verdict["view"] == truth["view"]
    if truth["view"] != "clear":
        return
    if "carpet" in truth:
        yield "carpet", verdict.get("carpet", {}).get("state") == truth["carpet"]["state"]
    real = {name: piece["state"] for name, piece in truth["pieces"].items()}
    said = {name: verdict.get("pieces", {}).get(name, {}).get("state") for name in real}
    for name, state in real.items():
        yield "pieces", said[name] == state
        yield f"pieces {state}", said[name] == state
        yield f"pieces in light: {truth['light']}", said[name] == state
        if truth.get("remounted"):
            yield "pieces with the camera remounted", said[name] == state
        if state == "misplaced" and abs(truth["pieces"][name].get("turn_deg", 0)) > 165:
            yield "pieces turned half round", said[name] == state
    yield "whole pictures", said == real
    yield "pictures with no wrong payout", said == real or set(said.values()) != {"placed"}
    yield (
        "pictures with no wrong forfeit",
        FORFEITS.isdisjoint(said.values()) or not FORFEITS.isdisjoint(real.values()),
    )
    yield "pictures with nothing unsure", "unsure" not in said.values()


def score(command, folder, profile, counts):
    _, teaching_s, _, teaching_mb = run(command, "teach", folder / "teach", "--out", profile)
    output, clock_s, cpu_s, judging_mb = run(
        command, "check", profile, "--batch", folder / "cases.jsonl", "--json"
    )
    truths = lines_of((folder / "truth.jsonl").read_text())
    for truth, verdict in zip(truths, lines_of(output), strict=True):
        counts.update(outcomes(truth, verdict))
    return (
        f"taught in {teaching_s:.1f} s and {teaching_mb:.0f} MB; "
        f"a picture in {1000 * clock_s / len(truths):.0f} ms "
        f"({1000 * cpu_s / len(truths):.0f} ms of processor time) and {judging_mb:.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rooms", nargs="*", default=["101", "102"])
    parser.add_argument("--baseline", type=shlex.split)
    options = parser.parse_args()
    commands = {"referee": [sys.executable, "-m", "tablekeeper"]} | (
        {"baseline": options.baseline} if options.baseline else {}
    )
    counts = {who: Counter() for who in commands}
    with tempfile.TemporaryDirectory() as scratch:
        for room in options.rooms:
            folder = Path(scratch, room) if room.isdigit() else Path(room)
            if room.isdigit():
                write_room(Room(int(room)), folder, PICTURES)
            for who, command in commands.items():
                print(
                    f"{folder.name}, {who}: {score(command, folder, Path(scratch, who), counts[who])}",
                    flush=True,
                )
    for who, count in counts.items():
        print(who)
        for name in sorted({name for name, _ in count}):
            right, total = count[name, True], count[name, True] + count[name, False]
            print(f"  {name:34}{right:5}/{total:<5}{right / total:7.1%}")


if __name__ == "__main__":
    main()
