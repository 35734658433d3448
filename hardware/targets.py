"""The paper targets of calibration/targets, on A4. Lengths are millimetres from the page's middle."""

from collections.abc import Callable
from io import BytesIO

from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from hardware.parts.sizes import Sizes

# Most printers cannot print closer to the edge.
PRINTABLE_MM = (190, 262)
SCALE_BAR_MM = 100
PRINTED_ROOM_MM = (250, 180)
BAR_WIDTHS_MM = (2, 1.5, 1, 0.5)
LED_PITCH_MM = 1000 / 60


def _text(page: Canvas, x: float, y: float, words: str, size: float = 3) -> None:
    page.setFont("Helvetica", size)
    page.drawCentredString(x, y, words)


def _cross(page: Canvas, x: float, y: float, arm: float) -> None:
    page.lines([(x - arm, y, x + arm, y), (x, y - arm, x, y + arm)])


def _sleeve_inserts(page: Canvas, sizes: Sizes) -> None:
    width, length = sizes.insert_mm
    columns = int(PRINTABLE_MM[0] // width)
    rows = int(PRINTABLE_MM[1] // length)
    xs = [(n - columns / 2) * width for n in range(columns + 1)]
    ys = [(n - rows / 2) * length for n in range(rows + 1)]
    # Pale, so that nothing shows through a sleeve.
    page.setStrokeGray(0.6)
    page.grid(xs, ys)
    for x in xs[:-1]:
        for y in ys[:-1]:
            page.circle(x + width / 2, y + length / 2, sizes.sticker_mm / 2 + 0.5)


def _reader_target(page: Canvas, sizes: Sizes) -> None:
    width = sizes.sleeve_width_mm
    length = sizes.sleeve_length_mm
    page.roundRect(-width / 2, -length / 2, width, length, 2)
    page.circle(0, 0, sizes.sticker_mm / 2)
    _cross(page, 0, 0, 4)
    for axis_x, axis_y, edge in (
        (1, 0, width / 2),
        (-1, 0, width / 2),
        (0, 1, length / 2),
        (0, -1, length / 2),
    ):
        for offset in range(5, 31, 5):
            x = axis_x * (edge + offset)
            y = axis_y * (edge + offset)
            page.line(x - 12 * axis_y, y - 12 * axis_x, x + 12 * axis_y, y + 12 * axis_x)
            _text(page, x + 16 * abs(axis_y), y - 1 - 15 * abs(axis_x), str(offset), 2.6)
    _text(page, 0, 105, "Lay the cross over the antenna, and a sleeved card in the outline.", 4)
    _text(
        page,
        0,
        98,
        "Move the card out line by line, lifting it each time, and note where it stops reading.",
        4,
    )


def camera_target_mm(sizes: Sizes) -> tuple[float, float]:
    """Its short and long sides. It fits the owner's room, and the one that `tablekeeper print` makes."""
    short, long = sorted((sizes.room_width_mm, sizes.room_depth_mm))
    return min(short, PRINTED_ROOM_MM[1]) - 6, min(long, PRINTED_ROOM_MM[0]) - 6


def _camera_target(page: Canvas, sizes: Sizes) -> None:
    width, length = camera_target_mm(sizes)
    page.rect(-width / 2, -length / 2, width, length)
    _focus_bars(page, 0, 0)
    for x in (-1, 1):
        for y in (-1, 1):
            _focus_bars(page, x * (width / 2 - 21), y * (length / 2 - 20))
    for step in range(8):
        page.setFillGray(step / 7)
        page.rect(-64 + 16 * step, 21, 16, 14, fill=1)
    page.setFillGray(0)
    _text(page, 0, -21, "Cut this out, lay it in the room, and look at the camera's picture.", 4)
    _text(page, 0, -27, "Focus: the 1.5 mm bars are apart in all five places.", 4)
    _text(page, 0, -33, "Light: all eight greys differ, and the black one does not shine.", 4)


def _focus_bars(page: Canvas, x: float, y: float) -> None:
    left = x - (sum(5 * width + 3 for width in BAR_WIDTHS_MM) - 3) / 2
    for width in BAR_WIDTHS_MM:
        for n in range(3):
            page.rect(left + 2 * n * width, y + 1, width, 11, stroke=0, fill=1)
            page.rect(left, y - 2 - (2 * n + 1) * width, 5 * width, width, stroke=0, fill=1)
        _text(page, left + 2.5 * width, y + 13.5, f"{width:g}")
        left += 5 * width + 3


def _strip_ruler(page: Canvas, sizes: Sizes) -> None:
    width = sizes.strip_width_mm
    per_strip = 15
    top = per_strip * LED_PITCH_MM / 2
    for strip in range(8):
        x = (strip - 3.5) * 22
        page.rect(x - width / 2, -top, width, 2 * top)
        for n in range(per_strip):
            y = top - (n + 0.5) * LED_PITCH_MM
            page.rect(x - 2.5, y - 2.5, 5, 5)
            _text(page, x, y - 6.5, str(strip * per_strip + n + 1))


TARGETS: dict[str, tuple[str, Callable[[Canvas, Sizes], None]]] = {
    "sleeve-inserts": ("Sleeve inserts: a sticker goes in each circle", _sleeve_inserts),
    "reader-target": ("Reader target: how far off the middle a card still reads", _reader_target),
    "strip-ruler": ("Paper LED strip, 60 a metre: cut, join, and lay along the stairs", _strip_ruler),
    "camera-target": ("Camera target: focus and light", _camera_target),
}


def pdf(name: str, sizes: Sizes) -> bytes:
    title, draw = TARGETS[name]
    file = BytesIO()
    # No date and no compression, so that every machine writes the same bytes.
    page = Canvas(file, pagesize=A4, invariant=True, pageCompression=0)
    page.setTitle(title)
    page.setAuthor("tablekeeper")
    page.setViewerPreference("PrintScaling", "None")
    page.translate(A4[0] / 2, A4[1] / 2)
    page.scale(mm, mm)
    page.setLineWidth(0.2)
    _text(page, 0, 135, title, 4.5)
    page.rect(-SCALE_BAR_MM / 2, -135, SCALE_BAR_MM, 1.5, stroke=0, fill=1)
    _text(page, 0, -139.5, f"Print at actual size: this bar is {SCALE_BAR_MM} mm long.")
    draw(page, sizes)
    page.save()
    return file.getvalue()
