"""The pad: a lid that carries reader, ring, buttons and buzzer, on a tray.

The origin is the ring's middle, on the lid's upper face. The first player sits towards -y.
The ring's copper would damp an antenna inside it, so the reader lies beside it, towards -x.
"""

from dataclasses import dataclass

from manifold3d import CrossSection, Manifold

from hardware.parts import marks
from hardware.parts.sizes import (
    RC522_ANTENNA_MIDDLE_MM,
    RC522_HOLE_MM,
    RC522_HOLES_MM,
    RC522_LENGTH_MM,
    RC522_WIDTH_MM,
    Sizes,
)
from hardware.parts.solids import (
    PAST,
    Point,
    Span,
    around,
    box,
    circle,
    corners,
    countersunk_hole,
    joined,
    merged,
    polar,
    prism,
    rectangle,
    rounded,
)

LID_MM = 4.0
WALL_MM = 2.0
TRAY_DEPTH_MM = 32.0
CORNER_MM = 6.0
# Thin enough to glow, in white plastic.
OVER_RING_MM = 0.6
OVER_READER_MM = 1.2
# The board is held this far below the lid's upper face, which leaves room for its solder joints.
READER_DEPTH_MM = 2.8
# Boards differ in where their holes lie.
READER_PLAY_MM = 1.5
SCREW_MM = 3.0
SCREW_PILOT_MM = 2.6
# Clockwise from the first player, each beside the LED that shows its shape.
SHAPE_DEGREES = {"ball": 225, "cube": 135, "cone": 45, "star": 315}


@dataclass(frozen=True)
class Pad:
    sizes: Sizes

    @property
    def shape_radius(self) -> float:
        return self.sizes.ring_outer_mm / 2 + self.sizes.button_head_mm / 2 + 4

    @property
    def buttons(self) -> dict[str, Point]:
        x = self.shape_radius + 5
        y = self.sizes.button_head_mm / 2 + 2
        shapes = {name: polar(self.shape_radius, degrees) for name, degrees in SHAPE_DEGREES.items()}
        return {**shapes, "up": (x, y), "down": (x, -y), "ok": (0, 0)}

    @property
    def antenna_x(self) -> float:
        board_clears_ring = self.sizes.ring_outer_mm / 2 + 5 + RC522_LENGTH_MM - RC522_ANTENNA_MIDDLE_MM
        # A card on the antenna, and the jig's fixture around it, stay off the buttons.
        card_clears_buttons = self._shape_reach + 4 + self.sizes.sleeve_width_mm / 2
        return -max(board_clears_ring, card_clears_buttons)

    @property
    def board_end_x(self) -> float:
        return self.antenna_x - RC522_ANTENNA_MIDDLE_MM

    @property
    def buzzer(self) -> Point:
        return self.antenna_x + 18, RC522_WIDTH_MM / 2 + 7 + self.sizes.buzzer_mm / 2

    @property
    def x(self) -> Span:
        return self.board_end_x - 7, self.buttons["up"][0] + self.sizes.button_head_mm / 2 + 6

    @property
    def y(self) -> Span:
        buzzer_edge = self.buzzer[1] + self.sizes.buzzer_mm / 2
        return around(2 * (max(self.shape_radius, self.sizes.sleeve_length_mm / 2, buzzer_edge) + 4))

    @property
    def screws(self) -> list[Point]:
        return corners(self.x, self.y, CORNER_MM)

    @property
    def _shape_reach(self) -> float:
        return polar(self.shape_radius, 45)[0] + self.sizes.button_head_mm / 2

    def lid(self) -> Manifold:
        fit = self.sizes.clearance_mm
        holes = merged(circle(self.sizes.button_mm + fit, at) for at in self.buttons.values())
        plate = prism(rounded(self.x, self.y, CORNER_MM) - holes, (-LID_MM, 0))
        cuts = [
            self._ring_groove(),
            self._reader_pocket(),
            self._buzzer_socket(),
            prism(self.signs(), (-marks.DEPTH_MM, PAST)),
            *(countersunk_hole(SCREW_MM + fit, at, (-LID_MM, 0)) for at in self.screws),
        ]
        return plate - joined(cuts) + self._reader_pegs()

    def tray(self) -> Manifold:
        outline = rounded(self.x, self.y, CORNER_MM)
        posts = merged(circle(2 * CORNER_MM - 1, at) for at in self.screws)
        floor = -LID_MM - TRAY_DEPTH_MM
        cuts = [
            prism(outline.offset(-WALL_MM) - posts, (floor, 0)),
            prism(merged(circle(SCREW_PILOT_MM, at) for at in self.screws), (-LID_MM - 14, 0)),
            # Open at the top, so that plugs need not pass through: the Pi's wires, then USB and the strip.
            box(around(30, self.antenna_x + 55), around(8, self.y[1]), (-LID_MM - 12, 0)),
            box(around(8, self.x[1]), around(14), (-LID_MM - 12, 0)),
        ]
        return prism(outline, (floor - WALL_MM, -LID_MM)) - joined(cuts)

    def _ring_groove(self) -> Manifold:
        fit = 2 * self.sizes.clearance_mm  # A ring's edges keep the burrs of the panel it was broken from.
        groove = circle(self.sizes.ring_outer_mm + fit) - circle(self.sizes.ring_inner_mm - fit)
        return prism(groove, (-LID_MM - PAST, -OVER_RING_MM))

    def _reader_pocket(self) -> Manifold:
        x = (self.board_end_x - READER_PLAY_MM, self.board_end_x + RC522_LENGTH_MM + READER_PLAY_MM)
        pocket = rectangle(x, around(RC522_WIDTH_MM + 2 * READER_PLAY_MM))
        return prism(pocket, (-LID_MM - PAST, -OVER_READER_MM))

    def _reader_pegs(self) -> Manifold:
        """Pegs, because steel screws would sit inside the antenna."""
        peg = prism(circle(RC522_HOLE_MM - 0.6), (-READER_DEPTH_MM - 4, -1))
        shoulder = prism(circle(5), (-READER_DEPTH_MM, -0.8))
        return joined((peg + shoulder).translate((self.board_end_x + x, y, 0)) for x, y in RC522_HOLES_MM)

    def _buzzer_socket(self) -> Manifold:
        socket = circle(self.sizes.buzzer_mm + self.sizes.clearance_mm, self.buzzer)
        return prism(socket, (-LID_MM - PAST, -1)) + prism(circle(3, self.buzzer), (-LID_MM, PAST))

    def signs(self) -> CrossSection:
        gap = self.sizes.button_head_mm / 2 + 7
        places = {"ok": (0.0, -gap + 1)}
        for name, (x, y) in self.buttons.items():
            if name in SHAPE_DEGREES:
                places[name] = (x - gap * x / abs(x), y + 8 * y / abs(y))
            elif name != "ok":
                places[name] = (x + 2, y + (gap - 2) * y / abs(y))
        first_led = circle(2.5, (0, -self.sizes.ring_outer_mm / 2 - 4))
        target = merged(circle(d + marks.LINE_MM) - circle(d - marks.LINE_MM) for d in (8, 20, 44))
        signs = [marks.sign(name).translate(at) for name, at in places.items()]
        return merged([*signs, first_led, target.translate((self.antenna_x, 0))])
