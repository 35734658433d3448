"""From a picture to a scene: finds the box, then the carpet, and asks the detector what else is there."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from tablekeeper.vision.arrays import Array, Picture, blobs, grow, resize, shrink
from tablekeeper.vision.carpet import Carpet, CarpetSighting
from tablekeeper.vision.crops import CELL_PX, Frame, detector_planes, level_of, ring_planes, tones
from tablekeeper.vision.detection import Detection, Thing
from tablekeeper.vision.floor import Floor
from tablekeeper.vision.lesson import Layout
from tablekeeper.vision.locating import BoxFinder, FloorView
from tablekeeper.vision.tracking import detail, log_grey

_BLOCKING_CELLS = 25
_PRINT_CORRELATION = 0.6
_WALL_CELLS = 3
_FAR_OUT_CELLS = 10


@dataclass(frozen=True)
class Scene:
    floor: Floor
    view: FloorView
    level: Array
    background: Picture
    """The empty box, with the carpet where it lies now."""
    carpet: CarpetSighting | None
    detection: Detection

    @property
    def is_blocked(self) -> bool:
        """Whether something reaches in over a wall. Its parts may be seen apart."""
        over_box = self.floor.inside()[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
        intruding = self.detection.intruder > 0.5
        well_inside = grow(over_box, -_WALL_CELLS)
        for part in blobs(grow(intruding, 3), 1):
            certainty = self.detection.intruder[part & intruding & well_inside].sum()
            comes_from_afar = (part & ~grow(over_box, _FAR_OUT_CELLS)).any()
            if certainty >= (_BLOCKING_CELLS if comes_from_afar else 5 * _BLOCKING_CELLS):
                return True
        return False

    @property
    def things(self) -> list[Thing]:
        """Those that stand in the box. Spare furniture beside it is none of the referee's business."""
        low, high = self.floor.corners[[0, 2]]
        return [
            thing for thing in self.detection.things if (low < thing.foot).all() and (thing.foot < high).all()
        ]

    def shows_print(self, thing: Thing) -> bool:
        """Whether the floor's own lines run in and round a thing, as round dark print in a deep shadow."""
        around = resize(grow(thing.mask > 0.5, 1).view(np.uint8), self.background)
        left, top, width, height = cv2.boundingRect(around)
        window = np.s_[top : top + height, left : left + width]
        seen, known = (
            detail(log_grey(each[window]), 1.5)[around[window] > 0]
            for each in (self.view.picture, self.background)
        )
        return bool(seen @ known > _PRINT_CORRELATION * np.linalg.norm(seen) * np.linalg.norm(known))

    def spot_planes(self, frame: Frame) -> Array:
        return tones(frame.cut(self.view.picture), self.level)

    def ring_planes(self, thing: Thing) -> Array:
        return ring_planes(self.view.picture, self.level, thing.mask, self.view.eye)


class EmptyRoom:
    """The room without its furniture, which every picture is compared with."""

    def __init__(self, layout: Layout, empty: Picture, carpet: Carpet | None = None) -> None:
        self.floor = Floor(layout.width_mm, layout.depth_mm)
        self.finder = BoxFinder(self.floor, empty, np.array(layout.corners_px))
        self.carpet = carpet
        self.bare = self.finder.empty.picture
        self._level = level_of(self.bare[self.floor.box])
        self._inside = self.floor.inside()[::2, ::2]

    def observe(self, picture: Picture) -> Scene | None:
        """None if the box is not found."""
        view = self.finder.find(picture)
        return self.compare(view) if view else None

    def observe_again(self, picture: Picture, before: Scene) -> Scene | None:
        """In half the time, if the box has not moved. The carpet is taken to lie as it did."""
        view = self.finder.find_again(picture, before.view)
        if view is None or (self.carpet and (before.carpet is None or before.carpet.pose is None)):
            return self.observe(picture)
        level = level_of(view.picture[self.floor.box])
        return replace(before, view=view, level=level, detection=self._detect(view, level, before.background))

    def compare(self, view: FloorView) -> Scene:
        level = level_of(view.picture[self.floor.box])
        detection = self._detect(view, level, self.bare)
        sighting = self.carpet.find(view.picture, detection) if self.carpet else None
        background = self.bare
        if self.carpet and sighting and sighting.pose is not None:
            # Against the carpet's own pattern, a piece on it stands out far better.
            background = self.carpet.laid_on(self.bare, sighting.pose)
            detection = self._detect(view, level, background)
        return Scene(self.floor, view, level, background, sighting, detection)

    def _detect(self, view: FloorView, level: Array, background: Picture) -> Detection:
        seen = tones(shrink(view.picture, 2), level)
        known = tones(shrink(background, 2), self._level)
        return Detection(detector_planes(seen, known, self._inside, view.eye))
