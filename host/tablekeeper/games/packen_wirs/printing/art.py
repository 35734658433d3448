"""Small drawings: furniture seen from the front, the movers, and a doorbell."""

import re

from tablekeeper.games.packen_wirs.printing.pen import CREAM, GOLD, INK, WOOD, Pen

_DARK = "#5a3b22"
_CLOTH = "#7fa88f"
MOVER_COLOURS = {"red": "#c2352b", "blue": "#1c62b5", "green": "#1c8450"}

# Boxes as left, bottom, width, height and colour, in a square of 20 that stands on the origin.
Boxes = tuple[tuple[float, float, float, float, str], ...]
_CRATE: Boxes = ((-7, 0, 14, 12, WOOD), (-7, 3.5, 14, 1, _DARK), (-7, 7.5, 14, 1, _DARK))
_WARDROBE: Boxes = (
    (-6, 0, 2, 1, _DARK), (4, 0, 2, 1, _DARK), (-6, 1, 6, 18, WOOD), (0, 1, 6, 18, WOOD),
    (-7, 19, 14, 1, _DARK), (-1.6, 9, 0.7, 2.5, _DARK), (0.9, 9, 0.7, 2.5, _DARK),
)  # fmt: skip
_FURNITURE: dict[str, Boxes] = {
    "armchair": (
        (-6, 0, 1.5, 2, _DARK), (4.5, 0, 1.5, 2, _DARK), (-5, 6, 10, 9, _CLOTH), (-5, 2, 10, 4, _CLOTH),
        (-7.5, 2, 3, 7, _CLOTH), (4.5, 2, 3, 7, _CLOTH),
    ),
    "chair": (
        (-4, 0, 1.3, 17, WOOD), (2.7, 0, 1.3, 7, WOOD), (-4, 7, 8.5, 1.5, _DARK), (-2.7, 3, 5.4, 0.8, WOOD),
    ),
    "clock": (
        (-3.5, 0, 7, 3, _DARK), (-2.5, 3, 5, 10, WOOD), (-3.5, 13, 7, 7, _DARK),
        (-2.3, 14.2, 4.6, 4.6, CREAM), (-0.1, 16.4, 0.2, 1.8, INK), (0, 16.4, 1.3, 0.2, INK),
        (-0.15, 7, 0.3, 6, GOLD), (-0.9, 5.4, 1.8, 1.8, GOLD),
    ),
    "cupboard": _WARDROBE,
    "dresser": (
        (-7, 0, 2, 1.5, _DARK), (5, 0, 2, 1.5, _DARK), (-8.5, 13.5, 17, 1, _DARK),
        *(box for y in (1.5, 5.5, 9.5) for box in ((-7.5, y, 15, 4, WOOD), (-1.5, y + 1.6, 3, 0.8, _DARK))),
    ),
    "piano": (
        (-9, 0, 18, 16, _DARK), (-9.5, 16, 19, 1, INK), (-4, 11, 8, 3.5, CREAM), (-1.5, 0.5, 3, 0.8, GOLD),
        *((x * 1.6 - 8, 7, 1.6, 2.5, "#ffffff") for x in range(10)),
    ),
    "sofa": (
        (-9, 0, 1.5, 1.5, _DARK), (7.5, 0, 1.5, 1.5, _DARK), (-8, 5, 8, 6, _CLOTH), (0, 5, 8, 6, _CLOTH),
        (-8, 1.5, 16, 3.5, _CLOTH), (-10, 1.5, 2.5, 6, _CLOTH), (7.5, 1.5, 2.5, 6, _CLOTH),
    ),
    "table": (
        (-8.5, 0, 1.6, 9, WOOD), (6.9, 0, 1.6, 9, WOOD), (-8.5, 7.5, 17, 1.5, WOOD), (-10, 9, 20, 1.5, _DARK),
    ),
    "wardrobe": _WARDROBE,
}  # fmt: skip
_JAPANESE = {
    "ひじ掛け": "armchair", "椅子": "chair", "いす": "chair", "イス": "chair", "時計": "clock",
    "戸棚": "cupboard", "たんす": "wardrobe", "タンス": "wardrobe", "ピアノ": "piano",
    "ソファ": "sofa", "テーブル": "table", "机": "table",
}  # fmt: skip


def _boxes(piece: str) -> Boxes:
    """By a word in its name, such as "chair-left". Anything else is a crate."""
    kinds = [
        *re.findall("[a-z]+", piece.lower()),
        *(kind for word, kind in _JAPANESE.items() if word in piece),
    ]
    return next((_FURNITURE[kind] for kind in kinds if kind in _FURNITURE), _CRATE)


def height_mm(piece: str, size_mm: float) -> float:
    return max(bottom + height for _, bottom, _, height, _ in _boxes(piece)) * size_mm / 20


def furniture(pen: Pen, piece: str, x: float, y: float, size_mm: float, *, upside_down: bool = False) -> None:
    lift_mm = height_mm(piece, size_mm) if upside_down else 0
    with pen.at(x, y + lift_mm, scale=size_mm / 20, turn_deg=180 * upside_down):
        for left, bottom, width, height, colour in _boxes(piece):
            pen.box((left, bottom, width, height), colour, weight=0.2)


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
