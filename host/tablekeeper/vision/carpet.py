"""The carpet: learning it, finding its place and turn under whatever stands on it, and laying it again.

The detector says roughly where it is and what covers it. The rest is geometry, since a carpet is flat.
A pose is the (x, y) of its middle in the floor view, and its clockwise turn in radians.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.vision.arrays import (
    Array,
    Picture,
    blobs,
    blur,
    grow,
    hull_of,
    points_of,
    polygon_mask,
    resize,
    rotation,
    sample,
    spread,
)
from tablekeeper.vision.crops import CELL_PX, cell_points, tones, warp
from tablekeeper.vision.detection import Detection
from tablekeeper.vision.tracking import Pattern, log_grey, rigid

_LEAST_AREA_PX = 1500
_TURNS = np.radians(np.arange(0, 360, 6))
_SHIFTS_PX = np.stack(np.meshgrid([-5, 0, 5], [-5, 0, 5]), axis=2).reshape(-1, 2)
_SEARCH_POINTS = 400
_FOUND = 0.3
"""The correlation of its pattern, where nothing covers it."""
_TELLING_CONTRAST = 0.25
_LEAST_TELLING_PX = 40
"""If less of it changes with a turn, it is symmetric."""
_LEAST_TELLING_SEEN_PX = 8
_CLEAR_LEAD = 0.2
_PLAIN_LEAD = 0.55


@dataclass(frozen=True)
class CarpetSighting:
    pose: Array | None
    """None if it is not found. Of the poses that a symmetric carpet fits alike, the least turned."""
    rival_turns: tuple[float, ...] = ()
    """Other turns that its visible part fits as well, although the whole carpet would not."""
    may_be_there: bool = True


def _pattern_of(window: Picture) -> Array:
    """Brightness and two hues, each less its surroundings', which leaves out the light."""
    blue, green, red = tones(window, np.zeros(3, np.float32))
    planes = blur(cv2.merge([(blue + 2 * green + red) / 4, red - green, blue - (red + green) / 2]), 1.2)
    return np.asarray(np.tanh(2 * (planes - cv2.blur(planes, (25, 25)))))


