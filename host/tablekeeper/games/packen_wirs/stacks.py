"""A card's pieces as they start, seen from the front. The page and the printed card draw the same boxes."""

import re

from tablekeeper.games.packen_wirs.colours import CREAM, GOLD, INK, WOOD
from tablekeeper.games.packen_wirs.edition import Furniture

_DARK = "#5a3b22"
_CLOTH = "#7fa88f"
SQUARE = 20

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


def boxes_of(piece: str) -> Boxes:
    """By a word in its name, such as "chair-left". Anything else is a crate."""
    kinds = [
        *re.findall("[a-z]+", piece.lower()),
        *(kind for word, kind in _JAPANESE.items() if word in piece),
    ]
    return next((_FURNITURE[kind] for kind in kinds if kind in _FURNITURE), _CRATE)


def top_of(boxes: Boxes) -> float:
    return max(bottom + height for _, bottom, _, height, _ in boxes)


def stack_of(item: Furniture) -> Boxes:
    """Each piece on the one before it, in the same square as one piece."""
    stacked = []
    top = 0.0
    for piece in item.pieces:
        boxes = boxes_of(piece)
        for _ in range(2 if piece in item.upside_down else piece in item.on_side):
            boxes = tuple(
                (-bottom - height, left, height, width, colour)
                for left, bottom, width, height, colour in boxes
            )
        middle = (min(box[0] for box in boxes) + max(box[0] + box[2] for box in boxes)) / 2
        lift = top - min(box[1] for box in boxes)
        stacked += [
            (left - middle, bottom + lift, width, height, colour)
            for left, bottom, width, height, colour in boxes
        ]
        top = lift + top_of(boxes)
    scale = SQUARE / max(top, SQUARE)
    return tuple(
        (left * scale, bottom * scale, width * scale, height * scale, colour)
        for left, bottom, width, height, colour in stacked
    )
