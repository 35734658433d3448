"""Holders for the LED strip. Neither pinches the board, and the strip's own glue stays covered."""

from manifold3d import CrossSection, Manifold

from hardware.parts.sizes import Sizes
from hardware.parts.solids import PAST, prism, rectangle

# Short enough to sit between two LEDs of a strip with 60 a metre.
LENGTH_MM = 8.0
WALL_MM = 1.2
# For a bare strip with its backing paper.
SLOT_MM = 1.2
LIP_MM = 1.2
UNDER_BOARD_MM = 0.8


def _channel_width(sizes: Sizes) -> float:
    return sizes.strip_width_mm + sizes.clearance_mm + 2 * WALL_MM


def _channel(sizes: Sizes) -> CrossSection:
    """It starts at the origin and opens towards +y."""
    width = _channel_width(sizes)
    height = 2 * WALL_MM + SLOT_MM
    slot = rectangle((WALL_MM, width - WALL_MM), (WALL_MM, WALL_MM + SLOT_MM))
    window = rectangle((WALL_MM + LIP_MM, width - WALL_MM - LIP_MM), (WALL_MM, height + PAST))
    return rectangle((0, width), (0, height)) - slot - window


def edge_clip(sizes: Sizes) -> Manifold:
    """Slides over the board's edge, at x = 0, and holds the strip face up beside it."""
    gap = (UNDER_BOARD_MM, UNDER_BOARD_MM + sizes.board_thickness_mm + sizes.clearance_mm / 2)
    jaws = rectangle((-18, 0), (0, UNDER_BOARD_MM)) + rectangle((-7, 0), (gap[1], gap[1] + WALL_MM))
    spine = rectangle((0, WALL_MM), (0, gap[1] + WALL_MM))
    return prism(_channel(sizes) + jaws + spine, (0, LENGTH_MM))


def stand(sizes: Sizes) -> Manifold:
    """Rests on the board and holds the strip on edge, the one way in which it bends round the stairs."""
    foot = rectangle((-14, 6), (0, WALL_MM))
    return prism(_channel(sizes).rotate(90) + foot, (0, LENGTH_MM))
