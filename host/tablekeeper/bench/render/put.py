"""Where a piece is put. It needs no NumPy, so that a virtual table with no delivery never loads that."""

from dataclasses import dataclass
from typing import Literal

Fall = Literal["back", "side", "front", "other side", "head"]


@dataclass(frozen=True)
class Put:
    """Where the middle of a piece's footprint is, and how the piece is turned."""

    x: float
    y: float
    clockwise_deg: float = 0
    fall: Fall | None = None
    opening: float = 0
    """From 0, shut, to 1."""
    z: float = 0
    propped_deg: float = 0
    """How far short of flat a fallen piece lies."""
