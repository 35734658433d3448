"""Invents the light that a picture is taken in, and the camera that takes it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from tablekeeper.bench.render.lighting import Lamp, Light
from tablekeeper.bench.render.solids import about
from tablekeeper.bench.render.webcam import Lens, Sensor
from tablekeeper.vision.arrays import Array

LIGHTS = ("same", "dim-warm", "shadow", "moved", "glare", "downlight")


def _around(rng: Generator, least: float, most: float) -> Array:
    way = rng.uniform(0, 2 * np.pi)
    return np.asarray(rng.uniform(least, most) * np.array([np.cos(way), np.sin(way), 0]))


def _cast(rng: Generator, spread: float) -> Array:
    """A colour of light between warm and cool."""
    return np.asarray(np.exp(rng.normal(0, spread) * np.array([1, 0, -0.7])))


def invent_light(rng: Generator, middle: Array) -> Light:
    def lamp(strength: float) -> Lamp:
        place = middle + _around(rng, 150, 850) + [0, 0, rng.uniform(800, 1200)]
        return Lamp(place, strength * _cast(rng, 0.1), rng.uniform(30, 110))

    lamps = (lamp(1), lamp(rng.uniform(0.3, 1))) if rng.random() < 0.15 else (lamp(1),)
    return Light(lamps, rng.uniform(0.25, 0.7) * _cast(rng, 0.1))


def _onlooker(rng: Generator, middle: Array) -> tuple[Array, ...]:
    """The shadow of a head, a shoulder, a hand with its fingers, or a blind."""
    centre = (middle + _around(rng, 60, 330))[:2]
    turn = about(2, rng.uniform(0, 360))[:2, :2]
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    angles = np.linspace(0, 2 * np.pi, 24)
    disc = np.column_stack([np.cos(angles), np.sin(angles)])
    bars = [square * [rng.uniform(8, 16), 130] + [45 * n, 0] for n in range(rng.integers(1, 5))]
    shapes = ([square * rng.uniform(120, 260, 2)], [disc * rng.uniform(50, 220, 2)], bars)
    return tuple(centre + shape @ turn for shape in shapes[rng.choice(3, p=[0.45, 0.35, 0.2])])


def changed_light(kind: str, rng: Generator, taught: Light, lens: Lens) -> Light:
    """One of `LIGHTS`. The colour and the noise of a dim room are the sensor's: see `in_dim_light`."""
    middle = lens.target
    lamp, *others = taught.lamps
    sky = taught.sky
    if kind == "moved":
        return invent_light(rng, middle)
    if kind == "glare":
        mirrored = (middle - lens.eye) * [1, 1, -1] * 1000 / lens.eye[2]
        lamp = replace(lamp, place=middle + mirrored + _around(rng, 0, 300))
    if kind == "downlight":
        lamp = Lamp(middle + _around(rng, 300, 850) + [0, 0, 1000], lamp.colour, rng.uniform(4, 14))
    if kind in ("downlight", "dim-warm"):
        sky = sky * rng.uniform(0.4, 0.7)
    if kind == "shadow" or (kind == "downlight" and rng.random() < 0.5):
        blur_mm = lamp.radius_mm * rng.uniform(0.1, 0.9)
        lamp = replace(lamp, onlookers=_onlooker(rng, middle), onlooker_blur_mm=blur_mm)
    return Light((lamp, *others), sky)


def invent_sensor(rng: Generator) -> Sensor:
    is_cheap = bool(rng.random() < 0.6)
    return Sensor(
        mean=rng.uniform(0.17, 0.3),
        blur_px=rng.uniform(0.5, 1),
        vignette=rng.uniform(0, 0.4),
        gamma=rng.uniform(1.9, 2.4),
        black=rng.uniform(0, 0.08) * (rng.random() < 0.4),
        noise=rng.uniform(0.003, 0.009),
        smooths=is_cheap,
        sharpening=rng.uniform(0.3, 0.9) * is_cheap,
        jpeg_quality=int(rng.integers(62, 90)),
    )


def in_dim_light(sensor: Sensor, rng: Generator) -> Sensor:
    tint = (rng.uniform(0.55, 0.8), 1, rng.uniform(1.1, 1.3))
    return replace(
        sensor, mean=sensor.mean * rng.uniform(0.35, 0.6), tint=tint, noise=rng.uniform(0.012, 0.024)
    )


def invent_lens(rng: Generator, middle: Array, size: tuple[int, int]) -> Lens:
    """A camera above the box, up to 15° off the upright, that sees it whole with room to spare."""
    mean_side_mm = 2 * np.sqrt(middle[0] * middle[1])
    height_mm = mean_side_mm * rng.uniform(1.55, 2.4)
    span_mm = max(2 * middle[0], 2 * middle[1] * size[0] / size[1]) * rng.uniform(1.6, 1.8)
    eye = middle + _around(rng, 0, 0.27 * height_mm) + [0, 0, height_mm]
    return Lens(eye, middle, size, height_mm / span_mm, rng.uniform(-2, 2), rng.uniform(0, 0.08))


def bumped(lens: Lens, shift_mm: tuple[float, float], turn_deg: float) -> Lens:
    """Bumping the box is the same as moving the camera the other way."""
    eye = about(2, turn_deg) @ (lens.eye - lens.target) + lens.target
    shift = np.array([*shift_mm, 0])
    return replace(lens, eye=eye + shift, target=lens.target + shift, roll_deg=lens.roll_deg + turn_deg)


def remounted(lens: Lens, rng: Generator) -> Lens:
    """Taken down, and put up again by eye."""
    return replace(lens, eye=lens.eye + rng.uniform(-1, 1, 3) * [60, 60, 45])
