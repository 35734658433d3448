"""The room's floor with a spot for each piece, the carpet, and the entrance card."""

from itertools import count

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import labels
from tablekeeper.games.packen_wirs.colours import CREAM, FAINT, GOLD, INK
from tablekeeper.games.packen_wirs.edition import Edition
from tablekeeper.games.packen_wirs.printing import art
from tablekeeper.games.packen_wirs.printing.pen import Pen
from tablekeeper.games.packen_wirs.stacks import SQUARE, boxes_of, top_of

# As large as fits both A4 and Letter.
ROOM_MM = (250, 180)
CARPET_MM = (104, 72)
_ALONG_WALL_MM = 50
_PLANK_MM = 12
_RED = "#a8322a"
_NAVY = "#23386b"

Area = tuple[float, float, float, float]


def places(pieces: int) -> tuple[Area, list[Area]]:
    """The door, and a spot for each piece, round the walls."""
    width, depth = ROOM_MM
    across = next(n for n in count(3) if 2 * n - 1 + 2 * (n // 3) >= pieces)
    beside = across // 3
    wide = width / across
    deep = (depth - 2 * _ALONG_WALL_MM) / beside
    back = [(n * wide, depth - _ALONG_WALL_MM, wide, _ALONG_WALL_MM) for n in range(across)]
    front = [(n * wide, 0.0, wide, _ALONG_WALL_MM) for n in range(across)]
    sides = [(x, _ALONG_WALL_MM + n * deep, 62.0, deep) for x in (0.0, width - 62.0) for n in range(beside)]
    door = front.pop(across // 2)
    return door, [*back, *sides, *front][:pieces]


def largest_piece_mm(edition: Edition) -> tuple[int, int]:
    """What fits within the outline of every spot."""
    _, spots = places(max(1, sum(len(item.pieces) for item in edition.furniture)))
    inside = [
        (width - 2 * _gap(width, depth), depth - 2 * _gap(width, depth)) for _, _, width, depth in spots
    ]
    return int(min(width for width, _ in inside)), int(min(depth for _, depth in inside))


def _gap(width: float, depth: float) -> float:
    return min(width, depth) * 0.08


def draw_floor(pen: Pen, edition: Edition) -> None:
    width, depth = ROOM_MM
    pieces = [piece for item in edition.furniture for piece in item.pieces]
    door, spots = places(len(pieces))
    caption = Text("The room's floor, {width} × {depth} mm", width=width, depth=depth)
    with (
        pen.page(caption, sideways=True),
        pen.at((pen.width_mm - width) / 2, (pen.height_mm - depth) / 2 + 2),
    ):
        _planks(pen)
        for piece, spot in zip(pieces, spots, strict=True):
            _spot(pen, piece, spot)
        with pen.at((width - CARPET_MM[0]) / 2, (depth - CARPET_MM[1]) / 2):
            pen.box((0, 0, *CARPET_MM), dashed=True)
            pen.text(CARPET_MM[0] / 2, 30, Text("The carpet"), 6)
            _arrow(pen, CARPET_MM[0] / 2, CARPET_MM[1] - 20, INK)
        pen.box((0, 0, width, depth), weight=1.5)
        pen.box((door[0] + door[2] * 0.05, -1, door[2] * 0.9, 3), "#ffffff", FAINT, dashed=True)
        pen.text(door[0] + door[2] / 2, 6, Text("Door"), 5, door[2])


def _planks(pen: Pen) -> None:
    """Uneven joints, so that a camera finds no two parts of the floor alike."""
    width, depth = ROOM_MM
    for row in range(depth // _PLANK_MM):
        joints = [0, 20 + row * 37 % 90, 130 + row * row * 23 % 100, width]
        for index in range(3):
            shade = ("#f3e3c3", "#ecd7b0", "#f7ecd5", "#e8d0a4")[(row * 3 + index * (row % 3 + 1)) % 4]
            pen.box(
                (joints[index], row * _PLANK_MM, joints[index + 1] - joints[index], _PLANK_MM),
                shade,
                "#c4a878",
            )


def _spot(pen: Pen, piece: str, area: Area) -> None:
    left, bottom, width, depth = area
    gap = _gap(width, depth)
    pen.box((left + gap, bottom + gap, width - 2 * gap, depth - 2 * gap), "#ffffff", weight=0.5)
    size = min(width, depth) * 0.45
    boxes = boxes_of(piece)
    art.furniture(
        pen, boxes, left + width / 2, bottom + (depth - top_of(boxes) * size / SQUARE) / 2 + gap * 0.7, size
    )
    pen.text(
        left + width / 2, bottom + gap + min(3, gap), labels.piece(piece), min(4, depth / 6), width - 3 * gap
    )


def _arrow(pen: Pen, x: float, y: float, colour: str) -> None:
    corners = [(-2.5, 0), (2.5, 0), (2.5, 6), (7, 6), (0, 14), (-7, 6), (-2.5, 6)]
    pen.shape([(x + dx, y + dy) for dx, dy in corners], colour, None)


def draw_props(pen: Pen, edition: Edition) -> None:
    with pen.page(Text("The carpet and the entrance card")):
        left = (pen.width_mm - CARPET_MM[0]) / 2
        with pen.at(left, pen.height_mm - 110):
            _carpet(pen)
        with pen.at(left, pen.height_mm - 210):
            pen.box((0, 0, *CARPET_MM), CREAM)
            pen.box((6, 6, CARPET_MM[0] - 12, CARPET_MM[1] - 12), line=FAINT, dashed=True)
            pen.text(CARPET_MM[0] / 2, 38, Text("Entrance"), 10, 84, bold=True)
            pen.text(CARPET_MM[0] / 2, 26, Text("Stack the furniture here"), 4.5, 84)


def _carpet(pen: Pen) -> None:
    """A sun over the sea: no turn or mirror image of it looks the same, even in grey."""
    width, depth = CARPET_MM
    pen.box((0, 0, width, depth), _RED)
    pen.box((4, 4, width - 8, depth - 8), CREAM, None)
    crests = [(4 + n * (width - 8) / 12, 24 + 5 * (n % 2) + n * 0.7) for n in range(13)]
    pen.shape([(4, 4), *crests, (width - 4, 4)], _NAVY, None)
    pen.disc(22, 51, 11, GOLD, _RED)
    pen.shape([(72, 40), (94, 40), (90, 35), (76, 35)], _RED, None)
    pen.shape([(82, 42), (82, 62), (93, 42)], "#1c8450", None)
    pen.shape([(18, 13), (26, 17), (34, 13), (39, 17), (39, 9), (34, 13), (26, 9)], CREAM, None)
    _arrow(pen, width / 2, depth - 20, _RED)
