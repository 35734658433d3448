"""The score chart as a PNG, since many blogs take no SVG."""

import io
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from tablekeeper.core.fonts import FONT_FILE, drawable
from tablekeeper.games.seat_styles import seat_style
from tablekeeper.web.score_chart import Chart

# It is drawn at twice its size and then shrunk, which smooths the lines.
_SCALE = 4
_FONT_PX = 12 * _SCALE
_KEY_LINE_PX = 20 * _SCALE
_MARK_PX = 4.5 * _SCALE
_FAINT = "#59625d"


def chart_png(chart: Chart, players: Sequence[str]) -> bytes:
    keys = _laid_out_keys(chart, players)
    picture = Image.new("RGB", (chart.width * _SCALE, round(keys[-1][1]) + _KEY_LINE_PX), "white")
    pen = ImageDraw.Draw(picture)
    for level, y in chart.levels.items():
        ends = (chart.left * _SCALE, y * _SCALE, chart.right * _SCALE, y * _SCALE)
        pen.line(ends, _FAINT if level == 0 else "#d5d0c3", _SCALE)
        pen.text(((chart.left - 8) * _SCALE, y * _SCALE), str(level), _FAINT, _font(), "rm")
    for row, x in chart.columns.items():
        pen.text((x * _SCALE, (chart.height - 6) * _SCALE), str(row), _FAINT, _font(), "ms")
    for seat, (line, (x, y, name)) in enumerate(zip(chart.lines, keys, strict=True)):
        points = [(point.x * _SCALE, point.y * _SCALE) for point in line]
        pen.line(points, seat_style(seat).colour, 2 * _SCALE, "curve")
        for centre in (*points[1:], (x, y)):
            _mark(pen, centre, seat)
        pen.text((x + 2 * _MARK_PX, y), name, "#1e2421", _font(), "lm")
    saved = io.BytesIO()
    picture.reduce(2).save(saved, "PNG")
    return saved.getvalue()


def _laid_out_keys(chart: Chart, players: Sequence[str]) -> list[tuple[float, float, str]]:
    """Under the chart, in as many lines as the names need."""
    left = float(chart.left * _SCALE)
    x = left
    y = chart.height * _SCALE + _KEY_LINE_PX / 2
    keys = []
    for name in map(drawable, players):
        width = _font().getlength(name) + 6 * _MARK_PX
        if x > left and x + width > chart.width * _SCALE:
            x = left
            y += _KEY_LINE_PX
        keys.append((x, y, name))
        x += width
    return keys


def _mark(pen: ImageDraw.ImageDraw, centre: tuple[float, float], seat: int) -> None:
    style = seat_style(seat)
    x, y = centre
    pen.polygon(
        [(x + right * _MARK_PX / 9, y + down * _MARK_PX / 9) for right, down in style.mark], style.colour
    )


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILE, _FONT_PX)
