"""Weighs the evidence, and gives each piece the thing that it most likely is."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tablekeeper.vision import networks
from tablekeeper.vision.arrays import Array
from tablekeeper.vision.detection import Thing
from tablekeeper.vision.evidence import Candidate, best_turn, gather, turns_of
from tablekeeper.vision.piece import Piece, outline_of
from tablekeeper.vision.scene import Scene

SHUT, OPEN, TURNED, TOPPLED, OTHER = range(5)
"""The judge's answers. The first two say that the piece stands just where the spot checker found it."""
_SURELY_TOPPLED = 0.75
_SURELY_UPRIGHT = 0.6
_LEAST_ODDS_IF_PRINT = 0.7
_LEAST_ODDS = 0.03
_LEAST_ODDS_IF_SOLID = 0.0005
"""Whatever is plainly a piece of furniture is one of the room's, however little it looks like any."""
_UNEXPECTED_ODDS = 0.2
_USUAL_STRAY_PX = 50
_ON_SPOT_PX = 19
_PIECE_SIZED_CELLS = 35
_SOLID = 0.8


@dataclass(frozen=True)
class Upright:
    outline: Array
    foot: Array
    turn_rad: float
    """Clockwise from the taught way."""
    shut: float = 0
    """The probability that it stands as it was taught, shut. 0 if it is too far turned to be compared."""
    opened: float = 0


@dataclass(frozen=True)
class NotUpright:
    state: Literal["toppled", "absent", "unsure"]
    outline: Array = field(default_factory=lambda: np.empty((0, 2)))
    toppled: float = 0
    """The probability that it lies."""


Finding = Upright | NotUpright


def find_pieces(pieces: Mapping[str, Piece], expected: Collection[str], scene: Scene) -> dict[str, Finding]:
    """Has every expected piece, and any other that is found, which must not be taken for one of those."""
    names = list(pieces)
    candidates = gather(list(pieces.values()), scene)
    if not candidates:
        return dict.fromkeys(expected, NotUpright("absent"))
    logits = networks.run("judge", np.array([candidate.evidence for candidate in candidates]))[0]
    chances = networks.softmax(logits.astype(float))
    odds = [
        _odds(candidate, own, pieces[names[candidate.piece]], names[candidate.piece] in expected)
        for candidate, own in zip(candidates, chances, strict=True)
    ]
    findings: dict[str, Finding] = {}
    unexplained = {id(candidate.thing): candidate.thing for candidate in candidates}
    least_odds = {key: _least_odds(thing, scene) for key, thing in unexplained.items()}
    for number in np.argsort(odds)[::-1]:
        candidate = candidates[number]
        name = names[candidate.piece]
        least = least_odds[id(candidate.thing)]
        if odds[number] > least and name not in findings and unexplained.pop(id(candidate.thing), None):
            findings[name] = _finding(candidate, chances[number], pieces[name])
    # A thing that is no known piece may be or hide any of the rest.
    may_hide = any(least_odds[key] == _LEAST_ODDS_IF_SOLID for key in unexplained)
    return {**dict.fromkeys(expected, NotUpright("unsure" if may_hide else "absent")), **findings}


def _least_odds(thing: Thing, scene: Scene) -> float:
    """At which it is taken for a piece."""
    if scene.shows_print(thing):
        return _LEAST_ODDS_IF_PRINT
    return (
        _LEAST_ODDS_IF_SOLID if thing.cells > _PIECE_SIZED_CELLS and thing.certainty > _SOLID else _LEAST_ODDS
    )


def _odds(candidate: Candidate, chances: Array, piece: Piece, is_expected: bool) -> float:
    """A piece is likelier near its spot, which also tells identical pieces apart."""
    nearness = 0.3 + np.exp(-np.hypot(*candidate.thing.foot - piece.foot) / _USUAL_STRAY_PX)
    prior = nearness * (1 if is_expected else _UNEXPECTED_ODDS + nearness**4 / 4)
    return float(prior * (1 - chances[OTHER]) / (chances[OTHER] + 0.05))


def _finding(candidate: Candidate, chances: Array, piece: Piece) -> Finding:
    thing = candidate.thing
    outline = outline_of(thing.mask)
    standing = candidate.standing
    if standing and chances[SHUT] + chances[OPEN] > 0.5:
        outline = piece.moved(piece.outline, standing.foot, standing.turn_rad)
        return Upright(outline, standing.foot, standing.turn_rad, chances[SHUT], chances[OPEN])
    states = chances / (1 - chances[OTHER])
    if states[TOPPLED] > _SURELY_TOPPLED:
        return NotUpright("toppled", outline, states[TOPPLED])
    if 1 - states[TOPPLED] < _SURELY_UPRIGHT:
        return NotUpright("unsure", outline, states[TOPPLED])
    likeness = candidate.likeness
    if standing and states[TURNED] > 0.5 and np.hypot(*thing.foot - piece.foot) < _ON_SPOT_PX:
        # It does not stand the taught way, so it stands the next likeliest.
        likeness = np.where(np.cos(turns_of(likeness)) > 0.85, -1, likeness)
    return Upright(outline, thing.foot, best_turn(likeness))
