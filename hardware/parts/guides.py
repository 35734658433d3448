"""The sticker guide, and a gauge that tries the fits before the long prints."""

from manifold3d import Manifold

from hardware.parts.sizes import Sizes
from hardware.parts.solids import PAST, around, circle, merged, prism, rectangle, rounded

PLATE_MM = 1.2


def sticker_guide(sizes: Sizes) -> Manifold:
    """Goes rim down over a paper insert. A sticker in the middle reads whichever way the card is held."""
    width, length = (side + sizes.clearance_mm for side in sizes.insert_mm)
    outline = rounded(around(width + 8), around(length + 8), 4)
    hole = circle(sizes.sticker_mm + 2 * sizes.clearance_mm)
    # Open at one end, where the insert slides in.
    pocket = rectangle(around(width), (-length, length / 2))
    return prism(outline - hole, (0, PLATE_MM + 0.8)) - prism(pocket, (PLATE_MM, PLATE_MM + 2 * PAST))


def fit_gauge(sizes: Sizes) -> Manifold:
    """From the left: the camera's tube, a button, the buzzer, a lamp."""
    fit = sizes.clearance_mm
    left = sizes.tube_mm + sizes.clearance_mm + 4
    holes = [rectangle((4, left), around(sizes.tube_mm + fit))]
    for diameter in (sizes.button_mm, sizes.buzzer_mm, sizes.lamp_mm):
        holes.append(circle(diameter + fit, (left + 5 + diameter / 2, 0)))
        left += 5 + diameter
    return prism(rounded((0, left + 5), around(max(sizes.tube_mm, 18) + 8), 3) - merged(holes), (0, 4))
