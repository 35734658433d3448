"""Whether a piece stands near some pose as it was taught: where exactly, and whether it is shut."""

from dataclasses import dataclass

import numpy as np

from tablekeeper.vision import networks
from tablekeeper.vision.arrays import Array, rotation
from tablekeeper.vision.crops import Frame
from tablekeeper.vision.piece import Piece
from tablekeeper.vision.scene import Scene

_HOPELESS_LOG_ODDS = -4.5
_SURE_LOG_ODDS = 3.5
_MIRRORS = ((1, 1), (-1, -1), (1, -1), (-1, 1))


@dataclass(frozen=True)
class Standing:
    foot: Array
    turn_rad: float
    """Clockwise from the taught way."""
    log_odds: float
    """That the piece stands like this. They are the spot checker's alone, and not calibrated."""
    open_log_odds: float


def check(piece: Piece, scene: Scene, foot: Array, turn_rad: float) -> Standing:
    """The first look finds the piece. If that leaves a doubt, a second one, lined up with it, decides."""
    first = _look(piece, scene, piece.frame_at(foot, turn_rad), closely=False)
    is_plain = first.log_odds > _SURE_LOG_ODDS and first.open_log_odds < -_SURE_LOG_ODDS
    has_moved = np.hypot(*first.foot - foot) > 8 or abs(first.turn_rad - turn_rad) > np.radians(10)
    if first.log_odds < _HOPELESS_LOG_ODDS or (is_plain and not has_moved):
        return first
    return _look(piece, scene, piece.frame_at(first.foot, first.turn_rad), closely=True)


def _look(piece: Piece, scene: Scene, frame: Frame, closely: bool) -> Standing:
    """A close look adds the open view, and takes further opinions from the same crops mirrored."""
    seen = scene.spot_planes(frame)
    furniture = frame.cut_mask(scene.detection.furniture)
    pairs = [(0, *mirror) for mirror in _MIRRORS[: None if closely else 1]]
    pairs += [(1, *mirror) for mirror in _MIRRORS[:2] if closely and len(piece.crops) > 1]
    inputs = [
        (
            piece.crops[view][:, ::down, ::across],
            seen[:, ::down, ::across],
            np.array([piece.crop_masks[view], furniture])[:, ::down, ::across],
            np.array([piece.leans[view], frame.lean(scene.view.eye)]) * [across, down],
            [frame.zoom],
        )
        for view, across, down in pairs
    ]
    logits, motions = networks.run("spot_checker", *map(np.array, zip(*inputs, strict=True)))
    same, door_differs, other = logits.T
    views, across, down = np.transpose(pairs)
    # What differs from the open view is shut.
    open_log_odds = float(np.mean((door_differs - same) * (1 - 2 * views)))
    best = views == (open_log_odds > 0 and views.max())
    log_odds = float(np.mean((np.logaddexp(same, door_differs) - other)[best]))
    motion = (motions * np.column_stack([across, down, across * down]))[best].mean(axis=0)
    turn_rad = frame.angle_rad + float(motion[2])
    middle = frame.middle + frame.zoom * motion[:2] @ rotation(frame.angle_rad)
    foot = middle + (piece.foot - piece.frame.middle) @ rotation(turn_rad)
    return Standing(foot, turn_rad, log_odds, open_log_odds)
