"""The pictures of the parts that the manual shows."""

import hashlib
from io import BytesIO
from math import ceil
from typing import NamedTuple

from manifold3d import Manifold
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from hardware.parts import clips, jig, seat_mat
from hardware.parts.camera import LENS_REACH_MM, Mount
from hardware.parts.catalogue import FACE_DOWN, printable_parts
from hardware.parts.pad import Pad
from hardware.parts.render import View, render
from hardware.parts.sizes import Sizes
from hardware.parts.solids import around, box, circle, joined, merged, polar, prism

PRINTED = (240, 236, 226)
ACCENT = (245, 165, 75)
BOUGHT = (150, 160, 175)
GAME = (140, 190, 150)
DARK = (80, 85, 95)
CAPTION_PX = 30


class Sheet(NamedTuple):
    views: list[View]
    columns: int
    cell: tuple[int, int]

    def digest(self) -> str:
        """Of what is shown. The pixels may differ between machines, but this does not."""
        facts = [
            (view.caption, view.turn_deg, view.tilt_deg, colour, _measures(solid))
            for view in self.views
            for solid, colour in view.solids
        ]
        return hashlib.sha256(repr((facts, self.columns, self.cell)).encode()).hexdigest()

    def png(self) -> bytes:
        width = self.cell[0]
        height = self.cell[1] + CAPTION_PX
        rows = ceil(len(self.views) / self.columns)
        page = Image.new("RGB", (self.columns * width, rows * height), "white")
        pen = ImageDraw.Draw(page)
        font = ImageFont.load_default(17)
        for index, view in enumerate(self.views):
            x = index % self.columns * width
            y = index // self.columns * height
            page.paste(render(view, self.cell), (x, y))
            pen.text((x + width / 2, y + self.cell[1]), view.caption, "black", font, anchor="ma")
        notes = PngImagePlugin.PngInfo()
        file = BytesIO()
        notes.add_text("digest", self.digest())
        page.save(file, "PNG", optimize=True, pnginfo=notes)
        return file.getvalue()


def _measures(solid: Manifold) -> list[int]:
    # Round sizes would sit on the edge between two results, where the last bit decides.
    return [round(10 * n + 0.137) for n in (solid.volume(), solid.surface_area(), *solid.bounding_box())]


def sheets(sizes: Sizes) -> dict[str, Sheet]:
    parts = [View(name, [(solid, PRINTED)]) for name, solid in printable_parts(sizes).items()]
    return {
        "parts": Sheet(parts, 4, (300, 230)),
        "pad": Sheet(_pad_views(sizes), 2, (600, 420)),
        "seats": Sheet(_seat_views(sizes), 2, (600, 420)),
        "jig": Sheet(_jig_views(sizes), 2, (600, 420)),
        "strip": Sheet(_strip_views(sizes), 2, (450, 280)),
        "camera": Sheet([_camera_view(sizes)], 1, (560, 680)),
    }


def _pad_views(sizes: Sizes) -> list[View]:
    pad = Pad(sizes)
    heads = prism(merged(circle(sizes.button_head_mm, at) for at in pad.buttons.values()), (0, 3))
    middle = (sizes.ring_outer_mm + sizes.ring_inner_mm) / 4
    glow = prism(merged(circle(5, polar(middle, degrees)) for degrees in range(0, 360, 15)), (0, 0.05))
    ink = prism(pad.signs(), (-0.3, 0.05))
    closed = [(pad.lid(), PRINTED), (pad.tray(), PRINTED), (heads, BOUGHT), (glow, ACCENT), (ink, DARK)]
    return [
        View("From the first player's seat", closed, -12, 52),
        View("The lid from below", [(pad.lid().rotate(FACE_DOWN), PRINTED)], -12, 52),
    ]


def _seat_views(sizes: Sizes) -> list[View]:
    mat = seat_mat.mat(sizes)
    ink = prism(seat_mat.signs(sizes), (-0.3, 0.05))
    module = box(around(sizes.pn532_width_mm), around(sizes.pn532_length_mm), (-3.2, -seat_mat.TOP_MM))
    cable = box(around(5), (sizes.pn532_length_mm / 2 - 4, 95), (-7.5, -6))
    card = box(around(sizes.sleeve_width_mm), around(sizes.sleeve_length_mm), (0.1, 0.7))
    table = [
        (joined(seat_mat.round_the_table(solid, 4)[:copies]), colour)
        for solid, colour, copies in ((mat, PRINTED, 4), (ink, DARK, 4), (cable, BOUGHT, 4), (card, GAME, 1))
    ]
    below = [
        (solid.rotate(FACE_DOWN), colour)
        for solid, colour in ((mat, PRINTED), (module, ACCENT), (cable, BOUGHT))
    ]
    return [
        View(f"Four mats, {seat_mat.SPACING_MM / 10:g} cm from middle to middle", table, -12, 52),
        View("A mat from below, with its module", below, -25, 52),
    ]


def _jig_views(sizes: Sizes) -> list[View]:
    pad = Pad(sizes)
    card = box(around(sizes.sleeve_width_mm, pad.antenna_x), around(sizes.sleeve_length_mm), (10, 10.6))
    rack = [(pad.lid(), PRINTED), (pad.tray(), PRINTED), (jig.fixture(sizes), ACCENT), (card, GAME)]
    return [
        View("The fixture on the pad, with a card at 10 mm", rack, -48, 22),
        View("Start, pass and fail", [(jig.controls(sizes), ACCENT)], -20, 50),
    ]


def _strip_views(sizes: Sizes) -> list[View]:
    pitch = 1000 / 60
    along = (-50, 25)
    width = sizes.strip_width_mm
    leds = joined(box(around(5), around(5, pitch * n - 4), (0, 1.8)) for n in range(-2, 2))
    strip = (box(around(width), along, (0, 0.4)) + leds).translate((width / 2 + 1.4, 0, 1.5))
    holders = [
        joined(holder.rotate((90, 0, 0)).translate((0, pitch * n + 8, 0)) for n in (-3, 0))
        for holder in (clips.edge_clip(sizes), clips.stand(sizes))
    ]
    board = box((-40, 0), along, (0, sizes.board_thickness_mm))
    beside = [(board.translate((0, 0, clips.UNDER_BOARD_MM)), GAME), (holders[0], ACCENT), (strip, BOUGHT)]
    under = board.translate((12, 0, -sizes.board_thickness_mm))
    upright = [(under, GAME), (holders[1], ACCENT), (strip.rotate((0, -90, 0)), BOUGHT)]
    return [View("Edge clips", beside, 25, 35), View("Stands", upright, -50, 30)]


def _camera_view(sizes: Sizes) -> View:
    mount = Mount(sizes)
    x = around(sizes.room_width_mm)
    y = around(sizes.room_depth_mm)
    door = box(around(70), around(20, y[0]), (3, 60))
    room = box(x, y, (0, 40)) - box((x[0] + 3, x[1] - 3), (y[0] + 3, y[1] - 3), (3, 60)) - door
    webcam = box(around(80), (-14, LENS_REACH_MM - 4), (mount.lens_height, mount.lens_height + 48))
    solids = [(s, BOUGHT if name in ("mast", "boom") else ACCENT) for name, s in mount.assembly().items()]
    return View("The mast stands opposite the door", [*solids, (room, GAME), (webcam, DARK)], 55, 22)
