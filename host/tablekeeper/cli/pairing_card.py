"""The printable card, in both languages, for a Pi that has no screen."""

import io
from dataclasses import dataclass

import segno
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from segno.helpers import make_wifi_data

from tablekeeper.core.fonts import drawable, font_for
from tablekeeper.core.outputs import OutputKind
from tablekeeper.core.words import Text, Translator

_LEFT = 25 * mm
_CODE_SIZE = 45 * mm
_STEP_HEIGHT = 62 * mm
CARD = OutputKind(
    lambda data: (
        data.startswith(b"%PDF") and b"/Title (tablekeeper)" in data and b"/Author (tablekeeper)" not in data
    ),
    private=True,
)


@dataclass(frozen=True)
class WiFi:
    name: str
    password: str | None


def pairing_card(address: str, code: str, wifi: WiFi | None) -> bytes:
    steps = [
        (Text("Everyone: see the scores"), address, [address]),
        (Text("Owner only: pair the table's screen"), f"{address}/pair/{code}", [f"{address}/pair", code]),
    ]
    if wifi:
        joining = make_wifi_data(wifi.name, wifi.password, "WPA" if wifi.password else None)
        steps.insert(0, (Text("First, join the Wi-Fi"), joining, [wifi.name, wifi.password or ""]))
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=A4, invariant=True)
    canvas.setTitle("tablekeeper")
    canvas.setFont("Helvetica-Bold", 24)
    canvas.drawString(_LEFT, A4[1] - 30 * mm, "tablekeeper")
    for index, step in enumerate(steps):
        top = A4[1] - 42 * mm - index * _STEP_HEIGHT
        _draw_step(canvas, top, *step)
    # The owner's part is for cutting off.
    canvas.setDash(4, 4)
    canvas.line(10 * mm, top + 8 * mm, A4[0] - 10 * mm, top + 8 * mm)
    canvas.save()
    return output.getvalue()


def _draw_step(canvas: Canvas, top: float, title: Text, content: str, details: list[str]) -> None:
    rows = segno.make(content, micro=False, error="m").matrix
    module = _CODE_SIZE / len(rows)
    squares = canvas.beginPath()
    for y, row in enumerate(rows):
        for x in (x for x, dark in enumerate(row) if dark):
            squares.rect(_LEFT + x * module, top - (y + 1) * module, module, module)
    canvas.drawPath(squares, stroke=0, fill=1)
    lines = [("Helvetica-Bold", str(title)), ("Helvetica", Translator("ja").say(title))]
    lines += [("Courier", drawable(line)) for line in details]
    for index, (latin_font, line) in enumerate(lines):
        font = font_for(line, latin_font)
        canvas.setFont(font, min(14, 14 * 110 * mm / max(pdfmetrics.stringWidth(line, font, 14), 1)))
        canvas.drawString(_LEFT + _CODE_SIZE + 10 * mm, top - (8 + 10 * index) * mm, line)
