"""Follows a flat pattern to a fraction of a pixel, although parts of it are covered or shaded."""

from collections.abc import Callable

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array, Picture, blur, points_of, sample, spread

Basis = Callable[[Array], Array]
"""For n points within ±1, the k ways in which they may move: an array of n by 2 by k."""

_PART_POINTS = 500  # too few for NumPy to start threads
_STEPS = 5
_CELL_PX = 12


def rigid(points: Array) -> Array:
    x, y = points.T
    one, zero = np.ones_like(x), np.zeros_like(x)
    return np.stack([np.stack([one, zero, -y], 1), np.stack([zero, one, x], 1)], 1)


def polynomial(degree: int) -> Basis:
    def basis(points: Array) -> Array:
        x, y = points.T
        terms = np.stack([x ** (n - i) * y**i for n in range(degree + 1) for i in range(n + 1)], 1)
        return np.stack([np.hstack([terms, 0 * terms]), np.hstack([0 * terms, terms])], 1)

    return basis


def log_grey(picture: Picture) -> Array:
    return cv2.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 8)


def detail(grey: Array, sigma_px: float) -> Array:
    """The print at one scale, without the light, and with strong contrasts tamed."""
    fine = blur(grey, sigma_px)
    width = 2 * round(2.5 * sigma_px) + 1
    band = fine - cv2.blur(fine, (width, width))
    return band / (np.abs(band) + 0.04)


class Pattern:
    """The print within a mask, at one scale. It can be followed over about twice `sigma_px`."""

    def __init__(
        self, grey: Array, mask: Array, sigma_px: float, basis: Basis, most_points: int = 3000
    ) -> None:
        self._sigma_px, self._basis = sigma_px, basis
        print_ = detail(grey, sigma_px)
        slopes = np.dstack([np.gradient(print_, axis=1), np.gradient(print_, axis=0)])
        strength = np.linalg.norm(slopes, axis=2)
        points = points_of(mask & (strength >= np.quantile(strength[mask], 0.8)))
        self.points = points[spread(len(points), most_points)]
        self._parts = [slice(start, start + _PART_POINTS) for start in range(0, most_points, _PART_POINTS)]
        self._centre = self.points.mean(axis=0)
        self._radius = np.abs(self.points - self._centre).max() + 1
        self._values = sample(print_, self.points)
        self._moves = basis((self.points - self._centre) / self._radius)
        self._effects = np.einsum("nd,ndk->nk", sample(slopes, self.points), self._moves)
        self._cells = np.unique((self.points // _CELL_PX) @ [1, 4096], return_inverse=True)[1]

    def follow(self, grey: Array, start: Array | None = None) -> tuple[Array, float]:
        """How the pattern has moved, as weights of the basis, and the share of it that is seen there."""
        print_ = detail(grey, self._sigma_px)
        motion = np.zeros(self._moves.shape[2], np.float32) if start is None else start
        for _ in range(_STEPS):
            seen = sample(print_, self.points + self._moves @ motion)
            error = self._values - seen
            agreement = self._agreement(seen)
            weighted = self._effects.T * (agreement**2 + 0.01) / (1 + (error / 0.3) ** 2)
            normal = np.sum([weighted[:, part] @ self._effects[part] for part in self._parts], axis=0)
            # The damping holds still whatever the visible print says nothing about.
            damping = np.eye(len(motion)) * (2e-4 * np.trace(normal) + 1e-9)
            motion = motion + np.linalg.solve(normal + damping, weighted @ error).astype(np.float32)
        return motion, float(np.mean(agreement > 0.7))

    def shift(self, points: Array, motion: Array) -> Array:
        """How far these points move. The motion is not extrapolated beyond the pattern."""
        within = np.clip(points, self.points.min(axis=0), self.points.max(axis=0))
        return self._basis((within - self._centre) / self._radius) @ motion

    def _agreement(self, seen: Array) -> Array:
        both = np.bincount(self._cells, seen * self._values)
        each = np.bincount(self._cells, seen**2 + self._values**2)
        return np.maximum(2 * both / (each + 1e-6), 0)[self._cells]
