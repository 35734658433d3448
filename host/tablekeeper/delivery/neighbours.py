"""Earlier pieces, which the table has accepted already. A carry need only leave them as they stood."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablekeeper.vision import Verdict

# From its spot: millimetres across and down, and degrees.
Pose = tuple[float, float, float]
_UNMOVED_MM = 2
_UNMOVED_DEG = 4


def poses_on_spots(verdict: "Verdict", names: Collection[str]) -> dict[str, Pose]:
    """An unsure piece has a pose only if it stands upright on its spot, and some detail is in doubt."""
    return {
        name: (*piece.offset_mm, piece.turn_deg)
        for name, piece in verdict.pieces.items()
        if name in names
        and piece.state in ("placed", "unsure")
        and piece.offset_mm is not None
        and piece.turn_deg is not None
    }


def with_unmoved_placed(verdict: "Verdict", before: Mapping[str, Pose]) -> "Verdict":
    unmoved = {
        name: replace(verdict.pieces[name], state="placed")
        for name, pose in poses_on_spots(verdict, before).items()
        if math.dist(pose[:2], before[name][:2]) <= _UNMOVED_MM
        and abs(pose[2] - before[name][2]) <= _UNMOVED_DEG
    }
    return replace(verdict, pieces={**verdict.pieces, **unmoved})
