"""Gathers, for each thing in a scene and each piece that it may be, what the networks and geometry say."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablekeeper.vision import networks, spot_check
from tablekeeper.vision.arrays import Array, polygon_mask
from tablekeeper.vision.crops import CELL_PX, lean_at
from tablekeeper.vision.detection import Thing
from tablekeeper.vision.piece import Piece, describe
from tablekeeper.vision.scene import Scene
from tablekeeper.vision.spot_check import Standing

_NEAR_SPOT_PX = 34
_CHECKABLE_TURN_RAD = np.radians(35)
_WORTH_CHECKING = 0.2
_POSSIBLE = 0.0001


@dataclass(frozen=True)
class Candidate:
    thing: Thing
    piece: int
    standing: Standing | None
    """What the spot checker found, if the thing is near the piece's spot or turned about the taught way."""
    likeness: Array
    """To the piece on its spot, at each clockwise turn."""
    evidence: Array
    """The judge's input."""


def gather(pieces: Sequence[Piece], scene: Scene) -> list[Candidate]:
    things = scene.things
    at_spots: dict[int, Standing] = {}
    for number, piece in enumerate(pieces):
        if any(_is_at_spot(thing, piece) for thing in things):
            at_spots[number] = standing = spot_check.check(piece, scene, piece.foot, 0)
            if standing.log_odds > -1:
                things = _joined_within(things, piece.moved(piece.outline, standing.foot, standing.turn_rad))
    if not things:
        return []
    rows = describe(scene, things)
    log_chances, likenesses = _recognise(pieces, rows)
    candidates = []
    for thing, row, by_piece, by_turn in zip(things, rows, log_chances, likenesses, strict=True):
        is_home = [number in at_spots and _is_at_spot(thing, piece) for number, piece in enumerate(pieces)]
        is_claimed = any(is_home[number] and each.log_odds > 0 for number, each in at_spots.items())
        for number, (piece, logs, likeness) in enumerate(zip(pieces, by_piece, by_turn, strict=True)):
            checked = at_spots[number] if is_home[number] else None
            turn_rad = best_turn(likeness)
            is_likely = np.exp(logs[0]) > _WORTH_CHECKING and abs(turn_rad) < _CHECKABLE_TURN_RAD
            if (
                is_likely
                and not is_claimed
                and (checked is None or np.hypot(*checked.foot - thing.foot) > 12)
            ):
                checked = spot_check.check(piece, scene, thing.foot, turn_rad)
            if checked or np.exp(logs[2]) < 1 - _POSSIBLE:
                evidence = [
                    *_of_check(checked, thing, piece),
                    *_of_turns(likeness),
                    *logs.clip(-10) / 3,
                    *_of_size(row, piece),
                    4 * np.hypot(*lean_at(thing.foot, scene.view.eye)),
                    10 * np.hypot(*piece.frame.lean(scene.view.eye) - piece.leans[0]),
                    thing.certainty * 5 - 4,
                ]
                candidates.append(Candidate(thing, number, checked, likeness, np.array(evidence, np.float32)))
    return candidates


def _share_within(thing: Thing, outline: Array) -> float:
    within = polygon_mask((outline - (CELL_PX - 1) / 2) / CELL_PX, thing.mask.shape)
    return float(thing.mask[within].sum()) / thing.cells


def _is_at_spot(thing: Thing, piece: Piece) -> bool:
    return bool(np.hypot(*thing.foot - piece.foot) < _NEAR_SPOT_PX)


def _joined_within(things: list[Thing], outline: Array) -> list[Thing]:
    """The detector may see a spindly piece as several things."""
    is_part = [_share_within(thing, outline) > 0.6 for thing in things]
    parts = [thing for thing, inside in zip(things, is_part, strict=True) if inside]
    if len(parts) < 2:
        return things
    foot = np.average([part.foot for part in parts], axis=0, weights=[part.cells for part in parts])
    whole = Thing(np.max([part.mask for part in parts], axis=0), foot)
    return [whole, *(thing for thing, inside in zip(things, is_part, strict=True) if not inside)]


def _recognise(pieces: Sequence[Piece], rows: Array) -> tuple[Array, Array]:
    """For each thing and piece: the log probabilities of upright, toppled and other, and the likeness."""
    groups = [views for piece in pieces for views in (piece.upright, piece.lying)]
    marks = np.repeat(np.eye(len(groups)), [len(views) for views in groups], axis=1)
    upright, lying = (np.broadcast_to(each, (len(rows), *each.shape)) for each in (marks[::2], marks[1::2]))
    size = networks.DESCRIPTION_SIZE
    logits, likeness = networks.run(
        "recogniser", rows[:, :size], np.concatenate(groups)[:, :size], upright, lying
    )
    return np.log(networks.softmax(logits.astype(float))), likeness[:, marks[::2].argmax(axis=1)]


def _of_check(standing: Standing | None, thing: Thing, piece: Piece) -> list[float]:
    if standing is None:
        return [0, -3, 0, 0, 0, 0]
    outline = piece.moved(piece.outline, standing.foot, standing.turn_rad)
    return [
        1,
        max(standing.log_odds, -9) / 3,
        standing.open_log_odds / 3,
        len(piece.crops) - 1,
        min(np.hypot(*standing.foot - thing.foot) / 8, 4),
        4 * _share_within(thing, outline) - 3,
    ]


def _of_turns(likeness: Array) -> list[float]:
    facing = np.cos(turns_of(likeness))
    parts = (facing > 0.95, facing < -0.95, np.abs(facing) < 0.85)
    ahead, *others = (float(likeness[part].max()) for part in parts)
    return [4 * ahead - 2, *(8 * (ahead - other) for other in others)]


def _of_size(row: Array, piece: Piece) -> list[float]:
    """How its area, length and width differ from the view on the spot, and from the nearest of each kind."""
    sizes = np.s_[..., networks.DESCRIPTION_SIZE :]
    nearest = [
        np.abs(row[sizes] - views[sizes]).sum(axis=1).min(initial=1.5)
        for views in (piece.upright, piece.lying)
    ]
    return [
        *3 * (row[sizes] - piece.upright[0][sizes]),
        *2 * np.array(nearest),
        min(len(piece.lying), 1),
        min(len(piece.upright) - 1, 1),
    ]


def turns_of(likeness: Array) -> Array:
    return np.angle(np.exp(2j * np.pi * np.arange(len(likeness)) / len(likeness)))


def best_turn(likeness: Array) -> float:
    """Between the steps, by the parabola through the best three. Of equals, the least turned."""
    turns = turns_of(likeness)
    best = int((likeness + 0.01 * np.cos(turns)).argmax())
    before, peak, after = likeness.take([best - 1, best, best + 1], mode="wrap")
    steps = np.clip((after - before) / (2 * (2 * peak - before - after) + 1e-6), -0.5, 0.5)
    return float(turns[best] + steps * turns[1])
