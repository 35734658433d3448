"""Judges one picture of a taught room."""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.core.errors import InputError
from tablekeeper.core.names import folded
from tablekeeper.core.words import Text
from tablekeeper.vision.arrays import Array, Outline, Picture, Point, as_outline, hull_of, transform
from tablekeeper.vision.carpet import FOUND, MAYBE_FOUND
from tablekeeper.vision.finding import Finding, Inventory
from tablekeeper.vision.pictures import is_grey, without_colour
from tablekeeper.vision.piece import Piece
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.scene import Scene, Stage
from tablekeeper.vision.verdict import (
    CarpetState,
    CarpetVerdict,
    PieceState,
    PieceVerdict,
    Tolerances,
    Verdict,
)

_HIDDEN = 0.75  # the share of the carpet's place that, once covered, may hide all of it


class Referee:
    """Make one for a profile and keep it. It remembers nothing from one picture to the next."""

    def __init__(self, profile: Profile, tolerances: Tolerances | None = None) -> None:
        self.profile, self.tolerances = profile, tolerances or Tolerances()
        empty = profile.lesson.picture("empty")
        self._stage = Stage(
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
        scene = self._stage.observe(without_colour(picture) if self.profile.grey else picture)
        if scene is None:
            return Verdict("lost")
        corners = _in_picture(self._stage.floor.corners, scene)
        inventory = Inventory(self.profile.pieces, names, scene.evidence)
        if inventory.blocked:
            return Verdict("blocked", corners)
        pieces = {
            name: self._piece(self.profile.pieces[name], inventory.findings[name], scene) for name in names
        }
        return Verdict("clear", corners, self._carpet(scene), pieces)

    @cached_property
    def _for_grey(self) -> "Referee":
        return Referee(self.profile.without_colour(), self.tolerances)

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
        return as_outline(offset_px[None] / self._stage.floor.px_per_mm)[0]

    def _carpet(self, scene: Scene) -> CarpetVerdict | None:
        carpet, sighting = self.profile.carpet, scene.carpet
        if carpet is None or sighting is None:
            return None
        target = _in_picture(carpet.outline(carpet.home), scene)
        if sighting.seen < FOUND:
            hidden = np.mean(scene.evidence.covered[carpet.mask] > 0) > _HIDDEN
            return CarpetVerdict("unsure" if hidden or sighting.seen >= MAYBE_FOUND else "missing", target)
        offset = self._millimetres(sighting.pose[:2] - carpet.home[:2])
        turns = [-np.degrees(carpet.least_turn(angle)) for angle in (sighting.pose[2], *sighting.rivals)]
        straight = [abs(turn) <= self.tolerances.carpet_deg for turn in turns]
        state: CarpetState = "unsure"
        if not any(straight):
            state = "turned"
        elif np.hypot(*offset) > self.tolerances.carpet_mm:
            state = "shifted"
        elif all(straight):
            state = "ok"
        outline = _in_picture(carpet.outline(sighting.pose), scene)
        return CarpetVerdict(state, target, round(float(turns[0]) % 360, 1) % 360, offset, outline)

    def _piece(self, piece: Piece, finding: Finding, scene: Scene) -> PieceVerdict:
        footprint = piece.foot + cv2.boxPoints(cv2.minAreaRect(piece.body.points)) * piece.body.floor_level
        target = _in_picture(footprint, scene)
        if finding.mask is None:
            return PieceVerdict("absent" if finding.kind == "nowhere" else "unsure", target)
        outline = _in_picture(hull_of(finding.mask), scene)
        if finding.fit is None:
            return PieceVerdict("toppled" if finding.kind == "fallen" else "unsure", target, outline=outline)
        foot = piece.body.foot(finding.fit.pose, scene.view.nadir)
        offset = self._millimetres(foot - piece.foot)
        turn = round(float(-np.degrees(finding.fit.pose[2]) + 180) % 360 - 180, 1)
        state: PieceState = "on_carpet" if self._on_carpet(foot, scene) else "misplaced"
        if np.hypot(*offset) <= self.tolerances.piece_mm and abs(turn) <= self.tolerances.piece_deg:
            state = finding.on_spot
        return PieceVerdict(state, target, offset, turn, outline)

    def _on_carpet(self, foot: Array, scene: Scene) -> bool:
        if self.profile.carpet is None or scene.carpet is None or scene.carpet.seen < FOUND:
            return False
        outline = self.profile.carpet.outline(scene.carpet.pose).astype(np.float32)
        return cv2.pointPolygonTest(outline, foot.tolist(), False) >= 0


def _in_picture(points: Array, scene: Scene) -> Outline:
    return as_outline(transform(points, scene.view.to_picture))
