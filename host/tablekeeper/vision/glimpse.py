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
    lying = {
        name: replace(
            finding,
            state="toppled"
            if finding.toppled >= _SURELY_LYING and not _is_touched(finding.outline, scene)
            else "unsure",
        )
        for name, finding in findings.items()
        if isinstance(finding, NotUpright)
        and finding.toppled >= _PERHAPS_LYING
        and not _is_held(finding.outline, scene, before or scene)
    }
    # A fallen piece is easily taken for one that is not in play.
    strays = [lying.pop(name) for name in list(lying) if name not in expected]
    unseen = [name for name in expected if not len(findings[name].outline)]
    return lying | dict(zip(unseen, strays, strict=False))


def _intruding(scene: Scene, outline: Array, reach_cells: int) -> Array:
    intruder = scene.detection.intruder
    near = grow(polygon_mask(outline / CELL_PX, intruder.shape), reach_cells)
    return np.asarray((intruder > _INTRUDING) & near)


def _is_touched(outline: Array, scene: Scene) -> bool:
    return bool(_intruding(scene, outline, _TOUCHING_CELLS).any())


def _is_held(outline: Array, scene: Scene, before: Scene) -> bool:
    """Sticks that hold a piece in one place keep as still as it does."""
    now, earlier = (_intruding(each, outline, _NEAR_CELLS) for each in (scene, before))
    unmoved = (now & grow(earlier, 1)).sum() + (earlier & grow(now, 1)).sum()
    return _is_touched(outline, scene) and unmoved >= _UNMOVED_SHARE * (now.sum() + earlier.sum())
