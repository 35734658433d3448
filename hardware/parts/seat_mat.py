"""A seat's mat: a low shell that holds a PN532 module just under the middle of a card.

The origin is the antenna's middle, on the upper face. The player sits towards -y, and the cable leaves by +y.
"""

from math import pi, sin

from manifold3d import CrossSection, Manifold

from hardware.parts import marks
from hardware.parts.sizes import Sizes
from hardware.parts.solids import PAST, around, box, circle, merged, polar, prism, rectangle, rounded

HEIGHT_MM = 8.0
TOP_MM = 1.6
WALL_MM = 2.0
# Round the card, so that one laid a little askew still lies flat.
BORDER_MM = 8.0
# Enough for four wires side by side.
CABLE_MM = (7.0, 3.0)
# Between the middles of two mats. Builders report readers 8 cm apart that read each other's tags.
SPACING_MM = 200


def mat(sizes: Sizes) -> Manifold:
    width = sizes.sleeve_width_mm + 2 * BORDER_MM
    length = sizes.sleeve_length_mm + 2 * BORDER_MM
    outline = rounded(around(width), around(length), 6)
    shell = prism(outline, (-HEIGHT_MM, 0)) - prism(outline.offset(-WALL_MM), (-HEIGHT_MM - PAST, -TOP_MM))
    pocket = rectangle(
        around(sizes.pn532_width_mm + 2 * sizes.clearance_mm),
        around(sizes.pn532_length_mm + 2 * sizes.clearance_mm),
    )
    # The frame reaches the table, so that a hand on the mat does not press on the module.
    frame = prism(pocket.offset(WALL_MM) - pocket, (-HEIGHT_MM, -TOP_MM / 2))
    channel = box(around(CABLE_MM[0]), (0, length), (-HEIGHT_MM - PAST, -HEIGHT_MM + CABLE_MM[1]))
    return shell + frame - channel - prism(signs(sizes), (-marks.DEPTH_MM, PAST))


def signs(sizes: Sizes) -> CrossSection:
    card = rounded(around(sizes.sleeve_width_mm), around(sizes.sleeve_length_mm), 3)
    target = merged(circle(d + marks.LINE_MM) - circle(d - marks.LINE_MM) for d in (8, 20))
    return card.offset(marks.LINE_MM) - card + target


def ring_radius_mm(seats: int) -> float:
    """Of the smallest circle on which so many mats keep their spacing."""
    return SPACING_MM / 2 / sin(pi / seats)


def round_the_table(solid: Manifold, seats: int) -> list[Manifold]:
    """A copy at each seat, with its cable towards the middle."""
    turns = [360 * seat / seats for seat in range(seats)]
    return [
        solid.rotate((0, 0, turn)).translate((*polar(ring_radius_mm(seats), turn - 90), 0)) for turn in turns
    ]
