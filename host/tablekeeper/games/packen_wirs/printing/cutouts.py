"""The cards, and the doorbell chips."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import cards, labels
from tablekeeper.games.packen_wirs.colours import CREAM, FAINT, GOLD, VIOLET, WOOD
from tablekeeper.games.packen_wirs.edition import Edition, Furniture
from tablekeeper.games.packen_wirs.printing import art
from tablekeeper.games.packen_wirs.printing.pen import MARGIN_MM, Pen
from tablekeeper.games.packen_wirs.stacks import stack_of
from tablekeeper.games.packen_wirs.state import MOVERS

CARD_MM = (44, 68)
# That of a common coin capsule, and of a common NFC sticker.
CHIP_MM = 25
_MIDDLE = CARD_MM[0] / 2
_STACK_MM = 36


def draw_cards(pen: Pen, edition: Edition) -> None:
    transport = [partial(_transport_card, pen, card) for card in cards.DECK]
    _lay_out(pen, Text("Transport cards"), transport, CARD_MM)
    furniture = [partial(_furniture_card, pen, edition, item) for item in edition.furniture]
    movers = [partial(_mover_card, pen, name) for name in MOVERS]
    _lay_out(pen, Text("Furniture cards"), [*furniture, *movers], CARD_MM)


def draw_chips(pen: Pen, edition: Edition) -> None:
    # Two movers may have the same flat, and every card needs a chip.
    copies = max(2, ceil(len(edition.furniture) / len(edition.floors)))
    floors = range(1, len(edition.floors) + 1)
    chips = [partial(_chip, pen, edition, floor) for floor in floors for _ in range(copies)]
    pawns = [partial(_pawn, pen, name) for name in MOVERS]
    _lay_out(pen, Text("Doorbell chips and pawns"), [*chips, *pawns], (CHIP_MM + 4, CHIP_MM + 4))


def _lay_out(
    pen: Pen, caption: Text, drawings: Sequence[Callable[[], None]], size_mm: tuple[int, int]
) -> None:
    width, height = size_mm
    while drawings:
        with pen.page(caption):
            columns = int((pen.width_mm - 2 * MARGIN_MM) // width)
            fitting = columns * int((pen.height_mm - 3 * MARGIN_MM) // height)
            left = (pen.width_mm - columns * width) / 2
            top = pen.height_mm - 1.5 * MARGIN_MM
            for index, draw in enumerate(drawings[:fitting]):
                row, column = divmod(index, columns)
                with pen.at(left + column * width, top - (row + 1) * height):
                    draw()
        drawings = drawings[fitting:]


def _transport_card(pen: Pen, card: str) -> None:
    pen.box((0, 0, *CARD_MM), line=FAINT)
    if card == cards.LIFT:
        art.lift_arrows(pen, _MIDDLE, 36, 14, VIOLET)
        art.lift_arrows(pen, 6, 61, 3.5, VIOLET)
        pen.text(_MIDDLE, 9, Text("Lift"), 6, 38, bold=True)
    elif card == cards.BREAK:
        art.cup(pen, _MIDDLE, 25)
        pen.text(7, 59, "Zz", 6, bold=True)
        pen.text(_MIDDLE, 9, Text("Break"), 6, 38, bold=True)
    else:
        number = cards.NUMBERS[card]
        pen.text(6, 59, str(number), 7, bold=True)
        pen.text(_MIDDLE, 34, str(number), 26, bold=True)
        for step in range(number):
            pen.box((_MIDDLE + (step - number / 2) * 4.6, 7, 4.6, 2.8 * (step + 1)), WOOD)


def _furniture_card(pen: Pen, edition: Edition, item: Furniture) -> None:
    pen.box((0, 0, *CARD_MM), CREAM, FAINT)
    pen.disc(8, 60, 5.5, GOLD)
    pen.text(8, 57.6, str(item.pay), 7, 9, bold=True)
    pen.text(28.5, 58.5, labels.named(edition, item.card), 4.5, 26, bold=True)
    art.furniture(pen, stack_of(item), _MIDDLE, 17, _STACK_MM)
    names = [labels.piece(piece) for piece in item.pieces]
    per_line = max(ceil(len(names) / 3), 1)
    for line, first in enumerate(range(0, len(names), per_line)):
        pen.text(_MIDDLE, 11.5 - 3.8 * line, Text("{name}", name=names[first : first + per_line]), 3.2, 40)


def _mover_card(pen: Pen, name: str) -> None:
    pen.box((0, 0, *CARD_MM), line=FAINT)
    art.mover(pen, name, _MIDDLE, 55, 8)
    pen.text(_MIDDLE, 38, labels.MOVERS[name], 6, 38, bold=True)
    pen.disc(_MIDDLE, 19, CHIP_MM / 2 + 1, line=FAINT, dashed=True)
    pen.text(_MIDDLE, 18, Text("its chip"), 3.2, 22, colour=FAINT)


def _chip(pen: Pen, edition: Edition, floor: int) -> None:
    middle = CHIP_MM / 2 + 2
    pen.disc(middle, middle, CHIP_MM / 2, CREAM)
    pen.text(middle, middle, str(floor), 10, 16, bold=True)
    pen.text(middle, middle - 5.5, labels.named(edition, edition.floors[floor - 1].resident), 3, 20)


def _pawn(pen: Pen, name: str) -> None:
    middle = CHIP_MM / 2 + 2
    pen.disc(middle, middle, 9, line=FAINT)
    art.mover(pen, name, middle, middle, 6)
