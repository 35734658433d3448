"""Proposes the corners of a box that has not been taught: the largest frame of four long, clear edges."""

from itertools import combinations

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array, Outline, Picture, as_outline, blur, shrink

_WIDTH_PX = 480
_SLOPES = np.tan(np.radians(np.arange(-14, 14.1, 0.5)))
_LINES = 12
_CLEAR_STEP = 0.09
"""An edge across which the colour changes by this share counts in full."""
_LEAST_SUPPORT = 0.6
_LEAST_AREA = 0.1


def propose_corners(picture: Picture) -> Outline:
    """Top left first, then clockwise. Empty if no whole box is seen."""
    times = max(picture.shape) / _WIDTH_PX
    tones = np.log(blur(shrink(picture, times).astype(np.float32), 0.7) + 25)
    across, along_across = _lines(tones)
    down, along_down = _lines(tones.transpose(1, 0, 2))
    # Where each line across meets each line down.
    (y0, rise), (x0, run) = across.T[:, :, None], down.T[:, None]
    xs = (x0 + run * y0) / (1 - run * rise)
    ys = y0 + rise * xs
    height, width = tones.shape[:2]
    best = (0.0, np.empty((0, 2)))
    for top, bottom in combinations(np.argsort(ys.mean(axis=1)), 2):
        for left, right in combinations(np.argsort(xs.mean(axis=0)), 2):
            meetings = ([top, top, bottom, bottom], [left, right, right, left])
            x, y = xs[meetings], ys[meetings]
            area = (x[1] - x[0]) * (y[3] - y[0]) / (width * height)
            if area < _LEAST_AREA or min(*x, *y, *(width - 1 - x), *(height - 1 - y)) < 0:
                continue
            support = (
                _mean(along_across[top], x[0], x[1]),
                _mean(along_across[bottom], x[3], x[2]),
                _mean(along_down[left], y[0], y[3]),
                _mean(along_down[right], y[1], y[2]),
            )
            merit = float(np.prod(support)) * area
            if min(support) > _LEAST_SUPPORT and merit > best[0]:
                best = merit, np.column_stack([x, y])
    return as_outline((best[1] + 0.5) * times - 0.5)


def _lines(tones: Array) -> tuple[Array, Array]:
    """The strongest lines across a picture, as (first y, slope), and how clear each is at every x."""
    steps = np.abs(cv2.Sobel(tones, -1, 0, 1, scale=0.25)).max(axis=2)
    crests = steps >= cv2.dilate(steps, np.ones((3, 1), np.uint8))
    # The lens bends a straight wall by a pixel or two.
    clear = cv2.dilate(np.minimum(steps / _CLEAR_STEP, 1) * crests, np.ones((3, 1), np.uint8))
    height, width = steps.shape

    def sheared(values: Array, slope: float) -> Array:
        shear = np.array([[1, 0, 0], [slope, 1, -slope * width / 2]])
        return cv2.warpAffine(values, shear, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    # A wall outdoes the floor's boards, and a board at the wall's place, by its contrast.
    weights = clear * (1 + np.minimum(steps, 0.5))
    votes = np.array([sheared(weights, slope).sum(axis=1) for slope in _SLOPES])
    # On a floor of many lines, those that have plain ground on one side come first.
    level = votes.max(axis=0)
    sums = np.pad(level.cumsum(), 24, mode="edge")
    rows = np.arange(height) + 24
    quieter_side = np.minimum(sums[rows - 4] - sums[rows - 24], sums[rows + 24] - sums[rows + 4]) / 20
    peaks = np.flatnonzero(level >= cv2.dilate(level[:, None], np.ones((5, 1), np.uint8))[:, 0])
    chosen = peaks[np.argsort(quieter_side[peaks] - level[peaks])[:_LINES]]
    slopes = _SLOPES[votes[:, chosen].argmax(axis=0)]
    along = np.array([sheared(clear, slope)[row] for row, slope in zip(chosen, slopes, strict=True)])
    return np.column_stack([chosen - slopes * width / 2, slopes]), along.cumsum(axis=1)


def _mean(sums: Array, first: float, last: float) -> float:
    return float(sums[int(last)] - sums[int(first)]) / max(int(last) - int(first), 1)
