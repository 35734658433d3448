"""A piece of furniture, and the ways in which it can be put in the room."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.bench.render.lighting import Finish
from tablekeeper.bench.render.put import Fall, Put
from tablekeeper.bench.render.scene import Thing
from tablekeeper.bench.render.solids import Paint, Solid, Span, about, block, joined
from tablekeeper.vision.arrays import Array

FALLS: dict[Fall, tuple[int, float]] = {
    "back": (0, 90),
    "side": (1, 90),
    "front": (0, -90),
    "other side": (1, -90),
    "head": (0, 180),
}


@dataclass(frozen=True)
class Door:
    """A door or drawer in a piece's front."""

    x: Span
    """A door's hinge is at the first."""
    z: Span
    paint: Paint
    inside: Paint
    drawer_mm: float = 0
    """How far it slides out, if it is a drawer."""

    def opened(self, opening: float, front_mm: float) -> Solid:
        (first, last), (low, high) = self.x, self.z
        if not self.drawer_mm:
            leaf = block((0, last - first), (0, 1.8), self.z, self.paint)
            swung = leaf.moved(about(2, 90 * opening * np.sign(last - first)), (first, front_mm, 0))
            return joined([swung, block(self.x, (front_mm - 0.2, front_mm + 0.1), self.z, self.inside)])
        out = (front_mm - 1, front_mm + self.drawer_mm * opening)
        sides = [block((x - 0.5, x + 0.5), out, (low, high - 1), self.inside) for x in self.x]
        bottom = block(self.x, out, (low, low + 1), self.inside)
        tray = joined([bottom, *sides])
        face = block(self.x, (out[1], out[1] + 1.8), self.z, self.paint)
        return joined([replace(tray, openness=tray.openness * 0.6), face])


@dataclass(frozen=True)
class Piece:
    """It stands at the origin, with its front towards +y."""

    solid: Solid
    finish: Finish = Finish()
    door: Door | None = None

    @cached_property
    def size_mm(self) -> Array:
        return np.asarray(np.ptp(self.solid.points, axis=1))

    def thing(self, put: Put) -> Thing:
        return Thing(self._opened(put.opening).moved(*self._motion(put)), self.finish)

    def footprint(self, put: Put) -> Array:
        """The convex outline of all that it stands over."""
        points = self._sparse
        if self.door and put.opening:
            reach_mm = self.door.drawer_mm * put.opening or abs(self.door.x[1] - self.door.x[0])
            tips = [[x, self.size_mm[1] / 2 + reach_mm, 0] for x in self.door.x]
            points = np.hstack([points, np.transpose(tips)])
        turn, by = self._motion(put)
        return np.asarray(cv2.convexHull(((turn @ points).T + by)[:, :2].astype(np.float32))[:, 0])

    def top_mm(self, put: Put) -> float:
        turn, by = self._motion(put)
        return float((turn[2] @ self._sparse).max() + by[2])

    @cached_property
    def _sparse(self) -> Array:
        return self.solid.points[:, ::37].copy()

    def _opened(self, opening: float) -> Solid:
        if not (self.door and opening):
            return self.solid
        return joined([self.solid, self.door.opened(opening, self.size_mm[1] / 2)])

    def _motion(self, put: Put) -> tuple[Array, Array]:
        heading = about(2, put.clockwise_deg)
        if put.fall is None:
            return heading, np.array([put.x, put.y, put.z])
        axis, degrees = FALLS[put.fall]
        tipped = about(axis, degrees - put.propped_deg * np.sign(degrees))
        points = tipped @ self._sparse
        low = points.min(axis=1)
        resting = [*(low + points.max(axis=1))[:2] / 2, low[2]]
        return heading @ tipped, np.array([put.x, put.y, put.z]) - heading @ resting


def standing_at_origin(solid: Solid) -> Solid:
    low = solid.points.min(axis=1)
    middle = (low + solid.points.max(axis=1)) / 2
    return solid.moved(by=(-middle[0], -middle[1], -low[2]))
