"""Learns a room from a lesson."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Picture
from tablekeeper.vision.carpet import Carpet, learn_carpet
from tablekeeper.vision.crops import CELL_PX
from tablekeeper.vision.floor import MEAN_SIDE_PX
from tablekeeper.vision.lesson import Lesson
from tablekeeper.vision.pictures import is_grey, without_colour
from tablekeeper.vision.piece import Piece, Shown, describe, learn_piece
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.scene import EmptyRoom, Scene

_LARGEST_PIECE_CELLS = 0.2 * (MEAN_SIDE_PX / CELL_PX) ** 2


class BadPictureError(InputError):
    """A lesson's picture that teaches nothing. `picture` is its name."""

    def __init__(self, picture: str, text: Text) -> None:
        super().__init__(text)
        self.picture = picture


def teach(
    lesson: Lesson,
    on_picture: Callable[[], None] = lambda: None,
    on_useless: Callable[[BadPictureError], None] = lambda error: None,
    grey: bool = False,
) -> Profile:
    """Learns a room, calling `on_picture` as it goes through the lesson. Nothing is trained.

    With `grey`, or if any picture is grey, it learns without colour. Raises BadPictureError for a picture
    that is missing or must be taken again. One that the room can do without goes to `on_useless` instead.
    """
    for name in lesson.missing():
        text = Text('The picture "{name}" is missing. Add it, as {name}.jpg.', name=name)
        raise BadPictureError(name, text)
    teacher = _Teacher(
        lesson, on_picture, grey or any(is_grey(lesson.picture(name)) for name in lesson.files)
    )
    pieces = {name: teacher.piece(name, on_useless) for name in lesson.layout.pieces}
    return Profile(lesson, teacher.room.carpet, pieces, teacher.grey)


def learn_empty_room(lesson: Lesson) -> EmptyRoom:
    """From a lesson that may have no more than `empty` so far. Raises BadPictureError."""
    return _Teacher(lesson, lambda: None, grey=False).room


class _Teacher:
    def __init__(self, lesson: Lesson, on_picture: Callable[[], None], grey: bool) -> None:
        self._lesson = lesson
        self._on_picture = on_picture
        self.grey = grey
        empty = self._picture("empty")
        _check_corners(lesson, empty)
        self.room = EmptyRoom(lesson.layout, empty)
        if self.room.finder.find(empty) is None:
            text = Text(
                'The picture "{name}" shows too little print on the floor to find the box by. Take it again, '
                "sharp and well lit, and check the corners.",
                name="empty",
            )
            raise BadPictureError("empty", text)
        self.room.carpet = self._carpet() if "carpet" in lesson.files else self._unannounced_carpet()

    def piece(self, name: str, on_useless: Callable[[BadPictureError], None]) -> Piece:
        def further(kind: str) -> Iterator[Shown]:
            for view in self._lesson.views(name, kind):
                try:
                    yield self._shown(view)
                except BadPictureError as error:
                    on_useless(error)

        on_spot = [self._shown(f"{name}/spot"), *further("open")]
        upright, lying = (
            [describe(scene, [thing]) for scene, thing in further(kind)] for kind in ("standing", "lying")
        )
        return learn_piece(on_spot, upright, lying)

    def _picture(self, name: str) -> Picture:
        self._on_picture()
        picture = self._lesson.picture(name)
        return without_colour(picture) if self.grey else picture

    def _scene(self, name: str) -> Scene:
        scene = self.room.observe(self._picture(name))
        if scene is None:
            text = Text(
                'The box is not found in the picture "{name}". Take it again, sharp and well lit, with the '
                "box and the camera as they were for the empty box.",
                name=name,
            )
            raise BadPictureError(name, text)
        return scene

    def _carpet(self) -> Carpet:
        scene = self._scene("carpet")
        carpet = learn_carpet(scene.view.picture, self.room.bare, scene.detection)
        if carpet is None:
            text = Text(
                'The picture "carpet" shows no carpet that "empty" does not. Take "empty" without the '
                'carpet, or leave out "carpet" if the room has none.'
            )
            raise BadPictureError("carpet", text)
        return carpet

    def _unannounced_carpet(self) -> Carpet | None:
        """A carpet without a picture of its own is what the pictures of the spots have in common."""
        spots = [view for name in self._lesson.layout.pieces for view in self._lesson.views(name, "spot")]
        views = [self._scene(view).view.picture for view in spots[:5]]
        if len(views) < 2:
            return None
        bare = self.room.bare
        common = np.median(views if len(views) % 2 else [*views, bare], axis=0).astype(np.uint8)
        return learn_carpet(
            common, bare, self.room.compare(replace(self.room.finder.empty, picture=common)).detection
        )

    def _shown(self, name: str) -> Shown:
        scene = self._scene(name)
        thing = max(scene.things, key=lambda thing: thing.cells, default=None)
        if scene.is_blocked or (thing and thing.cells > _LARGEST_PIECE_CELLS):
            text = Text(
                'The picture "{name}" shows something too large to be one piece. Take it again, with no hand '
                "and no other piece in the box.",
                name=name,
            )
            raise BadPictureError(name, text)
        if thing is None:
            text = Text('The picture "{name}" shows no piece in the box. Take it again.', name=name)
            raise BadPictureError(name, text)
        return scene, thing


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
