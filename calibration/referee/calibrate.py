"""Fits the judge, which turns what the other networks say into calibrated probabilities.

python -m calibration.referee.calibrate DATA OUT [--rooms N]

Export those networks first: the evidence is gathered by the referee's own code, with the weights that ship.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from calibration.referee.dataset import BARE
from calibration.referee.models import Judge
from calibration.referee.samples import StoredRoom
from calibration.referee.spot_samples import wrapped_deg
from tablekeeper.vision.arrays import Array, shrink
from tablekeeper.vision.crops import detector_planes, level_of, tones
from tablekeeper.vision.detection import Detection, Thing
from tablekeeper.vision.evidence import Candidate, gather
from tablekeeper.vision.finding import OPEN, OTHER, SHUT, TOPPLED, TURNED
from tablekeeper.vision.locating import FloorView
from tablekeeper.vision.piece import Piece, Shown, describe, learn_piece
from tablekeeper.vision.scene import Scene

# The rendered scenes are mostly faults. In play, most pieces stand as they should.
_WEIGHTS_IN_PLAY = {SHUT: 5, OPEN: 2, TURNED: 1, TOPPLED: 1, OTHER: 0.5}


def _scene(room: StoredRoom, number: int, rng: Generator) -> Scene:
    picture = room.views[number]
    height, width = picture.shape[:2]
    background = room.background(number, np.eye(2, 3), max(width, height), rng)[:height, :width]
    level = level_of(picture[room.floor.box])
    known = tones(shrink(background, 2), level_of(room.views[BARE][room.floor.box]))
    view = FloorView(picture, np.ones((height, width), bool), np.eye(3), room.guessed_eye(number, rng), 1)
    planes = detector_planes(tones(shrink(picture, 2), level), known, room.floor.inside()[::2, ::2], view.eye)
    return Scene(room.floor, view, level, background, None, Detection(planes))


def _owner(room: StoredRoom, scene: int, thing: Thing) -> int:
    """The piece that most of a thing is; a negative number for none."""
    owner = int(np.bincount(room.things[scene, ::2, ::2][thing.mask > 0.5]).argmax()) - 1
    return owner if owner < len(room.spots) else -1


def _lesson(
    room: StoredRoom, scenes: dict[int, Scene], piece: int, rng: Generator
) -> tuple[Piece, list[int]] | None:
    """A piece learnt from the scenes that are most like a lesson, and which those are, its spot first."""
    views: dict[str, list[tuple[int, Shown]]] = {"spot": [], "open": [], "standing": [], "lying": []}
    for number in sorted(scenes, key=lambda number: -room.usualness[number]):
        own = [thing for thing in scenes[number].things if _owner(room, number, thing) == piece]
        put = room.puts[number, piece]
        if len(own) == 1 and room.free[number, piece]:
            away_px = np.hypot(*room.feet[number, piece] - room.spots[piece, :2])
            is_home = away_px < 8 and abs(wrapped_deg(put["clockwise_deg"] - room.spots[piece, 2])) < 9
            kind = "lying" if put["fall"] else "open" if put["opening"] else "spot" if is_home else "standing"
            views[kind].append((number, (scenes[number], own[0])))
    counts = ((1, 1, 3, 2), (1, 1, 0, 1), (1, 0, 0, 0))[rng.choice(3, p=[0.6, 0.25, 0.15])]
    spot, opened, *others = (shown[:count] for shown, count in zip(views.values(), counts, strict=True))
    if not spot:
        return None
    upright, lying = ([describe(scene, [thing]) for _, (scene, thing) in shown] for shown in others)
    used = [number for shown in (spot, opened, *others) for number, _ in shown]
    return learn_piece([shown for _, shown in spot + opened], upright, lying), used


def _answer(
    room: StoredRoom, scene: int, candidate: Candidate, piece: int, taught_in: int, foot: Array
) -> int | None:
    """None where the truth is in doubt. `foot` is where the piece was seen in the scene `taught_in`."""
    owner = _owner(room, scene, candidate.thing)
    if owner < 0 or room.models[owner] != room.models[piece]:
        return OTHER
    put = room.puts[scene, owner]
    if owner != piece or not room.free[scene, owner]:
        return None
    if put["fall"]:
        return TOPPLED
    if candidate.standing is None:
        return TURNED
    taught_deg = wrapped_deg(room.puts["clockwise_deg"][taught_in, piece] - room.spots[piece, 2])
    is_near = np.hypot(*room.feet[scene, piece] - room.spots[piece, :2]) < 65
    turn_deg = put["apparent_turn_deg"] if is_near else put["clockwise_deg"] - room.spots[piece, 2]
    error_deg = abs(wrapped_deg(turn_deg - taught_deg - np.degrees(candidate.standing.turn_rad)))
    if error_deg > 22:
        # Only near its spot and its taught way is it known whether a piece looks the same when turned.
        return TURNED if is_near and abs(candidate.standing.turn_rad) < np.radians(20) else None
    error_px = np.hypot(
        *candidate.standing.foot - foot - room.feet[scene, piece] + room.feet[taught_in, piece]
    )
    if error_px > 11:
        return TURNED
    return (OPEN if put["opening"] else SHUT) if error_deg < 16 and error_px < 8 else None


def examples(room: StoredRoom, rng: Generator) -> Iterator[tuple[Array, int]]:
    scenes = {number: _scene(room, number, rng) for number in range(2, len(room.views))}
    scenes = {number: scene for number, scene in scenes.items() if not scene.is_blocked}
    lessons = {
        piece: lesson for piece in range(len(room.spots)) if (lesson := _lesson(room, scenes, piece, rng))
    }
    for number, scene in scenes.items() if lessons else ():
        for candidate in gather([learnt for learnt, _ in lessons.values()], scene):
            piece = list(lessons)[candidate.piece]
            learnt, used = lessons[piece]
            if (
                number not in used
                and (answer := _answer(room, number, candidate, piece, used[0], learnt.foot)) is not None
            ):
                yield candidate.evidence, answer


def fit(evidence: Array, answers: Array, steps: int = 1200) -> nn.ModuleDict:
    torch.manual_seed(0)
    judge = Judge()
    optimiser = torch.optim.AdamW(judge.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    weights = torch.tensor([_WEIGHTS_IN_PLAY[answer] for answer in sorted(_WEIGHTS_IN_PLAY)])
    for _ in range(steps):
        batch = torch.randint(len(answers), (512,)).numpy()
        logits = judge(torch.from_numpy(evidence[batch]))
        optimiser.zero_grad()
        torch.autograd.backward(functional.cross_entropy(logits, torch.from_numpy(answers[batch]), weights))
        optimiser.step()
        schedule.step()
    return nn.ModuleDict({"judge": judge})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rooms", type=int, default=160)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    folders = sorted(options.data.iterdir())[: options.rooms]
    evidence, answers = zip(
        *(each for folder in folders for each in examples(StoredRoom(folder), rng)), strict=True
    )
    torch.save(fit(np.array(evidence), np.array(answers)).state_dict(), options.out)


if __name__ == "__main__":
    main()
