"""Judges one picture of a taught room."""

from collections.abc import Callable, Iterable
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.core.errors import InputError
from tablekeeper.core.names import folded
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Array, Outline, Picture, Point, as_outline, transform
from tablekeeper.vision.finding import Finding, NotUpright, Upright, find_pieces
from tablekeeper.vision.glimpse import lying_pieces
from tablekeeper.vision.pictures import is_grey, without_colour
from tablekeeper.vision.piece import Piece
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.scene import EmptyRoom, Scene
from tablekeeper.vision.teaching import teach
from tablekeeper.vision.verdict import (
    CarpetState,
    CarpetVerdict,
    PieceState,
    PieceVerdict,
    Tolerances,
    Verdict,
)

_PAYOUT_CONFIDENCE = 0.95
"""A piece is `placed` only if it is at least this likely to stand as it was taught, shut."""
_OPEN_CONFIDENCE = 0.6
_COMPARABLE_TURN_DEG = 30


class Referee:
    """Make one for a profile and keep it. It remembers nothing from one picture to the next."""

    def __init__(self, profile: Profile, tolerances: Tolerances | None = None) -> None:
        self.profile, self.tolerances = profile, tolerances or Tolerances()
        empty = profile.lesson.picture("empty")
        self._room = EmptyRoom(
            profile.lesson.layout, without_colour(empty) if profile.grey else empty, profile.carpet
        )

    def judge(self, picture: Picture, expect: Iterable[str]) -> Verdict:
        """The verdict on the carpet and on each expected piece. Raises InputError for an unknown name.

        `picture` is a BGR array of any size. Expect every piece that should be in the box, also those
        delivered earlier: others are recognised only on their spots.
        """
        names = self.known_names(expect)
        if not self.profile.grey and is_grey(picture):
            return self._for_grey.judge(picture, names)
        scene = self._room.observe(without_colour(picture) if self.profile.grey else picture)
        if scene is None:
            return Verdict("lost")
        corners = _in_picture(self._room.floor.corners, scene)
        if scene.is_blocked:
            return Verdict("blocked", corners)
        findings = find_pieces(self.profile.pieces, names, scene)
        pieces = {name: self._piece(self.profile.pieces[name], findings[name], scene) for name in names}
        return Verdict("clear", corners, self._carpet(scene), pieces)

    def glimpser(self) -> Callable[[Picture, Iterable[str]], Verdict]:
        """Like `judge`, for the frames of one spell of work with hands and sticks.

        Its verdicts have only the pieces that lie: `toppled` if surely, `unsure` if perhaps.
        """
        scene: Scene | None = None

        def glimpse(picture: Picture, expect: Iterable[str]) -> Verdict:
            nonlocal scene
            seen = without_colour(picture) if self.profile.grey else picture
            before = scene
            scene = self._room.observe_again(seen, before) if before else self._room.observe(seen)
            return self._glimpsed(scene, before, self.known_names(expect)) if scene else Verdict("lost")

        return glimpse

    def _glimpsed(self, scene: Scene, before: Scene | None, names: list[str]) -> Verdict:
        pieces = {
            name: self._piece(self.profile.pieces[name], finding, scene)
            for name, finding in lying_pieces(self.profile.pieces, names, scene, before).items()
        }
        corners = _in_picture(self._room.floor.corners, scene)
        return Verdict("blocked" if scene.is_blocked else "clear", corners, None, pieces)

    def find_box(self, picture: Picture) -> Outline:
        """Its corners; empty unless the whole box is in the picture."""
        view = self._room.finder.find(picture)
        return as_outline(transform(self._room.floor.corners, view.to_picture)) if view else ()

    @cached_property
    def _for_grey(self) -> "Referee":
        return Referee(teach(self.profile.lesson, grey=True), self.tolerances)

    def known_names(self, expect: Iterable[str]) -> list[str]:
        """The names as the profile spells them, each once. Raises InputError for an unknown one."""
        loosely = {folded(name): name for name in self.profile.pieces}
        spelt = (name if name in self.profile.pieces else loosely.get(folded(name), name) for name in expect)
        names = list(dict.fromkeys(spelt))
        for name in names:
            if name not in self.profile.pieces:
                raise InputError(
                    Text(
                        "This room has no piece {name!r}. Choose from: {pieces}.",
                        name=name[:60],
                        pieces=self.profile.piece_names,
                    )
                )
        return names

    def _millimetres(self, offset_px: Array) -> Point:
        return as_outline(offset_px[None] / self._room.floor.px_per_mm)[0]

    def _carpet(self, scene: Scene) -> CarpetVerdict | None:
        carpet, sighting = self.profile.carpet, scene.carpet
        if carpet is None or sighting is None:
            return None
        target = _in_picture(carpet.outline(carpet.home), scene)
        if sighting.pose is None:
            return CarpetVerdict("unsure" if sighting.may_be_there else "missing", target)
        offset = self._millimetres(sighting.pose[:2] - carpet.home[:2])
        turns = [_anticlockwise_deg(turn_rad) for turn_rad in (sighting.pose[2], *sighting.rival_turns)]
        straight = [abs(turn) <= self.tolerances.carpet_deg for turn in turns]
        state: CarpetState = "unsure"
        if not any(straight):
            state = "turned"
        elif np.hypot(*offset) > self.tolerances.carpet_mm:
            state = "shifted"
        elif all(straight):
            state = "ok"
        outline = _in_picture(carpet.outline(sighting.pose), scene)
        return CarpetVerdict(state, target, round(turns[0] % 360, 1) % 360, offset, outline)

    def _piece(self, piece: Piece, finding: Finding, scene: Scene) -> PieceVerdict:
        target = _in_picture(piece.footprint, scene)
        outline = _in_picture(finding.outline, scene) if len(finding.outline) else ()
        if isinstance(finding, NotUpright):
            return PieceVerdict(finding.state, target, outline=outline)
        offset = self._millimetres(finding.foot - piece.foot)
        turn_deg = _anticlockwise_deg(finding.turn_rad)
        state: PieceState = "on_carpet" if self._on_carpet(finding.foot, scene) else "misplaced"
        if np.hypot(*offset) <= self.tolerances.piece_mm and abs(turn_deg) <= self.tolerances.piece_deg:
            state = _on_its_spot(finding, turn_deg)
        return PieceVerdict(state, target, offset, turn_deg, outline)

    def _on_carpet(self, foot: Array, scene: Scene) -> bool:
        if self.profile.carpet is None or scene.carpet is None or scene.carpet.pose is None:
            return False
        outline = self.profile.carpet.outline(scene.carpet.pose).astype(np.float32)
        return cv2.pointPolygonTest(outline, foot.tolist(), False) >= 0


def _on_its_spot(finding: Upright, turn_deg: float) -> PieceState:
    # Only a widened tolerance lets a piece get here that is too far turned to be compared.
    if finding.shut >= _PAYOUT_CONFIDENCE or abs(turn_deg) > _COMPARABLE_TURN_DEG:
        return "placed"
    return "open" if finding.opened >= _OPEN_CONFIDENCE else "unsure"


def _anticlockwise_deg(clockwise_rad: float) -> float:
    return round(float(180 - np.degrees(clockwise_rad)) % 360 - 180, 1)


def _in_picture(points: Array, scene: Scene) -> Outline:
    return as_outline(transform(points, scene.view.to_picture))
