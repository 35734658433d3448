"""Finds the box in a picture, and makes the floor view of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array, Picture, grow, polygon_mask, shrink, transform
from tablekeeper.vision.floor import Floor, find_eye, guess_focal, picture_scale
from tablekeeper.vision.tracking import Pattern, detail, log_grey, polynomial

# Shares of the floor's print that are seen where they belong.
_UNMOVED = 0.7
_SURELY_FOUND = 0.5
_BARELY_FOUND = 0.2
_LEAST_IN_FRAME = 0.95
_REMOUNT_REACH_PX = 90
_GRID_PX = 8
# SIFT takes some 200 bytes a pixel, which makes it the peak of the memory.
_FEATURE_WIDTH_PX = 680


@dataclass(frozen=True)
class FloorView:
    picture: Picture
    in_frame: Array
    """Where the camera's picture covers the view."""
    to_picture: Array
    eye: Array
    """Where the camera is. Tall things lean away from it."""
    print_seen: float


class BoxFinder:
    def __init__(self, floor: Floor, empty: Picture, corners_px: Array) -> None:
        self._floor, self._shape = floor, empty.shape
        self._taught = floor.homography(corners_px)
        self._focal = guess_focal(self._taught, empty.shape)
        width, height = floor.size
        columns, rows = np.meshgrid(np.arange(0, width, _GRID_PX), np.arange(0, height, _GRID_PX))
        self._grid = np.stack([columns.ravel(), rows.ravel()], 1) + (_GRID_PX - 1) / 2
        self.empty = self._view(empty, self._taught, 0 * self._grid, 1.0)
        grey = log_grey(self.empty.picture)
        box = floor.inside(2) & grow(self.empty.in_frame, -4)
        self._rough = Pattern(grey, box, 3.0, polynomial(1))
        self._near = Pattern(grey, box, 1.8, polynomial(2))
        self._exact = Pattern(grey, box, 1.0, polynomial(3))

    def find(self, picture: Picture) -> FloorView | None:
        best = None
        for guess in self._guesses(picture):
            view = self._refine(picture, guess)
            if view and view.print_seen > (best.print_seen if best else _BARELY_FOUND):
                best = view
            if best and best.print_seen > _SURELY_FOUND:
                break
        # A piece beyond the picture's edge would be taken for absent.
        wanted = self._floor.inside() & self.empty.in_frame
        return best if best and best.in_frame[wanted].mean() > _LEAST_IN_FRAME else None

    def find_again(self, picture: Picture, before: FloorView) -> FloorView | None:
        """Far quicker than `find`. None unless the box is plainly where it was."""
        motion, seen = self._exact.follow(log_grey(self._flatten(picture, before.to_picture)))
        if seen < _SURELY_FOUND:
            return None
        return self._view(picture, before.to_picture, self._exact.shift(self._grid, motion), seen)

    def _guesses(self, picture: Picture) -> Iterator[Array]:
        """The cheapest first: nothing moved; a bump, or a camera put up again by eye; and a box anywhere."""
        zoom = picture.shape[1] / self._shape[1]
        lift = (picture.shape[0] - zoom * self._shape[0]) / 2
        as_taught = np.array([[zoom, 0, 0], [0, zoom, lift], [0, 0, 1]]) @ self._taught
        if self._plausible(as_taught, picture):
            flat = self._flatten(picture, as_taught)
            # A floor of repeating tiles fits in many places, so the taught place has the first claim.
            if self._near.follow(log_grey(flat))[1] > _UNMOVED:
                yield as_taught
            if (shifted := self._match_corners(flat)) is not None:
                yield as_taught @ shifted
            yield as_taught
        matched = self._match_features(picture)
        if matched is not None:
            yield matched

    def _refine(self, picture: Picture, to_picture: Array) -> FloorView | None:
        for pattern in (self._rough, self._near):
            if not self._plausible(to_picture, picture):
                return None
            motion, _ = pattern.follow(log_grey(self._flatten(picture, to_picture)))
            some = pattern.points[::20]
            correction = cv2.findHomography(some, some + pattern.shift(some, motion))[0]
            if correction is None:
                return None
            to_picture = to_picture @ correction
        # What no homography explains is the lens's distortion.
        motion, seen = self._exact.follow(log_grey(self._flatten(picture, to_picture)))
        if not self._plausible(to_picture, picture):
            return None
        return self._view(picture, to_picture, self._exact.shift(self._grid, motion), seen)

    def _plausible(self, to_picture: Array, picture: Picture) -> bool:
        corners = transform(self._floor.corners, to_picture).astype(np.float32)
        share = cv2.contourArea(corners, oriented=True) / (picture.shape[0] * picture.shape[1])
        return bool(cv2.isContourConvex(corners)) and 0.02 < share < 2

    def _reduced(self, picture: Picture, to_picture: Array) -> tuple[Picture, Array]:
        """A picture much finer than the floor view would alias."""
        times = int(picture_scale(self._floor, to_picture) / 1.1)
        if times < 2:
            return picture, to_picture
        centre = (1 / times - 1) / 2
        smaller = np.array([[1 / times, 0, centre], [0, 1 / times, centre], [0, 0, 1]])
        return shrink(picture, times), smaller @ to_picture

    def _flatten(self, picture: Picture, to_picture: Array) -> Picture:
        picture, to_picture = self._reduced(picture, to_picture)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            picture, to_picture, self._floor.size, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )

    def _view(self, picture: Picture, to_picture: Array, bend: Array, seen: float) -> FloorView:
        eye = find_eye(to_picture, picture.shape, self._focal)
        reduced, to_reduced = self._reduced(picture, to_picture)
        width, height = self._floor.size
        coarse = transform(self._grid + bend, to_reduced).reshape(height // _GRID_PX, -1, 2)
        x, y = (cv2.resize(coarse[..., axis].astype(np.float32), (width, height)) for axis in (0, 1))
        scale = picture_scale(self._floor, to_reduced)
        smooth = cv2.GaussianBlur(reduced, (3, 3), 0.4 * scale)
        flat = cv2.remap(smooth, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        in_frame = (x >= 0) & (y >= 0) & (x <= reduced.shape[1] - 1) & (y <= reduced.shape[0] - 1)
        flat[~in_frame] = 0
        return FloorView(flat, in_frame, to_picture, eye, seen)

    @cached_property
    def _corners(self) -> tuple[Array, Array | None]:
        return _corners(self.empty.picture, self._floor.inside(3))

    def _match_corners(self, flat: Picture) -> Array | None:
        (taught, taught_looks), (points, looks) = self._corners, _corners(flat, None)
        if taught_looks is None or looks is None:
            return None
        near = np.abs(taught[:, :1] - points[:, 0]) + np.abs(taught[:, 1:] - points[:, 1]) < _REMOUNT_REACH_PX
        matches = cv2.BFMatcher(cv2.NORM_HAMMING).match(taught_looks, looks, near.view(np.uint8))
        return _homography(taught, points, matches, 3)

    @cached_property
    def _features(self) -> tuple[Array, Array | None]:
        return _features(self.empty.picture, polygon_mask(self._floor.corners, self.empty.picture.shape))

    def _match_features(self, picture: Picture) -> Array | None:
        times = max(1, max(picture.shape) / _FEATURE_WIDTH_PX)
        (taught, taught_looks), (points, looks) = self._features, _features(shrink(picture, times), None)
        if taught_looks is None or looks is None or len(looks) < 2:
            return None
        nearest = cv2.BFMatcher().knnMatch(taught_looks, looks, k=2)
        matches = [best for best, second in nearest if best.distance < 0.8 * second.distance]
        return _homography(taught, points * times, matches, 3 * times)


def _homography(taught: Array, points: Array, matches: Sequence[cv2.DMatch], slack_px: float) -> Array | None:
    if len(matches) < 8:
        return None
    pairs = np.array([(match.queryIdx, match.trainIdx) for match in matches])
    return cv2.findHomography(taught[pairs[:, 0]], points[pairs[:, 1]], cv2.RANSAC, slack_px)[0]  # type: ignore[no-any-return]


def _corners(flat: Picture, mask: Array | None) -> tuple[Array, Array | None]:
    """ORB's descriptors, all upright: a view that is roughly flattened is hardly turned."""
    print_ = cv2.convertScaleAbs(detail(log_grey(flat), 1.3), alpha=127, beta=127)
    found = cv2.goodFeaturesToTrack(
        print_, 500 if mask is not None else 900, 0.02, 7, mask=None if mask is None else mask.view(np.uint8)
    )
    corners = [] if found is None else [cv2.KeyPoint(x, y, 31, 0) for x, y in found.reshape(-1, 2).tolist()]
    points, looks = cv2.ORB.create(patchSize=45).compute(print_, corners)
    return np.array([point.pt for point in points], np.float32), looks


def _features(picture: Picture, mask: Array | None) -> tuple[Array, Array | None]:
    sift = cv2.SIFT.create(1500, contrastThreshold=0.015)
    points, looks = sift.detectAndCompute(picture, None if mask is None else mask.astype(np.uint8))
    return np.array([point.pt for point in points], np.float32), looks
