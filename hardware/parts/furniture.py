"""Furniture and carrying sticks for the stand-in edition's printed room.

Each piece stands on z = 0 with its front towards -y, and prints as it stands. Its sides are flat, so that
two sticks can pinch it. A piece that others ride on has a flat top.
"""

from collections.abc import Callable

from manifold3d import CrossSection, Manifold

from hardware.parts.solids import PAST, Span, around, box, circle, joined, prism, prism_along_y

STICK_MM = 170
_GROOVE_MM = 0.8


def _block(width: float, depth: float, height: float) -> Manifold:
    return box(around(width), around(depth), (0, height))


def _groove(x: Span, front: float, z: Span) -> Manifold:
    return box(x, (front - PAST, front + _GROOVE_MM), z)


def _seat(width: float, depth: float, cushions: int) -> Manifold:
    inside = around(width - 10)
    body = _block(width, depth, 17) + box(around(width), (depth / 2 - 6, depth / 2), (0, 26))
    seams = [inside[0] + (width - 10) * n / cushions for n in range(1, cushions)]
    cuts = [box(inside, (-depth, depth / 2 - 6), (11, 30))]
    cuts += [box(around(_GROOVE_MM, x), (-depth, depth / 2 - 6), (10, 12)) for x in seams]
    return body - joined(cuts)


def _pointed_arch(width: float, height: float, length: float) -> Manifold:
    """The space between two legs. Its roof slopes at 45°, so it needs no support."""
    half = width / 2
    outline = [(-half, -PAST), (half, -PAST), (half, height - half), (0, height), (-half, height - half)]
    return prism_along_y(CrossSection([outline]), around(length))


def _on_legs(width: float, depth: float, height: float) -> Manifold:
    across = _pointed_arch(width - 9, height - 3, depth + 2 * PAST)
    along = _pointed_arch(depth - 9, height - 4, width + 2 * PAST).rotate((0, 0, 90))
    return _block(width, depth, height) - across - along


def armchair() -> Manifold:
    return _seat(28, 26, cushions=1)


def sofa() -> Manifold:
    return _seat(50, 26, cushions=3)


def dresser() -> Manifold:
    drawers = [_groove(around(34), -10, around(_GROOVE_MM, z)) for z in (3, 11, 19, 27)]
    handles = [_groove(around(8), -10, around(2, z)) for z in (7, 15, 23)]
    return _block(40, 20, 30) - joined([*drawers, *handles])


def wardrobe() -> Manifold:
    handles = [_groove(around(1.6, x), -11, around(8, 28)) for x in (-3, 3)]
    return _block(36, 22, 56) - joined([_groove(around(_GROOVE_MM), -11, (4, 52)), *handles])


def piano() -> Manifold:
    case = box(around(46), (0, 12), (0, 38)) + box(around(46), (-10, 12), (0, 21))
    keys = [box(around(1.6, 3.6 * n), (-6, 0), (20, 22.5)) for n in (-5, -4, -2, -1, 0, 2, 3, 5)]
    return (joined([case, *keys]) - _pointed_arch(30, 17, 10).translate((0, -6, 0))).translate((0, -1, 0))


def table() -> Manifold:
    return _on_legs(42, 32, 24)


def chair() -> Manifold:
    return _on_legs(22, 24, 15) + box(around(22), (8.5, 12), (14, 32))


def clock() -> Manifold:
    body = _block(18, 12, 12) + prism_along_y(circle(17, (0, 12)), around(12))
    face = prism_along_y(circle(12, (0, 12)), (-6 - PAST, -6 + _GROOVE_MM))
    hands = box(around(1.2), (-6, -4), (11.5, 16.5)) + box((-0.5, 3.5), (-5.9, -4), around(1.2, 12))
    return body - face + hands


def stick() -> Manifold:
    """It tapers like a chopstick, and lies on its flat side."""
    return prism(CrossSection([[(0, -3.5), (STICK_MM, -2), (STICK_MM, 2), (0, 3.5)]]), (0, 5))


PIECES: dict[str, Callable[[], Manifold]] = {
    piece.__name__: piece for piece in (armchair, sofa, dresser, wardrobe, piano, table, chair, clock)
}
