"""Random colours of the things that rooms are made of, as a screen shows them (0 to 255)."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from tablekeeper.vision.arrays import Array

_LINEAR = ((np.arange(256) / 255) ** 2.2).astype(np.float32)


def linear(shown: Array) -> Array:
    return np.asarray(_LINEAR.take(np.clip(shown, 0, 255).astype(np.uint8)))


def _from_hsv(hue: float, saturation: float, value: float) -> Array:
    return np.asarray(255 * np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1]))


def wood(rng: Generator) -> Array:
    value = rng.uniform(0.22, 0.92)
    return _from_hsv(rng.uniform(0.03, 0.08) + 0.04 * value, rng.uniform(0.45, 0.85) - 0.3 * value, value)


def dye(rng: Generator) -> Array:
    return _from_hsv(rng.random(), rng.uniform(0.15, 0.85), rng.uniform(0.25, 0.9))


def neutral(rng: Generator) -> Array:
    value = rng.choice([rng.uniform(0.08, 0.25), rng.uniform(0.3, 0.75), rng.uniform(0.78, 0.95)])
    return _from_hsv(rng.random(), rng.uniform(0, 0.12), value)


def skin(rng: Generator) -> Array:
    return _from_hsv(rng.uniform(0.02, 0.08), rng.uniform(0.25, 0.55), rng.uniform(0.35, 0.92))


def any_colour(rng: Generator) -> Array:
    return (wood, dye, neutral)[rng.integers(3)](rng)


def mottled(rng: Generator, colour: Array, size: tuple[int, int], strength: float, stretch: int = 1) -> Array:
    """A picture of one colour with grain, which is `stretch` times as long as it is wide."""
    noise = np.zeros(size[::-1], np.float32)
    for cell_px in (40, 11, 3):
        shape = (size[1] // cell_px + 2, size[0] // (cell_px * stretch) + 2)
        noise += cv2.resize(rng.standard_normal(shape, np.float32), size, interpolation=cv2.INTER_CUBIC)
    shades = cv2.merge([1 + np.float32(0.7 * strength) * noise] * 3)
    return cv2.convertScaleAbs(cv2.transform(shades, np.diag(colour)))
