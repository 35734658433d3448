"""Learns a room from a lesson."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Picture, area
from tablekeeper.vision.carpet import Carpet, learn_carpet
from tablekeeper.vision.lesson import Lesson
from tablekeeper.vision.pictures import is_grey, without_colour
from tablekeeper.vision.piece import Piece, find_sight, learn_piece
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.relief import Sight
from tablekeeper.vision.scene import Scene, Stage

_LARGEST_PIECE = 0.2  # of the floor


class BadPictureError(InputError):
    """A lesson's picture that teaches nothing. `picture` is its name."""

    def __init__(self, picture: str, text: Text) -> None:
        super().__init__(text)
        self.picture = picture


def teach(lesson: Lesson, on_piece: Callable[[str], None] = lambda piece: None) -> Profile:
    """Learns a room, calling `on_piece` with each piece's name as it starts on it.

    It takes a few seconds a piece. Raises BadPictureError for a picture that is missing or must be taken
    again.
    """
    for name in lesson.missing():
        text = Text('The picture "{name}" is missing. Add it, as {name}.jpg.', name=name)
        raise BadPictureError(name, text)
    studio = _Studio(lesson)
    pieces = {}
    for name in lesson.layout.pieces:
        on_piece(name)
        pieces[name] = studio.piece(name)
    return Profile(lesson, studio.stage.carpet, pieces, studio.grey)


class _Studio:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self.grey = any(is_grey(lesson.picture(name)) for name in lesson.files)
        empty = self._picture("empty")
        _check_corners(lesson, empty)
        self.stage = Stage(lesson.layout, empty)
        if self.stage.finder.find(empty) is None:
            text = Text(
                'The picture "{name}" shows too little print on the floor to find the box by. Take it again, '
                "sharp and well lit, and check the corners.",
                name="empty",
            )
            raise BadPictureError("empty", text)
        self.stage.carpet = self._carpet() if "carpet" in lesson.files else self._unannounced_carpet()

    def piece(self, name: str) -> Piece:
        spot, standing, lying, opened = (
            [self._sight(view) for view in self._lesson.views(name, kind)]
            for kind in ("spot", "standing", "lying", "open")
        )
        return learn_piece(spot[0], standing, lying, opened[0] if opened else None)

    def _picture(self, name: str) -> Picture:
        picture = self._lesson.picture(name)
        return without_colour(picture) if self.grey else picture

    def _scene(self, name: str, box_unmoved: bool) -> Scene:
        scene = self.stage.observe(self._picture(name), box_unmoved)
        if scene is None:
            text = Text(
                'The box is not found in the picture "{name}". Take it again, sharp and well lit, with the '
                "box and the camera as they were for the empty box.",
                name=name,
            )
            raise BadPictureError(name, text)
        return scene

    def _carpet(self) -> Carpet:
        scene = self._scene("carpet", box_unmoved=False)
        carpet = learn_carpet(scene.view.picture, self.stage.finder.empty.picture, scene.evidence)
        if carpet is None:
            text = Text(
                'The picture "carpet" shows no carpet that "empty" does not. Take "empty" without the '
                'carpet, or leave out "carpet" if the room has none.'
            )
            raise BadPictureError("carpet", text)
        return carpet

    def _unannounced_carpet(self) -> Carpet | None:
        """A carpet without a picture of its own is what the pictures of the spots have in common."""
        names = self._lesson.layout.pieces[:5]
        bare = self.stage.finder.empty
        views = [self._scene(f"{name}/spot", box_unmoved=False).view.picture for name in names]
        if len(views) < 2:
            return None
        common = np.median(views if len(views) % 2 else [*views, bare.picture], axis=0).astype(np.uint8)
        return learn_carpet(common, bare.picture, self.stage.compare(replace(bare, picture=common)))

    def _sight(self, name: str) -> Sight:
        sight = find_sight(self._scene(name, box_unmoved=True).evidence)
        if sight is None:
            text = Text('The picture "{name}" shows no piece in the box. Take it again.', name=name)
            raise BadPictureError(name, text)
        if area(sight.mask & sight.evidence.box) > _LARGEST_PIECE * area(sight.evidence.box):
            text = Text(
                'The picture "{name}" shows something too large to be one piece. Take it again, with no hand '
                "and no other piece in the box.",
                name=name,
            )
            raise BadPictureError(name, text)
        sight.evidence.shed_workings()
        return sight


def _check_corners(lesson: Lesson, empty: Picture) -> None:
    height, width = empty.shape[:2]
    slack = 0.05 * width
    if not all(
        -slack <= x <= width + slack and -slack <= y <= height + slack for x, y in lesson.layout.corners_px
    ):
        text = Text(
            'The box\'s corners lie outside the picture "empty", which has {width} × {height} pixels. '
            "Give them in that picture's pixels.",
            width=width,
            height=height,
        )
        raise BadPictureError("empty", text)
