"""Guided teaching: asks for each view, takes the picture when it is fit, learns, saves, and checks itself."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.rooms import self_check, syllabus
from tablekeeper.rooms.draft import Draft, DraftFolder
from tablekeeper.rooms.guide import Prompt
from tablekeeper.rooms.marks import Mark, mark
from tablekeeper.rooms.quality import Examiner, Objection
from tablekeeper.rooms.recheck import Recheck
from tablekeeper.rooms.shelf import Room
from tablekeeper.rooms.stillness import Stillness
from tablekeeper.vision import BadPictureError, teach

STILL_S = 1.0


@dataclass(frozen=True)
class _Learnt:
    recheck: Recheck
    misjudged: tuple[str, ...]
    # Views that the weak pieces lack.
    further: tuple[str, ...]


class TeachingSession:
    """Goes on with a draft. The profile that is in use stays until the new one has been learnt."""

    def __init__(
        self,
        draft: Draft,
        folder: DraftFolder,
        room: Room,
        clock: Clock,
        label: Callable[[str], object] = str,
    ) -> None:
        self._folder = folder
        self._room = room
        self._clock = clock
        self._label = label
        self._lock = threading.RLock()
        self._stillness = Stillness()
        self._examiner = Examiner()
        # The first frame of the present scene, until that scene has been examined.
        self._unexamined: Frame | None = None
        self._rejected: tuple[Frame, Objection] | None = None
        self._outline: tuple[Mark, ...] = ()
        self._learning: Future[_Learnt] | None = None
        self._objection: Text | None = None
        self._go_on_with(draft)

    @property
    def prompt(self) -> Prompt:
        with self._lock:
            self._collect()
            return self._asking() if self._draft.wanted else self._afterwards()

    @property
    def last_picture(self) -> bytes | None:
        draft = self._draft
        return draft.lesson.files.get(draft.done[-1]) if draft.done else None

    def see(self, frame: Frame) -> None:
        with self._lock:
            self._collect()
            learning = self._learning
            if self._draft.wanted:
                self._watch(frame)
        if learning and learning.done() and not learning.exception():
            learning.result().recheck.see(frame)

    # The page's buttons. Each names the view that it was meant for, since a picture may just have been taken.

    def skip(self, view: str) -> None:
        with self._lock:
            if self._draft.wanted[:1] == (view,) and not syllabus.is_required(view):
                self._go_on_with(self._draft.after(None))

    def insist(self, view: str) -> None:
        with self._lock:
            if self._draft.wanted[:1] == (view,) and self._rejected and self._rejected[1].is_guess:
                self._go_on_with(self._draft.after(self._rejected[0].picture))

    def back(self) -> None:
        with self._lock:
            if self._draft.wanted and self._draft.done:
                self._go_on_with(self._draft.asking_again(self._draft.done[-1]))

    def retry(self) -> None:
        """After the profile could not be saved."""
        with self._lock:
            if self.prompt.phase == "failed":
                self._go_on_with(self._draft)

    def _go_on_with(self, draft: Draft, why: Text | None = None) -> None:
        self._draft = draft
        self._folder.write(draft)
        # The scene that gave the last picture must change first.
        self._unexamined = None
        self._rejected = None
        self._objection = why
        self._learning = None if draft.wanted else self._room.background.submit(self._learn, draft)

    def _watch(self, frame: Frame) -> None:
        still_for_s = self._stillness.still_for_s(frame, self._clock.now_s())
        if not self._outline:
            corners = tuple(self._draft.lesson.layout.corners_px)
            self._outline = (mark("target", corners, frame.size_px),)
            self._stillness.look_at(corners, frame)
        if still_for_s is None:
            self._unexamined = frame
            self._rejected = None
        elif still_for_s >= STILL_S and self._unexamined:
            first = self._unexamined
            self._unexamined = None
            try:
                objection = self._examine(frame, first)
            except BadPictureError as error:
                self._ask_again(error)
                return
            if objection:
                self._rejected = (frame, objection)
                self._objection = objection.reason
            else:
                self._go_on_with(self._draft.after(frame.picture))

    def _examine(self, frame: Frame, first: Frame) -> Objection | None:
        lesson = self._draft.lesson
        view = self._draft.wanted[0]
        if view == "empty":
            return self._examiner.fault_of_empty(lesson, frame.picture, first.picture)
        last = next((other for other in reversed(self._draft.done) if other in lesson.files), "")
        # A piece may look the same turned or on another side, so only its spot and the last picture count.
        earlier = [name for name in {last, f"{syllabus.piece_in(view)}/spot"} if name in lesson.files]
        return self._examiner.fault_of(lesson, view, frame.picture, earlier)

    def _learn(self, draft: Draft) -> _Learnt:
        profile = teach(draft.lesson)
        referee = self._room.referee_for(profile)
        self._room.profiles.save(profile)
        shown = [piece for piece in profile.piece_names if f"{piece}/spot" in draft.done]
        misjudged, weak = self_check.weak_pieces(referee, shown)
        lacking = tuple(view for view in syllabus.further_views(weak) if view not in draft.done)
        if not lacking:
            self._folder.delete()
        return _Learnt(Recheck(referee, self._clock, self._label), tuple(misjudged), lacking)

    def _collect(self) -> None:
        if self._learning is None or not self._learning.done():
            return
        error = self._learning.exception()
        if isinstance(error, BadPictureError):
            self._ask_again(error)
        elif error is None and (further := self._learning.result().further):
            self._go_on_with(replace(self._draft, wanted=further))

    def _ask_again(self, error: BadPictureError) -> None:
        why = Text("That picture taught nothing. Show it once more.")
        self._go_on_with(self._draft.asking_again(error.picture), why)

    def _asking(self) -> Prompt:
        draft = self._draft
        view = draft.wanted[0]
        remarks = [Text("Then take your hands away. The picture is taken once all is still.")]
        if syllabus.is_further(view):
            remarks.append(Text("The camera needs to see a little more of this piece. Take the others out."))
        return Prompt(
            "showing",
            syllabus.request_for(view, self._label(syllabus.piece_in(view))),
            tuple(remarks),
            self._objection,
            self._outline,
            view,
            (len(draft.done), len(draft.done) + len(draft.wanted)),
            may_skip=not syllabus.is_required(view),
            may_insist=self._rejected is not None and self._rejected[1].is_guess,
        )

    def _afterwards(self) -> Prompt:
        if self._learning is None or not self._learning.done():
            return Prompt("learning", Text("Learning the room…"))
        if error := self._learning.exception():
            why = error.text if isinstance(error, TablekeeperError) else Text("{reason}", reason=repr(error))
            return Prompt("failed", Text("The room could not be saved."), objection=why)
        learnt = self._learning.result()
        prompt = learnt.recheck.prompt
        prompt = replace(prompt, remarks=(Text("The room is saved."), *prompt.remarks))
        if not learnt.misjudged:
            return prompt
        labels = [self._label(piece) for piece in learnt.misjudged]
        objection = Text("The self-check misjudged pictures of: {pieces}. Show them again.", pieces=labels)
        return replace(
            prompt, objection=objection, weak=tuple(dict.fromkeys([*learnt.misjudged, *prompt.weak]))
        )
