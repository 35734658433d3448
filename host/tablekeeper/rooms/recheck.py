"""The short check of a camera that is set up again: its position first, then every piece on its spot."""

from collections.abc import Callable

import numpy as np

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.rooms.guide import Prompt
from tablekeeper.rooms.marks import carpet_hint, mark, marks_of, offsets, piece_hint, turned
from tablekeeper.rooms.stillness import Stillness
from tablekeeper.vision import Outline, Referee, Verdict
from tablekeeper.vision.arrays import Array, as_outline

_STILL_S = 0.4
_NEAR_SHIFT = 0.06  # of the box's width, as is the slant
_NEAR_SLANT = 0.015
_NEAR_ZOOM = 1.1
_NEAR_TURN_DEG = 6


class Recheck:
    def __init__(self, referee: Referee, clock: Clock, label: Callable[[str], object] = str) -> None:
        self._referee = referee
        self._clock = clock
        self._label = label
        self._stillness = Stillness()
        self._judged = False
        self._taught_shape = referee.profile.lesson.picture("empty").shape
        self.prompt = Prompt("checking", Text("Put the carpet in its place and every piece on its spot."))

    def see(self, frame: Frame) -> None:
        still_for_s = self._stillness.still_for_s(frame, self._clock.now_s())
        if still_for_s is None:
            self._judged = False
        elif still_for_s >= _STILL_S and not self._judged:
            self._judged = True
            verdict = self._referee.judge(frame.picture, self._referee.profile.piece_names)
            self._stillness.look_at(verdict.corners_px, frame)
            self.prompt = self._assess(verdict, frame.size_px)

    def _assess(self, verdict: Verdict, size_px: tuple[int, int]) -> Prompt:
        layout = self._referee.profile.lesson.layout
        (height, width) = self._taught_shape[:2]
        # A camera that gives another size keeps its width of view, and crops the top and bottom.
        taught = (np.array(layout.corners_px) - [width / 2, height / 2]) * size_px[0] / width + np.array(
            size_px
        ) / 2
        marks = (mark("target", as_outline(taught), size_px), *marks_of(verdict, size_px, self._label))
        if verdict.view == "lost":
            return Prompt("checking", Text("The box is not found. Bring it into the outline."), marks=marks)
        if moves := guidance(taught, verdict.corners_px, layout.width_mm):
            request = Text("Move the box or the camera until the box fills the outline.")
            return Prompt(
                "checking",
                request,
                tuple(moves),
                marks=(marks[0], mark("doubtful", verdict.corners_px, size_px)),
            )
        if verdict.view == "blocked":
            return Prompt("checking", Text("A hand or a stick is over the box."), marks=marks)
        wrong = {name: piece for name, piece in verdict.pieces.items() if piece.state != "placed"}
        hints = [carpet_hint(verdict.carpet)] if verdict.carpet and verdict.carpet.state != "ok" else []
        hints += [piece_hint(self._label(name), piece) for name, piece in wrong.items()]
        if not hints:
            return Prompt("passed", Text("The profile holds: the camera recognises everything."), marks=marks)
        request = Text(
            "The camera's position is good. Put the carpet in its place and every piece on its spot."
        )
        doubt = Text(
            "If they are there already, the profile does not hold. Add light, or show those pieces again."
        )
        weak = tuple(name for name, piece in wrong.items() if piece.state != "absent")
        return Prompt("checking", request, (*hints, doubt), marks=marks, weak=weak)


def guidance(taught_px: Array, seen_px: Outline, width_mm: float) -> list[Text]:
    """How the box lies otherwise than taught. Nothing if it is near enough."""
    taught, seen = (np.asarray(corners, float) @ [1, 1j] for corners in (taught_px, seen_px))
    width_px = (abs(taught[1] - taught[0]) + abs(taught[2] - taught[3])) / 2
    shift_mm = (seen.mean() - taught.mean()) * width_mm / width_px
    taught = taught - taught.mean()
    seen = seen - seen.mean()
    # The turn and zoom that fit best, as one complex factor.
    factor = np.vdot(taught, seen) / np.vdot(taught, taught)
    faults = offsets(shift_mm.real, shift_mm.imag, _NEAR_SHIFT * width_mm)
    if abs(turn_deg := -float(np.angle(factor, deg=True))) > _NEAR_TURN_DEG:
        faults.append(turned(turn_deg))
    moves = [Text("{piece}: {faults}", piece=Text("box"), faults=faults)] if faults else []
    if abs(factor) > _NEAR_ZOOM:
        moves.append(Text("Raise the camera by {percent}%.", percent=round(100 * (abs(factor) - 1))))
    elif abs(factor) < 1 / _NEAR_ZOOM:
        moves.append(Text("Lower the camera by {percent}%.", percent=round(100 * (1 - abs(factor)))))
    if np.abs(seen / factor - taught).max() > _NEAR_SLANT * width_px:
        moves.append(
            Text("The camera looks from another angle. Tilt it until the two outlines have one shape.")
        )
    return moves
