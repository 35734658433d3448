"""The STL files as shipped, and the parts at other sizes."""

from collections import Counter
from functools import cache
from itertools import combinations
from math import atan2, degrees, radians, tan

import numpy as np
import pytest
from manifold3d import CrossSection, Manifold, Mesh

from hardware import ROOT
from hardware.parts import clips, jig, seat_mat
from hardware.parts.camera import Mount
from hardware.parts.catalogue import printable_parts
from hardware.parts.pad import Pad
from hardware.parts.sizes import Sizes
from hardware.parts.solids import around, box, circle, prism
from hardware.parts.stl import FACET, normals, stl_bytes
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.pins import BUTTON_GPIO
from tablekeeper.jig.settings import JigSettings

NAMES = sorted(path.stem for path in (ROOT / "hardware/stl").glob("*.stl"))
FIT_MM = 0.4


def limits(bound):
    fields = Sizes.model_fields.items()
    return Sizes(**{name: getattr(m, bound) for name, f in fields for m in f.metadata if hasattr(m, bound)})


VARIANTS = {
    "default": Sizes(),
    "large ring": Sizes(ring_outer_mm=86, ring_inner_mm=72),
    "smallest": limits("ge"),
    "largest": limits("le"),
}
any_sizes = pytest.mark.parametrize("sizes", VARIANTS.values(), ids=VARIANTS)


def welded(data):
    """Joins corners by their coordinates alone, as a slicer does."""
    facets = np.frombuffer(data, FACET, offset=84)
    assert int.from_bytes(data[80:84], "little") == len(facets)
    points, indices = np.unique(facets["corners"].reshape(-1, 3), axis=0, return_inverse=True)
    return points, indices.reshape(-1, 3)


def leaks(faces):
    edges = Counter((face[n], face[(n + 1) % 3]) for face in faces.tolist() for n in range(3))
    return [(a, b) for (a, b), count in edges.items() if a == b or count != 1 or edges[b, a] != 1]


@cache
def shipped(name):
    points, faces = welded((ROOT / f"hardware/stl/{name}.stl").read_bytes())
    return Manifold(Mesh(points, faces.astype(np.uint32)))


def holes(solid, height):
    """The width, length and middle of each hole in a level cut."""
    rings = [CrossSection.non_zero([ring]) for ring in solid.slice(height).to_polygons() if clockwise(ring)]
    return [measure(ring) for ring in rings]


def clockwise(ring):
    x, y = ring.T
    return x @ np.roll(y, -1) < y @ np.roll(x, -1)


def measure(shape):
    left, low, right, high = shape.bounds()
    return round(right - left, 2), round(high - low, 2), np.array([left + right, low + high]) / 2


def widths(found):
    return sorted(width for width, length, _ in found if width == length)


def spacings(found):
    return sorted(round(float(np.linalg.norm(a[2] - b[2])), 1) for a, b in combinations(found, 2))


def touch(one, other):
    return (one ^ other).volume() > 1e-3


@pytest.mark.parametrize("name", NAMES)
def test_a_file_is_one_watertight_piece_that_prints_without_supports(name):
    points, faces = welded((ROOT / f"hardware/stl/{name}.stl").read_bytes())
    assert leaks(faces) == []
    assert leaks(faces[1:])
    assert shipped(name).volume() > 0
    assert len(shipped(name).decompose()) == 1
    assert points.min(axis=0).tolist() == [0, 0, 0]
    assert points.max() <= 180

    # Only engravings and the roofs of holes may face down: walls hold them up, at most 21 mm apart.
    corners = points[faces].astype(float)
    overhanging = corners[(normals(corners)[:, 2] < -0.75) & (corners[:, :, 2].min(axis=1) > 0)]
    for height in np.unique(overhanging[:, :, 2].min(axis=1).round(1)):
        below, above = (shipped(name).slice(height + step) for step in (-0.2, 0.2))
        assert (above - below.offset(10.5)).area() < 0.01, height


def test_the_files_are_what_the_sources_make():
    parts = printable_parts(Sizes())
    assert sorted(parts) == NAMES
    for name, solid in parts.items():
        difference = (solid - shipped(name)).volume() + (shipped(name) - solid).volume()
        assert difference < 1e-4 * solid.surface_area(), f"{name} is stale. Run: python -m hardware"


