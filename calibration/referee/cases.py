"""Writes a room as `tablekeeper room teach` and `room check` take it, with the truth about each case.

python -m calibration.referee.cases OUT SEED... [--solids FOLDER --split test] [--cases N]
"""

import argparse
import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import cv2
import numpy as np

from calibration.referee import arrangements, conditions
from calibration.referee.library import Library, Split
from calibration.referee.rooms import Room
from tablekeeper.bench.render.put import Put
from tablekeeper.vision import Picture, encode_picture

# Each case has one piece in such a state, and a few have a second one in trouble.
_FOCUS = (
    "placed",
    "toppled",
    "turned",
    "on_carpet",
    "placed",
    "toppled",
    "open",
    "shifted",
    "on_carpet",
    "absent",
)
_BLOCKED_EVERY = 11


def layout_of(room: Room) -> dict[str, object]:
    clicks = np.rint(room.corners_px() + room.rng.uniform(-2, 2, (4, 2)) * room.lens.size[0] / 1280)
    return {
        "width_mm": room.width,
        "depth_mm": room.depth,
        "corners_px": clicks.tolist(),
        "pieces": list(room.pieces),
    }


def teaching_pictures(room: Room, only: Collection[str] | None = None) -> Iterator[tuple[str, Picture]]:
    def in_the_middle(turn_deg: float) -> Put:
        return arrangements.nudged(room.rng, room.carpet_home, 0, 6, turn_deg + room.rng.uniform(-15, 15))

    def is_wanted(view: str) -> bool:
        return only is None or view in only

    if is_wanted("empty"):
        yield "empty", room.picture({}, None)
    if room.carpet and is_wanted("carpet"):
        yield "carpet", room.picture({})
    for name, spot in room.spots.items():
        falls = arrangements.falls_of(room.pieces[name])
        views = {"spot": spot} | {f"standing-{n + 1}": in_the_middle(120 * n) for n in range(3)}
        views |= {
            f"lying-{n + 1}": replace(in_the_middle(0), fall=fall)
            for n, fall in enumerate((falls[0], falls[-1]))
        }
        views |= {"open": replace(spot, opening=0.8)} if room.pieces[name].door else {}
        for view, put in views.items():
            if is_wanted(f"{name}/{view}"):
                yield f"{name}/{view}", room.picture({name: put})


def _some_states(room: Room, focus: str) -> dict[str, str]:
    rng = room.rng
    names = [str(name) for name in rng.permutation(list(room.pieces))][
        : rng.integers(1, len(room.pieces) + 1)
    ]
    states = dict.fromkeys(names, "placed") | {names[0]: focus}
    # Nobody could say which of two identical pieces is in which trouble.
    if len(names) > 2 and rng.random() < 0.3 and room.pieces[names[0]] is not room.pieces[names[1]]:
        states[names[1]] = str(rng.choice(["toppled", "toppled", "turned", "shifted"]))
    return states


def _truth_of(room: Room, name: str, state: str, put: Put | None, eye: Any) -> dict[str, object] | None:
    """None if the case is of no use: the piece found no place, or nobody could say whether it is turned."""
    if put is None:
        return {"state": state} if state == "absent" else None
    spot = room.spots[name]
    if state == "open" and room.pieces[name].door is None:
        return None
    if state == "turned":
        turn_deg = arrangements.apparent_turn_deg(room.pieces[name], put, spot, eye)
        if turn_deg is None:
            return None
        state = "placed" if abs(turn_deg) < 20 else state
    truth = {
        "offset_mm": [put.x - spot.x, put.y - spot.y],
        "turn_deg": spot.clockwise_deg - put.clockwise_deg,
    }
    return truth | {"state": "misplaced" if state in ("turned", "shifted") else state, "fall": put.fall}


def some_case(room: Room, number: int) -> tuple[Picture, dict[str, Any]]:
    rng = room.rng
    is_remounted = number % 3 == 2
    lens = conditions.remounted(room.lens, rng) if is_remounted else room.lens
    if rng.random() < 0.5:
        lens = conditions.bumped(lens, tuple(rng.uniform(-12, 12, 2)), rng.uniform(-5, 5))
    focus = _FOCUS[number % len(_FOCUS)]
    while True:
        carpet_state, carpet = arrangements.some_carpet(room)
        states = _some_states(room, focus)
        puts = arrangements.arrange(room, states, carpet)
        pieces = {
            name: _truth_of(room, name, state, puts.get(name), lens.eye) for name, state in states.items()
        }
        if all(pieces.values()) and (focus != "on_carpet" or carpet_state == "ok"):
            break
    extras = arrangements.spares(room, [name for name in room.pieces if name not in states][:3])
    is_blocked = number % _BLOCKED_EVERY == _BLOCKED_EVERY - 1
    if is_blocked:
        hand, stick = ((True, True), (True, False), (False, True))[rng.integers(3)]
        tip = room.middle[:2] * rng.uniform(0.6, 1.4, 2)
        extras += arrangements.reaching_in(room, tip, rng.uniform(0, 360), hand, stick)
    kind = str(rng.choice(conditions.LIGHTS))
    sensor = conditions.in_dim_light(room.sensor, rng) if kind == "dim-warm" else room.sensor
    light = conditions.changed_light(kind, rng, room.light, lens)
    truth = {"view": "blocked" if is_blocked else "clear", "light": kind, "remounted": is_remounted}
    picture = room.picture(puts, carpet, extras=extras, light=light, lens=lens, sensor=sensor)
    return picture, truth | {"carpet": {"state": carpet_state}, "pieces": pieces}


def write_teaching_folder(room: Room, folder: Path) -> None:
    for name, picture in teaching_pictures(room):
        _write_picture(folder / f"{name}.jpg", picture)
    (folder / "room.json").write_text(json.dumps(layout_of(room)))


def write_room(room: Room, folder: Path, count: int) -> None:
    """A folder with teach/, cases/, cases.jsonl and truth.jsonl."""
    write_teaching_folder(room, folder / "teach")
    truths = []
    for number in range(count):
        picture, truth = some_case(room, number)
        truths.append({"image": f"cases/{number:03}.jpg"} | truth)
        _write_picture(folder / truths[-1]["image"], picture)
    asks = [{"image": truth["image"], "expect": sorted(truth["pieces"])} for truth in truths]
    for name, lines in (("cases", asks), ("truth", truths)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def _write_picture(path: Path, picture: Picture) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_picture(picture))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("seeds", nargs="+", type=int)
    parser.add_argument("--solids", type=Path)
    parser.add_argument("--split", choices=get_args(Split), default="test")
    parser.add_argument("--cases", type=int, default=66)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    library = Library(options.solids, options.split) if options.solids else None
    for seed in options.seeds:
        write_room(Room(seed, library=library), options.out / str(seed), options.cases)


if __name__ == "__main__":
    main()
