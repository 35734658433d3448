"""Invents what reaches over the box: hands, sleeves and the three kinds of stick."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from tablekeeper.bench.render import colours
from tablekeeper.bench.render.solids import Paint, Solid, about, block, joined, rod

_SPACING_MM = 1.1
_STICK_SPACING_MM = 0.45


def invent_hand(rng: Generator) -> Solid:
    """The fingertips are near the origin, and the arm runs along +x and upwards."""
    skin = Paint(colours.linear(colours.skin(rng) if rng.random() < 0.9 else colours.any_colour(rng)), 0.04)
    size = rng.uniform(0.75, 1.1)
    curl = rng.uniform(0, 1)
    spread = rng.uniform(0, 9) * (1 - curl)
    knuckles = np.array([70 - 40 * curl, 0, 32 + 15 * curl])
    wrist = knuckles + np.array([80, 0, 8])
    elbow = wrist + np.array([230, rng.uniform(-50, 50), rng.uniform(5, 70)])
    palm = block((knuckles[0] - 5, wrist[0]), (-37, 37), (knuckles[2] - 12, wrist[2] + 10), skin, 14, 1)
    parts = [palm, rod(wrist, elbow, (25, 35), skin, _SPACING_MM)]
    for finger in (-1.5, -0.5, 0.5, 1.5):
        root = knuckles + np.array([0, 18 * finger, 2])
        joint = root + np.array([-38 + 5 * abs(finger), spread * finger, -8 * curl])
        tip = joint + np.array(
            [-32 * (1 - curl) + 8 * curl, spread * finger - 3 * finger * curl, -22 - 8 * curl]
        )
        parts += [rod(root, joint, (9.5, 8.5), skin, 1), rod(joint, tip, (8.5, 7), skin, 1)]
    side = rng.choice([-1, 1])
    thumb_tip = knuckles + np.array([-15, side * rng.uniform(35, 70), -20])
    parts.append(rod(wrist + np.array([-25, side * 26, -4]), thumb_tip, (14, 8.5), skin, 1))
    if rng.random() < 0.5:
        sleeve = Paint(colours.linear(colours.any_colour(rng)), rng.uniform(0, 0.3))
        cuff = wrist + (elbow - wrist) * rng.uniform(0.1, 0.5)
        parts.append(rod(cuff, elbow, (rng.uniform(33, 42), 44), sleeve, _SPACING_MM))
    hand = joined(parts)
    return replace(hand, points=hand.points * np.float32(size), spacing_mm=_SPACING_MM * size)


def invent_stick(rng: Generator, length_mm: float, colour: Paint | None = None) -> Solid:
    """A flat stick, a spatula or a round rod. Its tip is at the origin, and it rises along +x."""
    paint = colour or Paint(colours.linear(colours.wood(rng) * 1.1), 0.06)
    half_mm = rng.uniform(1.5, 3.2)
    kind = rng.integers(3)
    if kind == 0:
        stick = block((0, length_mm), (-1.8 * half_mm, 1.8 * half_mm), (0, 2), paint, 1, _STICK_SPACING_MM)
    else:
        stick = rod((0, 0, half_mm), (length_mm, 0, half_mm), (half_mm, half_mm), paint, _STICK_SPACING_MM)
    if kind == 1:
        stick = joined([stick, block((0, 30), (-8, 8), (0, 1.5), paint, 0.7, _STICK_SPACING_MM)])
    return stick.moved(about(1, -rng.uniform(0, 22)))
