"""The jig: a rack that holds a card at each height over the pad, and a box for its button and lamps."""

from manifold3d import CrossSection, Manifold

from hardware.parts import marks
from hardware.parts.pad import Pad
from hardware.parts.sizes import Sizes
from hardware.parts.solids import (
    PAST,
    around,
    box,
    circle,
    joined,
    merged,
    prism,
    prism_along_x,
    prism_along_y,
    rectangle,
    rounded,
)
from tablekeeper.jig.settings import FIXTURE_HEIGHTS_MM

BACK_MM = 2.0
LEDGE_MM = 1.2
LEDGE_WIDTH_MM = 7.0
SKIRT_MM = 6.0
CONTROLS_AT = {"start": (-16.0, 0.0), "pass": (8.0, 6.0), "fail": (22.0, 6.0)}


def fixture(sizes: Sizes) -> Manifold:
    """In the pad's coordinates. The lid itself is the step of 0 mm, and nothing lies under the sticker."""
    pad = Pad(sizes)
    back = pad.antenna_x + sizes.sleeve_width_mm / 2
    # With its mouth flush with the pad's end, a card pushed home is centred on the antenna.
    mouth = pad.x[0]
    slot = sizes.sleeve_length_mm + 1.5
    over_pad = pad.y[1] - pad.y[0] + sizes.clearance_mm
    outer = around(over_pad + 5)
    top = max(FIXTURE_HEIGHTS_MM) + 5
    outline = rectangle(outer, (-SKIRT_MM, top)) - rectangle(around(over_pad), (-SKIRT_MM - PAST, 0))
    ledges = merged(rectangle(outer, (z - LEDGE_MM, z)) for z in FIXTURE_HEIGHTS_MM if z)
    hollow = rectangle(around(slot), (-PAST, top + PAST)) - ledges
    hollow += rectangle(around(slot - 2 * LEDGE_WIDTH_MM), (-PAST, top + PAST))
    rack = prism_along_x(outline, (mouth, back + BACK_MM)) - prism_along_x(hollow, (mouth - PAST, back))
    labels = merged(_label(z, step).translate((mouth, z)) for step, z in enumerate(FIXTURE_HEIGHTS_MM))
    return rack - prism_along_y(labels, (outer[0] - PAST, outer[0] + 0.6))


def _label(height_mm: int, step: int) -> CrossSection:
    """The labels are staggered, so that the digits can be taller than a step."""
    line_end = 5 + 14 * (step % 2)
    digits = marks.number(height_mm, 5)
    return rectangle((1, line_end), around(0.8)) + digits.translate((line_end + 1.5 - digits.bounds()[0], 0))


def controls(sizes: Sizes) -> Manifold:
    """An open-bottomed box, with its upper face at z = 0."""
    outline = rounded(around(66), around(36), 4)
    widths = {"start": sizes.button_mm, "pass": sizes.lamp_mm, "fail": sizes.lamp_mm}
    holes = merged(circle(widths[name] + sizes.clearance_mm, at) for name, at in CONTROLS_AT.items())
    signs = merged(marks.sign(name).translate((CONTROLS_AT[name][0], -6)) for name in ("pass", "fail"))
    cuts = [
        prism(outline.offset(-2), (-30 - PAST, -2.4)),
        prism(holes, (-10, PAST)),
        prism(signs, (-marks.DEPTH_MM, PAST)),
        box(around(8), around(8, 18), (-30 - PAST, -25)),
    ]
    return prism(outline, (-30, 0)) - joined(cuts)
