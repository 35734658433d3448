"""The first page: what to do with the others."""

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs.colours import INK
from tablekeeper.games.packen_wirs.edition import Edition
from tablekeeper.games.packen_wirs.printing import art, board, room
from tablekeeper.games.packen_wirs.printing.pen import Pen
from tablekeeper.games.packen_wirs.state import MOVERS

_LEFT_MM = 22
_RULER_MM = 100


def _steps(edition: Edition) -> list[Text]:
    width, depth = room.largest_piece_mm(edition)
    return [
        Text("Print at 100% (actual size), on one side of thick paper. Check the ruler below."),
        Text(
            "Cut out the board's sheets and tape them end to end. For lights, lay {leds} LEDs of a "
            "60-a-metre strip along the marked lane, starting at the entrance. Every second LED is a space.",
            leds=board.LEDS_PER_SPACE * edition.top_space + 1,
        ),
        Text(
            "Cut out the cards; they fit opaque 44 × 68 mm sleeves. Cut out the doorbell chips and glue them "
            "to stiff card, so that nothing shows through. Tags are optional."
        ),
        Text(
            "Lay the room's floor in a shallow box, with a gap for the door. Put the carpet in the middle, "
            "arrow to arrow, and the entrance card outside the door."
        ),
        Text(
            "You also need a miniature of up to {width} × {depth} mm for each spot in the room, two "
            "chopsticks, and a bag of coins and buttons. The table's screen can stand in for the bag. "
            "tablekeeper's hardware/stl folder has furniture and sticks for a 3D printer.",
            width=width,
            depth=depth,
        ),
        Text(
            "Deal five transport cards each, and refill after every turn. Sort the furniture by pay, the "
            "cheapest on top. Each mover gets the top card and a face-down chip. "
            "The table's screen leads from there."
        ),
    ]


def draw(pen: Pen, edition: Edition) -> None:
    with pen.page(Text("Read this first")):
        middle = pen.width_mm / 2
        span = pen.width_mm - 2 * _LEFT_MM
        y = pen.height_mm - 35
        pen.text(middle, y, Text("Packen Wir's"), 13, span, bold=True)
        pen.text(middle, y - 12, pen.title, 6.5, span)
        for index, name in enumerate(MOVERS):
            art.mover(pen, name, middle + 16 * (index - 1), y - 26, 5)
        y -= 46
        for number, step in enumerate(_steps(edition), 1):
            pen.text(_LEFT_MM, y, f"{number}.", 4, bold=True, centred=False)
            y = pen.paragraph(_LEFT_MM + 7, y, step, 4, span - 7) - 3.5
        note = Text(
            "The drawings and the mix of transport cards are tablekeeper's own. They are not those of the "
            "game that Moskito published in 1992."
        )
        pen.paragraph(_LEFT_MM, y - 4, note, 3.4, span)
        _ruler(pen, middle - _RULER_MM / 2, 30)


def _ruler(pen: Pen, left: float, y: float) -> None:
    for tick in range(0, _RULER_MM, 10):
        pen.box((left + tick, y, 10, 3), None if tick % 20 else INK, weight=0.1)
    pen.text(left + _RULER_MM / 2, y + 5, f"{_RULER_MM} mm", 3.5)
