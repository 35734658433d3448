"""Small drawings: furniture seen from the front, the movers, and a doorbell."""

from tablekeeper.games.packen_wirs.printing.pen import Pen
from tablekeeper.games.packen_wirs.stacks import SQUARE, Boxes

MOVER_COLOURS = {"red": "#c2352b", "blue": "#1c62b5", "green": "#1c8450"}


def furniture(pen: Pen, boxes: Boxes, x: float, y: float, size_mm: float) -> None:
    with pen.at(x, y, scale=size_mm / SQUARE):
        for left, bottom, width, height, colour in boxes:
            pen.box((left, bottom, width, height), colour, weight=0.1)


def mover(pen: Pen, name: str, x: float, y: float, radius: float) -> None:
    """Draws a mover in the shape of its button on the pad."""
    colour = MOVER_COLOURS[name]
    if name == "red":
        pen.disc(x, y, radius, colour, None)
    elif name == "blue":
        pen.box((x - radius * 0.9, y - radius * 0.9, radius * 1.8, radius * 1.8), colour, None)
    else:
        pen.shape(
            [(x - radius, y - radius * 0.8), (x + radius, y - radius * 0.8), (x, y + radius)], colour, None
        )


def lift_arrows(pen: Pen, x: float, y: float, size_mm: float, colour: str, *, up: bool = True) -> None:
    for sign in (1, -1) if up else (-1,):
        base = y + sign * size_mm * 0.15
        pen.shape([(x - size_mm / 2, base), (x + size_mm / 2, base), (x, y + sign * size_mm)], colour, None)


def cup(pen: Pen, x: float, y: float) -> None:
    pen.disc(x + 9, y + 7, 4)
    pen.shape([(x - 9, y + 13), (x + 9, y + 13), (x + 6, y), (x - 6, y)], "#cfe0f5")
    pen.box((x - 12, y - 1.5, 24, 1.5), "#cfe0f5")
    for left in (x - 4, x, x + 4):
        pen.shape([(left, y + 15), (left + 1.2, y + 17.5), (left - 0.6, y + 20), (left + 0.6, y + 22.5)])
