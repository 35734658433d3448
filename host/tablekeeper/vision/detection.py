"""What the detector finds in a view that its background lacks: furniture, hands and sticks, a carpet."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.vision import networks
from tablekeeper.vision.arrays import Array, blur
from tablekeeper.vision.crops import CELL_PX, cell_points

_LEAST_CELLS = 10
_LEAST_APART_PX = 17
"""No two pieces stand closer, middle to middle."""
_STRAY_VOTE_PX = 40


@dataclass(frozen=True)
class Thing:
    """One piece of furniture, not yet known by name."""

    mask: Array
    foot: Array
    """The middle of its footprint, in the floor view."""

    @property
    def cells(self) -> float:
        return float(self.mask.sum())

    @property
    def certainty(self) -> float:
        return float(self.mask[self.mask > 0.5].mean())


class Detection:
    """The masks hold a probability for each cell."""

    def __init__(self, planes: Array) -> None:
        answer = networks.run("detector", planes[None])[0][0]
        self.furniture, self.intruder, self.carpet = 0.5 + 0.5 * np.tanh(answer[:3] / 2)
        self._to_foot_px = answer[3:5]
        self._trust = np.exp(-answer[5].clip(-1, 3))

    @cached_property
    def things(self) -> list[Thing]:
        """Each cell of furniture votes for its piece's foot, and a heap of votes is a piece."""
        covered = self.furniture > 0.5
        votes = cell_points(self.furniture) + self._to_foot_px[:, covered].T
        trust = self._trust[covered]
        heaps = self._heaps(votes, trust)
        if not heaps:
            return []
        distances = np.linalg.norm(votes[:, None] - np.array(heaps), axis=2)
        owners = np.where(distances.min(axis=1) < _STRAY_VOTE_PX, distances.argmin(axis=1), -1)
        things = []
        for number in range(len(heaps)):
            own = owners == number
            if own.sum() >= _LEAST_CELLS:
                foot = np.average(votes[own], axis=0, weights=trust[own] / (4 + distances[own, number]))
                things.append(Thing(self._mask_of(covered, own), foot))
        return things

    def _heaps(self, votes: Array, trust: Array) -> list[Array]:
        height, width = self.furniture.shape
        bounds = [[0, height * CELL_PX], [0, width * CELL_PX]]
        tally = np.histogram2d(votes[:, 1], votes[:, 0], (height, width), bounds, weights=np.sqrt(trust))[0]
        density = blur(tally.astype(np.float32), 1.7)
        peaks = (density == cv2.dilate(density, np.ones((5, 5), np.uint8))) & (density > 0.15)
        heaps: list[Array] = []
        for peak in cell_points(peaks)[np.argsort(-density[peaks])]:
            if all(np.linalg.norm(peak - heap) > _LEAST_APART_PX for heap in heaps):
                heaps.append(peak)
        return heaps

    def _mask_of(self, covered: Array, own: Array) -> Array:
        """With the doubtful cells round its edge."""
        core = np.zeros(covered.shape, np.uint8)
        core[covered] = own
        return np.asarray(self.furniture * (core | (cv2.dilate(core, np.ones((3, 3), np.uint8)) & ~covered)))
