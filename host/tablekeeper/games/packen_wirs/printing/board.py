"""The board: one straight flight, since an LED strip does not bend sideways."""

from math import ceil

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import labels
from tablekeeper.games.packen_wirs.colours import CREAM, FAINT, GOLD, INK, VIOLET
from tablekeeper.games.packen_wirs.edition import Edition
from tablekeeper.games.packen_wirs.printing import art
from tablekeeper.games.packen_wirs.printing.pen import Pen

LED_PITCH_MM = 1000 / 60
LEDS_PER_SPACE = 2
SPACE_MM = LEDS_PER_SPACE * LED_PITCH_MM
# As many as fit both A4 and Letter.
SPACES_PER_SHEET = 7
_WIDTH_MM = 186
_BOTTOM_MM = 20
# Left edge and width of each lane.
_LIFT = (0, 24)
_STRIP = (26, 12)
_STAIRS = (40, 54)
_FLAT = (94, 92)


def draw(pen: Pen, edition: Edition) -> None:
    sheets = ceil((edition.top_space + 1) / SPACES_PER_SHEET)
    for sheet in range(sheets):
        first = sheet * SPACES_PER_SHEET
        spaces = range(first, min(first + SPACES_PER_SHEET, edition.top_space + 1))
        caption = Text("Board, sheet {sheet} of {sheets}", sheet=sheet + 1, sheets=sheets)
        with pen.page(caption), pen.at((pen.width_mm - _WIDTH_MM) / 2, _BOTTOM_MM):
            for space in spaces:
                with pen.at(0, (space - first) * SPACE_MM):
                    _space(pen, edition, space)
            top = len(spaces) * SPACE_MM
            pen.box((0, 0, _WIDTH_MM, top))
            if sheet + 1 < sheets:
                pen.box((0, top, _WIDTH_MM, 10), line=FAINT, dashed=True)
                pen.text(
                    _WIDTH_MM / 2,
                    top + 4,
                    Text("Lay sheet {sheet} over this flap", sheet=sheet + 2),
                    3,
                    colour=FAINT,
                )
            else:
                pen.shape([(0, top), (12, top + 16), (_WIDTH_MM - 12, top + 16), (_WIDTH_MM, top)], "#c9785f")
                pen.text(_WIDTH_MM / 2, top + 6, pen.title, 6, _WIDTH_MM - 30, bold=True)


def _space(pen: Pen, edition: Edition, space: int) -> None:
    floor = edition.floor_at(space)
    middle = SPACE_MM / 2
    if space >= edition.floors[0].space:
        pen.box((_LIFT[0] + 5, 0, _LIFT[1] - 10, SPACE_MM), "#ece7f3", None)
    _strip(pen, space)
    pen.box((_STAIRS[0], 0, _STAIRS[1], SPACE_MM), "#f1d9a6" if floor or not space else CREAM)
    pen.box((_STAIRS[0], 0, _STAIRS[1], 3), "#c99a5b")
    pen.text(_STAIRS[0] + 7, middle - 1, str(space), 6, 12, bold=True, colour=FAINT)
    if not space:
        pen.text(_STAIRS[0] + 33, middle - 1, Text("Entrance"), 6, 36, bold=True)
    if floor:
        _flat(pen, edition, floor)
        pen.box((_LIFT[0] + 2, 3, _LIFT[1] - 4, SPACE_MM - 6), "#ffffff", VIOLET, weight=0.6)
        art.lift_arrows(pen, _LIFT[1] / 2, middle + 3, 6, VIOLET, up=floor < len(edition.floors))
        word = Text("Lift") if floor < len(edition.floors) else Text("down only")
        pen.text(_LIFT[1] / 2, 6, word, 3.4, _LIFT[1] - 6, colour=VIOLET)


def _strip(pen: Pen, space: int) -> None:
    left, width = _STRIP
    pen.box((left, 0, width, SPACE_MM), "#eeeeee", None)
    pen.box((left + width / 2 - 2.5, SPACE_MM / 2 - 2.5, 5, 5), GOLD)
    pen.text(left + width / 2, SPACE_MM / 2 - 6, f"LED {space * LEDS_PER_SPACE}", 2.2, width, colour=FAINT)


def _flat(pen: Pen, edition: Edition, number: int) -> None:
    floor = edition.floors[number - 1]
    (left, width) = _FLAT
    pen.box((left, 0, width, SPACE_MM), CREAM)
    pen.box((left + 3, 0, 16, 28), "#6d4526")
    pen.text(left + 11, 13, str(number), 10, 14, colour="#ffffff", bold=True)
    pen.text(left + 22, 20, labels.named(edition, floor.resident), 5.5, 40, bold=True, centred=False)
    if floor.bonus_draws:
        pen.disc(left + 24.5, 10.5, 2.5, GOLD, INK)
        pen.text(left + 29, 9, Text("bonus ×{draws}", draws=floor.bonus_draws), 4.5, 33, centred=False)
    pen.disc(left + width - 15, SPACE_MM / 2, 13, line=FAINT, dashed=True)
