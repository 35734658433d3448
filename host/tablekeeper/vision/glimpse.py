"""What may be lying in a frame with hands and sticks in it, where the referee is less sure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tablekeeper.vision.arrays import Array, grow, polygon_mask
from tablekeeper.vision.crops import CELL_PX
from tablekeeper.vision.finding import NotUpright, find_pieces
from tablekeeper.vision.piece import Piece
from tablekeeper.vision.scene import Scene

_SURELY_LYING = 0.8
_PERHAPS_LYING = 0.5
_INTRUDING = 0.3
_TOUCHING_CELLS = 2
_NEAR_CELLS = 8
_UNMOVED_SHARE = 0.7


def lying_pieces(
    pieces: Mapping[str, Piece], expected: Sequence[str], scene: Scene, before: Scene | None
) -> dict[str, NotUpright]:
    """`toppled` if it surely lies, untouched; `unsure` if it may lie, and nothing holds it."""
    findings = find_pieces(pieces, expected, scene)
    lying = {}
    for name, finding in findings.items():
        if not isinstance(finding, NotUpright) or finding.toppled < _PERHAPS_LYING:
            continue
        is_touched = _intruding(scene, finding.outline, _TOUCHING_CELLS).any()
        if is_touched and _sticks_keep_still(finding.outline, scene, before or scene):
            continue
        is_sure = finding.toppled >= _SURELY_LYING and not is_touched
        lying[name] = replace(finding, state="toppled" if is_sure else "unsure")
    # A fallen piece is easily taken for one that is not in play.
    strays = [lying.pop(name) for name in list(lying) if name not in expected]
    unseen = [name for name in expected if not len(findings[name].outline)]
    return lying | dict(zip(unseen, strays, strict=False))


def _intruding(scene: Scene, outline: Array, reach_cells: int) -> Array:
    intruder = scene.detection.intruder
    near = grow(polygon_mask(outline / CELL_PX, intruder.shape), reach_cells)
    return np.asarray((intruder > _INTRUDING) & near)


def _sticks_keep_still(outline: Array, scene: Scene, before: Scene) -> bool:
    """Sticks that hold a piece in one place keep as still as it does."""
    now, earlier = (_intruding(each, outline, _NEAR_CELLS) for each in (scene, before))
    unmoved = (now & grow(earlier, 1)).sum() + (earlier & grow(now, 1)).sum()
    return bool(unmoved >= _UNMOVED_SHARE * (now.sum() + earlier.sum()))
