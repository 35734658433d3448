"""Array types and the few picture operations that every stage shares."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Picture = NDArray[Any]
"""Rows by columns by (blue, green, red), in bytes."""

Point = tuple[float, float]
Outline = tuple[Point, ...]


def blur(values: Array, sigma_px: float) -> Array:
    size = 2 * int(2.5 * sigma_px + 0.5) + 1
    return cv2.GaussianBlur(values, (size, size), sigma_px)


def resize(values: Array, like: Array) -> Array:
    return cv2.resize(values, (like.shape[1], like.shape[0]))


def shrink(values: Array, times: float) -> Array:
    return cv2.resize(values, None, fx=1 / times, fy=1 / times, interpolation=cv2.INTER_AREA)


def grow(mask: Array, radius_px: int) -> Array:
    """Widens a mask, or narrows it if the radius is negative."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * abs(radius_px) + 1,) * 2)
    return (cv2.dilate if radius_px > 0 else cv2.erode)(mask.view(np.uint8), disc).view(bool)


def hull_of(mask: Array) -> Array:
    """The corners of the convex outline round a mask."""
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.approxPolyDP(cv2.convexHull(np.concatenate(contours)), 1.5, True)[:, 0].astype(np.float32)


def blobs(mask: Array, least_area_px: float) -> list[Array]:
    """The connected parts of a mask, largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    return [labels == index + 1 for index in np.argsort(-areas) if areas[index] >= least_area_px]


def points_of(mask: Array, step_px: int = 1) -> Array:
    """The (x, y) of a mask's pixels on a grid."""
    grid = mask[::step_px, ::step_px]
    rows, columns = np.divmod(np.flatnonzero(grid), grid.shape[1])
    return np.stack([columns, rows], axis=1).astype(np.float32) * step_px


def polygon_mask(points: Array, shape: tuple[int, ...]) -> Array:
    """The filled convex hull of the points."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(np.rint(points).astype(np.int32)), 1)
    return mask > 0


def sample(values: Array, points: Array) -> Array:
    """The values at a list of fewer than 32,767 points (x, y); zero beyond the border."""
    return cv2.remap(values, points.astype(np.float32)[None], None, cv2.INTER_LINEAR)[0]  # type: ignore[no-any-return]


def transform(points: Array, homography: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), homography)[0]  # type: ignore[no-any-return]


def rotation(angle_rad: float) -> Array:
    """Turns row vectors (`points @ rotation`) clockwise as seen in a picture."""
    cos, sin = np.cos(angle_rad), np.sin(angle_rad)
    return np.array([[cos, sin], [-sin, cos]], np.float32)


def spread(count: int, most: int) -> Array:
    """Up to `most` indices below `count`, scattered evenly and the same every time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def as_outline(points: Array) -> Outline:
    return tuple((round(float(x), 1), round(float(y), 1)) for x, y in points)