@dataclass(frozen=True)
class Carpet:
    picture: Picture
    """The floor view with the carpet in its place, in the light of the empty box."""
    mask: Array

    @cached_property
    def home(self) -> Array:
        return np.array([*points_of(self.mask).mean(axis=0), 0])

    def outline(self, pose: Array) -> Array:
        return np.asarray(pose[:2] + (hull_of(self.mask) - self.home[:2]) @ rotation(pose[2]))

    def laid_on(self, bare: Picture, pose: Array) -> Picture:
        turn = rotation(pose[2])
        motion = np.column_stack([turn.T, pose[:2] - self.home[:2] @ turn])
        picture, mask = (
            cv2.warpAffine(each, motion, bare.shape[1::-1]) for each in (self.picture, self._roomy)
        )
        return cv2.copyTo(picture, mask, bare.copy())

    def find(self, picture: Picture, detection: Detection) -> CarpetSighting:
        covered = cv2.dilate(np.maximum(detection.furniture, detection.intruder), np.ones((2, 2), np.uint8))
        parts = blobs(detection.carpet > 0.5, 0.25 * self.mask.sum() / CELL_PX**2)
        free = resize(1 - covered, picture)
        middles = [cell_points(part).mean(axis=0) for part in parts[:1]]
        for middle in [*middles, self.home[:2]]:
            poses = [self._exact(picture, pose) for pose in self._likely_poses(picture, free, middle)]
            fits = [self._fit(picture, free, pose) for pose in poses]
            if max(fits) > _FOUND:
                close_run = [pose for pose, fit in zip(poses, fits, strict=True) if fit > 0.6 * max(fits)]
                return self._choose(picture, free, close_run)
        return CarpetSighting(None, may_be_there=bool(parts) or float(free[self.mask].mean()) < 0.25)

    @cached_property
    def _roomy(self) -> Array:
        return grow(self.mask, 2).view(np.uint8)

    @cached_property
    def _side_px(self) -> int:
        return 2 * int(np.linalg.norm(hull_of(self.mask) - self.home[:2], axis=1).max()) + 25

    def _window(self, values: Array, pose: Array) -> Array:
        """The square round a pose, turned back so that a carpet in that pose lies as it was taught."""
        turn = rotation(pose[2]).T
        return warp(
            values, np.column_stack([turn, pose[:2] - turn.sum(axis=1) * (self._side_px // 2)]), self._side_px
        )

    @cached_property
    def _own_mask(self) -> Array:
        return self._window(self.mask.view(np.uint8), self.home) > 0

    @cached_property
    def _own_pattern(self) -> Array:
        return _pattern_of(self._window(self.picture, self.home))

    @cached_property
    def _trackers(self) -> list[Pattern]:
        grey = log_grey(self._window(self.picture, self.home))
        return [Pattern(grey, grow(self._own_mask, 1), sigma_px, rigid, 1000) for sigma_px in (2.8, 1.3)]

    @cached_property
    def _search(self) -> tuple[Array, Array]:
        """Some points of it at every turn and shift that is tried, and its blurred pattern there."""
        points = points_of(grow(self._own_mask, 3), 2)
        points = points[spread(len(points), _SEARCH_POINTS)]
        middle = self._side_px // 2
        turned = np.array([(points - middle) @ rotation(turn) for turn in _TURNS])
        places = (turned[:, None] + _SHIFTS_PX[:, None] + middle).astype(np.float32)
        return places.reshape(-1, len(points), 2), sample(blur(self._own_pattern, 2.2), points)

    def _likely_poses(self, picture: Picture, free: Array, middle: Array) -> list[Array]:
        """The best few turns. Its border alone fits several ways round."""
        places, own = self._search
        pose = np.array([*middle, 0])
        seen = blur(_pattern_of(self._window(picture, pose)) * self._window(free, pose)[..., None], 2.2)
        found = cv2.remap(seen, places, None, cv2.INTER_LINEAR).reshape(len(places), -1)
        fits = (found @ own.ravel() / (np.linalg.norm(found, axis=1) + 1e-3)).reshape(len(_TURNS), -1)
        best = fits.max(axis=1)
        is_peak = best >= np.max([np.roll(best, step) for step in range(-3, 4)], axis=0)
        peaks = [turn for turn in np.argsort(-best) if is_peak[turn] and best[turn] >= 0.55 * best.max()]
        # A round, plain carpet fits at any turn, and must then be found unturned.
        unturned = [0] if best[0] > 0.9 * best.max() and len(peaks) > 2 else []
        turns = dict.fromkeys([*peaks[:4], *unturned] or [0])
        return [np.array([*middle + _SHIFTS_PX[fits[turn].argmax()], _TURNS[turn]]) for turn in turns]

    def _exact(self, picture: Picture, pose: Array) -> Array:
        ends = self._side_px // 2 + np.array([[0, 0], [10, 0]])
        for tracker in self._trackers:
            shift = tracker.shift(ends, tracker.follow(log_grey(self._window(picture, pose)))[0])
            pose = np.array(
                [*pose[:2] + shift[0] @ rotation(pose[2]), pose[2] + (shift[1, 1] - shift[0, 1]) / 10]
            )
        return pose

    def _fit(self, picture: Picture, free: Array, pose: Array) -> float:
        visible = self._own_mask & (self._window(free, pose) > 0.5)
        seen = _pattern_of(self._window(picture, pose))[visible]
        own = self._own_pattern[visible]
        return float(np.vdot(seen, own) / (np.linalg.norm(seen) * np.linalg.norm(own) + 10))

    def _choose(self, picture: Picture, free: Array, poses: list[Array]) -> CarpetSighting:
        leads = np.full((len(poses),) * 2, np.inf)
        for first, second in zip(*np.triu_indices(len(poses), 1), strict=True):
            lead = self._lead(picture, free, poses[first], poses[second])
            if lead is not None:
                leads[first, second] = lead
                leads[second, first] = -lead
        best = leads[leads.min(axis=1).argmax()]
        alike = [pose for pose, lead in zip(poses, best, strict=True) if lead == np.inf]
        rivals = [float(pose[2]) for pose, lead in zip(poses, best, strict=True) if lead < _CLEAR_LEAD]
        return CarpetSighting(max(alike, key=lambda pose: np.cos(pose[2])), tuple(rivals))

    def _lead(self, picture: Picture, free: Array, pose: Array, other: Array) -> float | None:
        """Where the two poses would look different: 1 if the first is seen, -1 if the other, 0 if hidden.

        None if they would look the same everywhere.
        """
        shift = (pose[:2] - other[:2]) @ rotation(-other[2])
        as_other = np.array([*self.home[:2] + shift, pose[2] - other[2]])
        own = self._own_pattern
        rival = _pattern_of(self._window(self.picture, as_other))
        near = np.ones((5, 5), np.uint8)
        excess = np.maximum(own - cv2.dilate(rival, near), cv2.erode(rival, near) - own)
        excess = np.maximum(excess, np.maximum(rival - cv2.dilate(own, near), cv2.erode(own, near) - rival))
        telling = grow(self._own_mask, -7) & (
            cv2.max(cv2.max(excess[..., 0], excess[..., 1]), excess[..., 2]) > _TELLING_CONTRAST
        )
        if telling.sum() < _LEAST_TELLING_PX:
            return None
        seen = _pattern_of(self._window(picture, pose))

        def lead_at(points: Array) -> float:
            own_error, rival_error = (np.abs(seen[points] - each[points]).sum() for each in (own, rival))
            return float((rival_error - own_error) / np.abs(own[points] - rival[points]).sum())

        # The detector may take a mark for furniture, but one that matches so well is plainly in sight.
        if abs(lead := lead_at(telling)) > _PLAIN_LEAD:
            return lead
        telling &= self._window(free, pose) > 0.7
        return lead_at(telling) if telling.sum() >= _LEAST_TELLING_SEEN_PX else 0


def learn_carpet(picture: Picture, bare: Picture, detection: Detection) -> Carpet | None:
    """From the floor views with and without it. None if they show no carpet."""
    found = blobs(resize(detection.carpet, picture) > 0.5, _LEAST_AREA_PX)
    if not found:
        return None
    around = grow(found[0], 26) & ~grow(found[0], 16)
    gain = np.median((bare[around] + 1.0) / (picture[around] + 1.0), axis=0)
    picture = cv2.transform(picture, np.diag(gain))
    # The detector may miss a border of the floor's colour. In the same light, any difference shows it.
    differs = cv2.absdiff(blur(picture, 1), blur(bare, 1)).max(axis=2)
    near = grow(grow((differs > 5 + 1.5 * np.quantile(differs[around], 0.75)) & grow(found[0], 16), -1), 1)
    whole = blobs(near | grow(found[0], -3), 1)[0]
    return Carpet(picture, polygon_mask(points_of(whole), bare.shape))
