"""The camera mount: one mast behind the room, and a boom high over it, both of square tube.

The carriers reach in from the left, the right and the door, so nothing stands there.
In the assembly the origin is the middle of the room's floor, and the mast is towards +y.
"""

from dataclasses import dataclass
from math import ceil, radians, tan

from manifold3d import CrossSection, Manifold

from hardware.parts.sizes import PI_CAMERA_HOLES_MM, PI_CAMERA_SCREW_MM, TRIPOD_SCREW_MM, Sizes
from hardware.parts.solids import (
    PAST,
    around,
    box,
    circle,
    corners,
    countersunk_hole,
    joined,
    merged,
    prism,
    prism_along_x,
    prism_along_y,
    rectangle,
    rounded,
)

WALL_MM = 5.0
SLEEVE_MM = 36.0
# An M4 screw cuts its own thread here, and presses on the tube.
SET_SCREW_PILOT_MM = 3.5
WOOD_SCREW_MM = 4.0
FOOT_MM = 90.0
FOOT_PLATE_MM = 6.0
BEHIND_ROOM_MM = 110.0
# The narrowest view allowed for, across and along the room's depth: that of a Camera Module 3.
VIEW_DEGREES = (66, 41)
# Seen around the room, so that a bumped box stays in the picture.
VIEW_MARGIN_MM = 50.0
LOWEST_LENS_MM = 450.0
# A webcam hangs about this far below the boom's middle, and this far beyond its end.
LENS_DROP_MM = 80.0
LENS_REACH_MM = 30.0
TRIPOD_DROP_MM = 42.0
PHONE_SHELF_MM = (70.0, 100.0)
BAND_HOLE_MM = 6.0


@dataclass(frozen=True)
class Mount:
    sizes: Sizes

    @property
    def bore(self) -> float:
        return self.sizes.tube_mm + self.sizes.clearance_mm

    @property
    def outer(self) -> float:
        return self.bore + 2 * WALL_MM

    @property
    def boom_offset(self) -> float:
        """The boom passes beside the mast, so that both can slide."""
        return self.bore + WALL_MM

    @property
    def lens_height(self) -> float:
        sides = (self.sizes.room_width_mm, self.sizes.room_depth_mm)
        needed = (
            (side / 2 + VIEW_MARGIN_MM) / tan(radians(degrees / 2))
            for side, degrees in zip(sides, VIEW_DEGREES, strict=True)
        )
        return max(LOWEST_LENS_MM, *needed)

    @property
    def mast_y(self) -> float:
        return self.sizes.room_depth_mm / 2 + BEHIND_ROOM_MM

    @property
    def tube_lengths(self) -> tuple[int, int]:
        """The lengths of the mast and the boom, rounded up to 50 mm."""
        mast = self.lens_height + LENS_DROP_MM + self.outer
        boom = self.mast_y + self.outer
        return 50 * ceil(mast / 50), 50 * ceil(boom / 50)

    def foot(self) -> Manifold:
        side = around(FOOT_MM)
        plate = prism(rounded(side, side, 6), (0, FOOT_PLATE_MM))
        rib = CrossSection.hull_points([(-42, 3), (42, 3), (self.outer / 2, 45), (-self.outer / 2, 45)])
        body = [plate, prism(self._square(self.outer), (1, 60))]
        body += [prism_along_x(rib, around(WALL_MM)), prism_along_y(rib, around(WALL_MM))]
        screw = WOOD_SCREW_MM + self.sizes.clearance_mm
        cuts = [
            prism(self._square(self.bore), (FOOT_PLATE_MM, 60 + PAST)),
            prism_along_y(circle(SET_SCREW_PILOT_MM, (0, 52)), (0, self.outer)),
            *(countersunk_hole(screw, at, (0, FOOT_PLATE_MM)) for at in corners(side, side, 10)),
        ]
        return joined(body) - joined(cuts)

    def elbow(self) -> Manifold:
        """The mast runs along z through the origin, and the boom along y."""
        half = self.outer / 2
        offset = self.boom_offset
        size = around(self.outer + 10)
        cuts = [
            prism(self._square(self.bore), around(2 * self.outer)),
            prism_along_y(self._square(self.bore).translate((offset, 0)), around(2 * self.outer)),
            prism_along_x(circle(SET_SCREW_PILOT_MM), (-self.outer, 0)),
            prism_along_x(circle(SET_SCREW_PILOT_MM), (offset, offset + self.outer)),
        ]
        return box((-half, offset + half), size, size) - joined(cuts)

    def webcam_head(self) -> Manifold:
        """A webcam whose base is screwed to this upright plate looks straight down."""
        plate = rounded(around(self.outer), (-TRIPOD_DROP_MM - 12, self.outer / 2), 3)
        plate += self._square(self.outer)
        hole = circle(TRIPOD_SCREW_MM + self.sizes.clearance_mm, (0, -TRIPOD_DROP_MM))
        return self._sleeve() + prism_along_y(plate - hole, (-4, 0))

    def pi_camera_head(self) -> Manifold:
        """The camera hangs under this level plate on spacers, with its ribbon towards the mast."""
        across, along = PI_CAMERA_HOLES_MM
        places = corners(around(across), around(along, -LENS_REACH_MM + along / 2), 0)
        holes = merged(circle(PI_CAMERA_SCREW_MM + self.sizes.clearance_mm, at) for at in places)
        plate = rectangle(around(self.outer), (-LENS_REACH_MM - 8, 0)) - holes
        return self._sleeve() + prism(plate, (-self.outer / 2, -self.outer / 2 + 3))

    def phone_head(self) -> Manifold:
        """A phone lies across the boom's end on this shelf, screen up, with its lenses over the near edge."""
        half = self.outer / 2
        width, length = PHONE_SHELF_MM
        shelf = rectangle((half - WALL_MM, half + length), (-width, SLEEVE_MM))
        # Two rubber bands go round the phone: through a hole behind it, and a notch in front.
        for x in (half + 0.3 * length, half + 0.8 * length):
            shelf -= circle(BAND_HOLE_MM, (x, BAND_HOLE_MM)) + circle(BAND_HOLE_MM, (x, -width))
        brace = CrossSection.hull_points([(half - 1, -half), (half - 1, half), (half + 0.6 * length, -half)])
        back = (SLEEVE_MM - WALL_MM, SLEEVE_MM)
        return self._sleeve() + prism(shelf, (-half, -half + WALL_MM)) + prism_along_y(brace, back)

    def assembly(self) -> dict[str, Manifold]:
        mast_length, boom_length = self.tube_lengths
        mast_at = (-self.boom_offset, self.mast_y)
        boom_z = self.lens_height + LENS_DROP_MM
        tube = self._square(self.sizes.tube_mm)
        return {
            "foot": self.foot().translate((*mast_at, 0)),
            "mast": prism(tube, (0, mast_length)).translate((*mast_at, FOOT_PLATE_MM)),
            "elbow": self.elbow().translate((*mast_at, boom_z)),
            "boom": prism_along_y(tube, (0, boom_length)).translate((0, LENS_REACH_MM, boom_z)),
            "head": self.webcam_head().translate((0, LENS_REACH_MM, boom_z)),
        }

    def _sleeve(self) -> Manifold:
        """Takes the boom's end, from y = 0 on."""
        walls = prism_along_y(self._square(self.outer) - self._square(self.bore), (0, SLEEVE_MM))
        return walls - prism(circle(SET_SCREW_PILOT_MM, (0, SLEEVE_MM / 2)), (0, self.outer))

    @staticmethod
    def _square(side: float) -> CrossSection:
        return rectangle(around(side), around(side))