@pytest.mark.parametrize("variant", ["smallest", "largest"])
def test_other_sizes_are_watertight_too(variant):
    for name, solid in printable_parts(VARIANTS[variant]).items():
        assert leaks(welded(stl_bytes(solid))[1]) == [], name
        assert len(solid.decompose()) == 1, name


def test_the_lid_takes_the_stated_modules():
    lid = shipped("pad-lid")
    found = holes(lid, 3.5)
    screws = [3 + FIT_MM] * 4
    buttons = [12 + FIT_MM] * 7
    buzzer = [13 + FIT_MM]
    ring = [66 + 2 * FIT_MM]
    assert widths(found) == screws + buttons + buzzer + ring
    assert (60 + 3, 40 + 3) in [hole[:2] for hole in found]
    assert 52 - 2 * FIT_MM in [measure(island)[0] for island in lid.slice(3.5).decompose()]
    pegs = [measure(peg) for peg in lid.slice(6).decompose()]
    assert widths(pegs) == [2.6] * 4
    assert spacings(pegs) == [25, 34, 37.3, 37.3, 47.3, 47.3]


def test_the_lid_screws_to_the_tray():
    in_lid = [hole for hole in holes(shipped("pad-lid"), 3.5) if hole[0] == 3 + FIT_MM]
    in_tray = [hole for hole in holes(shipped("pad-tray"), 21) if hole[0] == 2.6]
    assert len(in_lid) == 4
    assert spacings(in_lid) == spacings(in_tray)


@pytest.mark.parametrize(
    ("name", "turn", "height", "stated"),
    [
        ("fit-gauge", (0, 0, 0), 2, [5, 12, 13, 20]),
        ("jig-controls", (0, 0, 0), 1, [5, 5, 12]),
        ("sticker-guide", (0, 0, 0), 0.5, [25 + FIT_MM]),
        ("camera-foot", (0, 0, 0), 1, [4, 4, 4, 4]),
        ("camera-foot", (0, 0, 0), 58, [20]),
        ("camera-elbow", (0, 0, 0), 1, [20]),
        ("camera-elbow", (90, 0, 0), 1, [20]),
        ("camera-head-webcam", (0, 0, 0), 1, [6.35]),
        ("camera-head-webcam", (0, 0, 0), 38, [20]),
        ("camera-head-pi", (0, 0, 0), 1, [20]),
        ("camera-head-phone", (0, 0, 0), 1, [20]),
    ],
)
def test_holes_match_the_stated_sizes(name, turn, height, stated):
    assert widths(holes(shipped(name).rotate(turn), height)) == pytest.approx([n + FIT_MM for n in stated])


def test_the_pi_cameras_holes():
    found = holes(shipped("camera-head-pi").rotate((90, 0, 0)), 1)
    assert widths(found) == [2 + FIT_MM] * 4
    assert spacings(found) == [12.5, 12.5, 21, 21, 24.4, 24.4]


@any_sizes
def test_everything_fits_in_the_pad(sizes):
    pad = Pad(sizes)
    pegs = [(pad.board_end_x + x, y) for x, y in ((6, -12.5), (6, 12.5), (43, -17), (43, 17))]
    board = box((pad.board_end_x, pad.board_end_x + 60), around(40), (-4.4, -2.8))
    for at in pegs:
        board -= prism(circle(3.2, at), (-5, 0))
    things = {
        "lid": pad.lid(),
        "tray": pad.tray(),
        "fixture": jig.fixture(sizes),
        "reader": board,
        "ring": prism(circle(sizes.ring_outer_mm) - circle(sizes.ring_inner_mm), (-3.8, -0.6)),
        "buzzer": prism(circle(sizes.buzzer_mm, pad.buzzer), (-10, -1)),
        "perfboard": box(around(70, 10), around(50), (-36, -27)),
    }
    for name, at in pad.buttons.items():
        head = circle(sizes.button_head_mm, at)
        things[name] = (
            prism(circle(sizes.button_mm, at), (-24, 0)) + prism(head, (0, 6)) + prism(head, (-7, -4))
        )
    assert [(a, b) for a, b in combinations(things, 2) if touch(things[a], things[b])] == []


