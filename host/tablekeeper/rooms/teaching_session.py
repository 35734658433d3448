"""Guided teaching: asks for each view, takes the picture when it is fit, learns, saves, and checks itself."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.rooms import syllabus
from tablekeeper.rooms.guide import Prompt
from tablekeeper.rooms.learner import Learner
from tablekeeper.rooms.marks import Mark, mark
from tablekeeper.rooms.quality import Objection, View, content_fault, technical_fault
from tablekeeper.rooms.recheck import Recheck
from tablekeeper.rooms.shelf import Room
from tablekeeper.rooms.stillness import Stillness
from tablekeeper.vision import BadPictureError, Lesson, Profile, Referee

STILL_S = 1.0


class TeachingSession:
    """Adds `views` to a lesson. The profile that is in use stays until the new one has been learnt."""

    def __init__(
        self,
        lesson: Lesson,
        views: Sequence[str],
        room: Room,
        clock: Clock,
        labels: dict[str, object],
        known: Profile | None = None,
    ) -> None:
        self._lesson = lesson
        self._room = room
        self._clock = clock
        self._labels = labels
        self._learner = Learner(known)
        self._wanted = list(views)
        self._done = list[str]()
        self._lock = threading.RLock()
        self._stillness = Stillness()
        self._examined = False
        self._rejected: tuple[Frame, Objection] | None = None
        self._outline: tuple[Mark, ...] = ()
        self._learning: Future[tuple[Recheck, tuple[str, ...]]] | None = None
        self._objection: Text | None = None

    @property
    def prompt(self) -> Prompt:
        with self._lock:
            self._collect()
            return self._asking() if self._wanted else self._afterwards()

    @property
    def last_picture(self) -> bytes | None:
        with self._lock:
            return self._lesson.files.get(self._done[-1]) if self._done else None

    def see(self, frame: Frame) -> None:
        with self._lock:
            self._collect()
            learning = self._learning
            if self._wanted:
                self._watch(frame)
        if learning and learning.done() and not learning.exception():
            learning.result()[0].see(frame)

    # The page's buttons. Each names the view that it was meant for, since a picture may just have been taken.

    def skip(self, view: str) -> None:
        with self._lock:
            if self._wanted[:1] == [view] and not syllabus.is_required(view):
                self._advance()

    def insist(self, view: str) -> None:
        with self._lock:
            if self._wanted[:1] == [view] and self._rejected and self._rejected[1].is_guess:
                self._take(self._rejected[0])

    def back(self) -> None:
        with self._lock:
            if self._wanted and self._done:
                self._ask_again(self._done[-1])

    def retry(self) -> None:
        """After the profile could not be saved."""
        with self._lock:
            if self.prompt.phase == "failed":
                self._learning = self._room.background.submit(self._finish, self._lesson)

    def _watch(self, frame: Frame) -> None:
        still_for_s = self._stillness.still_for_s(frame, self._clock.now_s())
        if not self._outline:
            corners = tuple(self._lesson.layout.corners_px)
            (height, width) = frame.picture.shape[:2]
            self._outline = (mark("target", corners, (width, height)),)
            self._stillness.look_at(corners, frame)
        if still_for_s is None:
            self._examined = False
            self._rejected = None
        elif still_for_s >= STILL_S and not self._examined:
            self._examined = True
            if objection := self._examine(frame):
                self._rejected = (frame, objection)
                self._objection = objection.reason
            else:
                self._take(frame)

    def _examine(self, frame: Frame) -> Objection | None:
        name = self._wanted[0]
        files = self._lesson.files
        view = View(frame.picture, self._lesson.layout)
        if name == "empty":
            return technical_fault(view, None)
        empty = View(self._lesson.picture("empty"), self._lesson.layout)
        if fault := technical_fault(view, empty):
            return fault

        def earlier(other: str) -> View:
            seen = View(self._lesson.picture(other), self._lesson.layout)
            seen.align(empty)
            return seen

        piece = syllabus.piece_in(name)
        bare = earlier("carpet") if "carpet" in files else empty
        last = next((other for other in reversed(self._done) if other in files), "")
        # A piece may look the same turned or on another side, so only its spot and its last pose count.
        same = [other for other in dict.fromkeys([last, f"{piece}/spot"]) if other in files]
        before = (
            earlier(last)
            if syllabus.piece_in(last) not in ("", piece) and syllabus.is_required(name)
            else None
        )
        return content_fault(view, bare, [earlier(other) for other in same], before)

    def _take(self, frame: Frame) -> None:
        self._lesson = self._lesson.with_picture(self._wanted[0], frame.picture)
        self._advance()

    def _advance(self) -> None:
        self._done.append(self._wanted.pop(0))
        self._rejected = self._objection = None
        piece = syllabus.piece_in(self._done[-1])
        if not self._wanted:
            self._learning = self._room.background.submit(self._finish, self._lesson)
        elif piece and piece != syllabus.piece_in(self._wanted[0]):
            # A head start. Whatever goes wrong here goes wrong again at the end, where it is dealt with.
            self._room.background.submit(self._learner.learn, self._lesson, [piece])

    def _ask_again(self, view: str, why: Text | None = None) -> None:
        self._done = [other for other in self._done if other != view]
        self._wanted.insert(0, view)
        files = {name: data for name, data in self._lesson.files.items() if name != view}
        self._lesson = replace(self._lesson, files=files)
        # The scene that gave the wrong picture must change first.
        self._learning = None
        self._rejected = None
        self._objection = why
        self._examined = True

    def _finish(self, lesson: Lesson) -> tuple[Recheck, tuple[str, ...]]:
        profile = self._learner.learn(lesson, lesson.layout.pieces)
        referee = self._room.referee_for(profile)
        self._room.profiles.save(profile)
        shown = [piece for piece in profile.piece_names if f"{piece}/spot" in self._done]
        weak = tuple(piece for piece in shown if not passes_its_own_lesson(referee, piece))
        return Recheck(referee, self._clock, self._labels), weak

    def _collect(self) -> None:
        error = self._learning.exception() if self._learning and self._learning.done() else None
        if isinstance(error, BadPictureError):
            self._ask_again(error.picture, Text("That picture taught nothing. Show it once more."))

    def _asking(self) -> Prompt:
        view = self._wanted[0]
        return Prompt(
            "showing",
            syllabus.request_for(view, self._label(syllabus.piece_in(view))),
            (Text("Then take your hands away. The picture is taken once all is still."),),
            self._objection,
            self._outline,
            view,
            (len(self._done), len(self._done) + len(self._wanted)),
            may_skip=not syllabus.is_required(view),
            may_insist=self._rejected is not None and self._rejected[1].is_guess,
        )

    def _afterwards(self) -> Prompt:
        if self._learning is None or not self._learning.done():
            meanwhile = Text("Meanwhile, put every piece on its spot for the self-check.")
            return Prompt("learning", Text("Learning the room…"), (meanwhile,))
        if error := self._learning.exception():
            why = error.text if isinstance(error, TablekeeperError) else Text("{reason}", reason=repr(error))
            return Prompt("failed", Text("The room could not be saved."), objection=why)
        recheck, weak = self._learning.result()
        prompt = replace(recheck.prompt, remarks=(Text("The room is saved."), *recheck.prompt.remarks))
        if not weak:
            return prompt
        labels = [self._label(piece) for piece in weak]
        objection = Text("The self-check misjudged pictures of: {pieces}. Show them again.", pieces=labels)
        return replace(prompt, objection=objection, weak=tuple(dict.fromkeys([*weak, *prompt.weak])))

    def _label(self, piece: str) -> object:
        return self._labels.get(piece, piece)


def passes_its_own_lesson(referee: Referee, piece: str) -> bool:
    """It must be taken for placed on its spot, and not when it is missing, fallen or open."""
    lesson = referee.profile.lesson
    bare = "carpet" if "carpet" in lesson.files else "empty"
    views = [f"{piece}/spot", bare, *lesson.views(piece, "lying")[:1], *lesson.views(piece, "open")]
    placed = (referee.judge(lesson.picture(view), [piece]).all_placed for view in views)
    return next(placed) and not any(placed)
