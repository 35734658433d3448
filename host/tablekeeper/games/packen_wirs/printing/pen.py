"""Drawing in millimetres from a page's lower left corner, with text in English or Japanese."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from tablekeeper.core.fonts import drawable, font_for
from tablekeeper.core.words import Text
from tablekeeper.games.editions import Paper, Say
from tablekeeper.games.packen_wirs.colours import FAINT, INK

MARGIN_MM = 12

_SMALLEST_TEXT_MM = 1.8
# A word, or one character of a script that has no spaces, with any stop that may not begin a line.
_UNBREAKABLE = re.compile(r"[!-~\u00a1-\u024f]+[ 、。）]*|.[、。）」ー]*")


def _font(text: str, bold: bool) -> str:
    return font_for(text, "Helvetica-Bold" if bold else "Helvetica")


def text_width_mm(text: str, size_mm: float, bold: bool = False) -> float:
    return pdfmetrics.stringWidth(text, _font(text, bold), size_mm)


class Pen:
    def __init__(self, paper: Paper, say: Say, title: str) -> None:
        self.say = say
        self.title = title
        self._paper = A4 if paper == "a4" else LETTER
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, invariant=True)
        self._canvas.setTitle(drawable(title))
        self._canvas.setAuthor("tablekeeper")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self.width_mm = self.height_mm = 0.0

    @contextmanager
    def page(self, caption: Text, *, sideways: bool = False) -> Iterator[None]:
        width, height = self._paper[::-1] if sideways else self._paper
        self.width_mm = width / mm
        self.height_mm = height / mm
        self._canvas.setPageSize((width, height))
        self._canvas.scale(mm, mm)
        self._canvas.setLineJoin(1)
        yield
        footer = f"{self.say(caption)} · {self.title}"
        self.text(self.width_mm / 2, 8, footer, 2.8, self.width_mm - 2 * MARGIN_MM, colour=FAINT)
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    @contextmanager
    def at(self, x: float, y: float, *, scale: float = 1, turn_deg: float = 0) -> Iterator[None]:
        self._canvas.saveState()
        self._canvas.translate(x, y)
        self._canvas.rotate(turn_deg)
        self._canvas.scale(scale, scale)
        yield
        self._canvas.restoreState()

    def _ink(self, fill: str | None, line: str | None, weight: float, dashed: bool) -> dict[str, int]:
        self._canvas.setFillColor(fill or INK)
        self._canvas.setStrokeColor(line or INK)
        self._canvas.setLineWidth(weight)
        self._canvas.setDash([1.5, 1.2] if dashed else [])
        return {"fill": int(fill is not None), "stroke": int(line is not None)}

    def box(
        self,
        area: tuple[float, float, float, float],
        fill: str | None = None,
        line: str | None = INK,
        *,
        weight: float = 0.3,
        dashed: bool = False,
    ) -> None:
        """The area is left, bottom, width and height."""
        self._canvas.rect(*area, **self._ink(fill, line, weight, dashed))

    def disc(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None = None,
        line: str | None = INK,
        *,
        dashed: bool = False,
    ) -> None:
        self._canvas.circle(x, y, radius, **self._ink(fill, line, 0.3, dashed))

    def shape(
        self,
        corners: Sequence[tuple[float, float]],
        fill: str | None = None,
        line: str | None = INK,
        *,
        weight: float = 0.3,
    ) -> None:
        path = self._canvas.beginPath()
        path.moveTo(*corners[0])
        for corner in corners[1:]:
            path.lineTo(*corner)
        if fill:
            path.close()
        self._canvas.drawPath(path, **self._ink(fill, line, weight, dashed=False))

    def text(
        self,
        x: float,
        y: float,
        words: str | Text,
        size_mm: float,
        room_mm: float = 1000,
        *,
        colour: str = INK,
        bold: bool = False,
        centred: bool = True,
    ) -> None:
        """One line. It shrinks to fit its room, and is cut short only where it would become unreadable."""
        text = drawable(words if isinstance(words, str) else self.say(words))
        size_mm = max(min(size_mm, room_mm / (text_width_mm(text, 1, bold) or 1)), _SMALLEST_TEXT_MM)
        while len(text) > 2 and text_width_mm(text, size_mm, bold) > room_mm + 0.01:
            text = text[:-2] + "…"
        line = self._canvas.beginText(x - text_width_mm(text, size_mm, bold) / 2 if centred else x, y)
        line.setFillColor(colour)
        line.setFont(_font(text, bold), size_mm)
        line.textOut(text)
        self._canvas.drawText(line)

    def paragraph(self, x: float, y: float, words: Text, size_mm: float, room_mm: float) -> float:
        """Returns where the next line would go."""
        lines = [""]
        for word in _UNBREAKABLE.findall(self.say(words)):
            if text_width_mm(lines[-1] + word.rstrip(), size_mm) > room_mm:
                lines.append("")
            lines[-1] += word
        for line in lines:
            self.text(x, y, line.strip(), size_mm, room_mm, centred=False)
            y -= size_mm * 1.45
        return y
