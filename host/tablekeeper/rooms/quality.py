"""Whether a picture is fit to teach from, and if not, why."""

from dataclasses import dataclass

import cv2
import numpy as np

from tablekeeper.core.words import Text
from tablekeeper.vision import BadPictureError, Lesson
from tablekeeper.vision.arrays import Array, Picture, blur
from tablekeeper.vision.floor import Floor
from tablekeeper.vision.scene import EmptyRoom, Scene
from tablekeeper.vision.teaching import learn_empty_room

_DARKEST = 70
_MOST_GRAIN = 0.025
_MOST_GLARE = 0.02
_LEAST_SHARPNESS = 1.45
_LEAST_SHARPNESS_KEPT = 0.8
_LEAST_CHANGE_PX = 30
_LEAST_SECOND_PIECE_CELLS = 30
_LEAST_APART_PX = 60


@dataclass(frozen=True)
class Objection:
    reason: Text
    # Whether it rests on a judgement which the person may overrule.
    is_guess: bool = False


_HAND = Objection(Text("A hand or a stick is over the box."), is_guess=True)
_NOTHING_NEW = Objection(Text("Nothing new is seen in the box."), is_guess=True)


class Examiner:
    """It sees a picture as the referee will, against the lesson's empty room."""

    def __init__(self) -> None:
        self._known: tuple[tuple[bytes | None, ...], EmptyRoom] | None = None

    def fault_of_empty(self, lesson: Lesson, picture: Picture, moment_before: Picture) -> Objection | None:
        floor = Floor(lesson.layout.width_mm, lesson.layout.depth_mm)
        to_picture = floor.homography(np.array(lesson.layout.corners_px))
        box, before = (_box_in(each, floor, to_picture) for each in (picture, moment_before))
        if fault := _technical_fault(box, _LEAST_SHARPNESS):
            return fault
        # A webcam brightens a dark room by itself, and only its grain tells.
        if np.std(_grey(box) - _grey(before)) / np.sqrt(2) > _MOST_GRAIN * _grey(box).mean():
            return Objection(Text("The light is too poor: the picture is grainy. Add a lamp."), is_guess=True)
        try:
            self._empty_room(lesson.with_picture("empty", picture))
        except BadPictureError as error:
            return Objection(error.text)
        return None

    def fault_of(self, lesson: Lesson, view: str, picture: Picture, earlier: list[str]) -> Objection | None:
        """`earlier` names the pictures that it must differ from."""
        room = self._empty_room(lesson)
        scene = room.observe(picture)
        taught = room.finder.empty.to_picture
        # Someone who took a soft picture of the empty box is not asked about every later one.
        accepted = _sharpness(_box_in(lesson.picture("empty"), room.floor, taught))
        least_sharpness = min(_LEAST_SHARPNESS, _LEAST_SHARPNESS_KEPT * accepted)
        box = _box_in(picture, room.floor, scene.view.to_picture if scene else taught)
        if fault := _technical_fault(box, least_sharpness):
            return fault
        if scene is None:
            return Objection(Text("The box is not found. Bring it into the outline."))
        if scene.is_blocked:
            return _HAND
        views = (room.finder.find(lesson.picture(name)) for name in earlier)
        if any(
            each and not _differ(each.picture[room.floor.box], scene.view.picture[room.floor.box])
            for each in views
        ):
            return Objection(Text("Nothing has changed since an earlier picture."), is_guess=True)
        return _fault_of_things(scene) if view != "carpet" else self._fault_of_carpet(lesson, picture)

    def _fault_of_carpet(self, lesson: Lesson, picture: Picture) -> Objection | None:
        try:
            self._empty_room(lesson.with_picture("carpet", picture))
        except BadPictureError:
            return _NOTHING_NEW
        return None

    def _empty_room(self, lesson: Lesson) -> EmptyRoom:
        pictures = tuple(lesson.files.get(name) for name in ("empty", "carpet"))
        if self._known is None or self._known[0] != pictures:
            self._known = pictures, learn_empty_room(lesson)
        return self._known[1]


def _fault_of_things(scene: Scene) -> Objection | None:
    if not scene.things:
        return _NOTHING_NEW
    piece = max(scene.things, key=lambda thing: thing.cells)
    for other in scene.things:
        if other.cells > _LEAST_SECOND_PIECE_CELLS and np.hypot(*other.foot - piece.foot) > _LEAST_APART_PX:
            return Objection(Text("The previous piece is still in the box. Take it out."), is_guess=True)
    return None


def _technical_fault(box: Picture, least_sharpness: float) -> Objection | None:
    if np.quantile(_grey(box), 0.9) < _DARKEST:
        return Objection(Text("The picture is too dark. Add light."))
    if np.mean(box.min(axis=2) >= 250) > _MOST_GLARE:
        return Objection(
            Text("There is glare in the box. Move the lamp to one side, or soften it."), is_guess=True
        )
    if _sharpness(box) < least_sharpness:
        return Objection(
            Text("The picture is blurred. Focus the camera on the floor, and keep it steady."), is_guess=True
        )
    return None


def _box_in(picture: Picture, floor: Floor, to_picture: Array) -> Picture:
    """From straight above, and not smoothed as the referee's view is."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, to_picture, floor.size, None, flags, cv2.BORDER_REPLICATE)[floor.box]


def _grey(picture: Picture) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)


def _sharpness(box: Picture) -> float:
    """By how much a further blur flattens the steepest edges. It hardly changes a blurred picture."""

    def steepest(sigma_px: float) -> float:
        smooth = blur(_grey(box), sigma_px)
        return float(
            np.quantile(cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)), 0.999)
        )

    return steepest(0.6) / (steepest(2.0) + 1e-6)


def _differ(before: Picture, now: Picture) -> bool:
    """Whether a patch has another colour, or is much lighter or darker. Mere shade is neither."""
    first, second = (np.log(cv2.blur(each, (3, 3)).astype(np.float32) + 20) for each in (before, now))
    ratio = second - first
    ratio -= np.median(ratio[::3, ::3], axis=(0, 1))
    lighter = ratio.mean(axis=2)
    changed = (np.ptp(ratio, axis=2) > 0.13) | (lighter > 0.2) | (lighter < -0.45)
    solid = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    return int(np.count_nonzero(solid)) >= _LEAST_CHANGE_PX