def test_each_shapes_button_is_beside_its_led():
    buttons = Pad(Sizes()).buttons
    lights = LightSettings()
    assert buttons.keys() == BUTTON_GPIO.keys()
    for index, shape in enumerate(["ball", "cube", "cone", "star"]):
        x, y = buttons[shape]
        clockwise_from_first_seat = degrees(atan2(-x, -y)) % 360
        led = round(clockwise_from_first_seat / 360 * lights.layout.ring_count)
        assert lights.leds(f"button:{index}") == [led]


@any_sizes
def test_the_fixture_holds_a_card_at_each_of_the_jigs_heights(sizes):
    pad = Pad(sizes)
    rack = jig.fixture(sizes) + pad.lid()
    card = box(around(sizes.sleeve_width_mm, pad.antenna_x), around(sizes.sleeve_length_mm), (0, 1))
    resting = [
        z
        for z in range(40)
        if not touch(rack, card.translate((0, 0, z))) and touch(rack, card.translate((0, 0, z - 0.1)))
    ]
    assert resting == list(JigSettings().heights_mm)
    assert touch(rack, card.translate((0.2, 0, 10))), "the back wall centres it"


@any_sizes
def test_the_clips_hold_the_strip_and_do_not_pinch_the_board(sizes):
    strip = box((1.25, 1.25 + sizes.strip_width_mm), (1.3, 2.1), (0, 8))
    for holder, held in ((clips.edge_clip(sizes), strip), (clips.stand(sizes), strip.rotate((0, 0, 90)))):
        assert not touch(holder, held)
        assert all(touch(holder, held.translate(way)) for way in ((1.5, 0, 0), (-1.5, 0, 0), (0, 1.5, 0)))
    board = box((-100, 0), (0.8, 0.8 + sizes.board_thickness_mm), (0, 8))
    assert not touch(clips.edge_clip(sizes), board)
    assert touch(clips.edge_clip(sizes), board.translate((0, 0.6, 0)))


@any_sizes
def test_the_mount_leaves_the_arms_free_and_sees_the_whole_room(sizes):
    mount = Mount(sizes)
    pieces = mount.assembly()
    assert [(a, b) for a, b in combinations(pieces, 2) if touch(pieces[a], pieces[b])] == []
    assert pieces["mast"].bounding_box()[5] > pieces["elbow"].bounding_box()[5]
    assert pieces["boom"].bounding_box()[4] > pieces["elbow"].bounding_box()[4]

    # Everything below 40 cm, but for what lies more than 6 cm behind the room.
    arms = box(around(2000), (-1000, sizes.room_depth_mm / 2 + 60), (0, 400))
    walls = [(x, y, 60) for x in around(sizes.room_width_mm) for y in around(sizes.room_depth_mm)]
    sight = Manifold.hull_points([*walls, (0, 0, mount.lens_height)])
    assert [name for name, piece in pieces.items() if touch(piece, arms + sight)] == []
    for side, view_deg in ((sizes.room_width_mm, 66), (sizes.room_depth_mm, 41)):
        assert 2 * (mount.lens_height - 60) * tan(radians(view_deg / 2)) > side


@any_sizes
def test_the_mat_holds_the_module_close_under_the_middle_of_the_card(sizes):
    mat = seat_mat.mat(sizes)
    module = box(around(sizes.pn532_width_mm), around(sizes.pn532_length_mm), (-6.6, -1.6))
    cable = box(around(6), (0, 200), (-8, -6.5))
    card = box(around(sizes.sleeve_width_mm + 8), around(sizes.sleeve_length_mm + 8), (-1, -0.5))
    assert not touch(mat, module + cable)
    assert mat.bounding_box()[2] < module.bounding_box()[2]
    shifts = [(1.1, 0, 0), (-1.1, 0, 0), (0, 1.1, 0), (0, -1.1, 0), (0, 0, 0.1)]
    assert all(touch(mat, module.translate(shift)) for shift in shifts)
    assert (card - mat).volume() < 1e-3, "a card that lies 4 mm off is still on the mat"
