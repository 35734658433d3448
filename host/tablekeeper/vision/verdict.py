"""What the referee says about one picture, and the tolerances that it judges by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from tablekeeper.vision.arrays import Outline, Point

ViewState = Literal["clear", "blocked", "lost"]
CarpetState = Literal["ok", "turned", "shifted", "missing", "unsure"]
PieceState = Literal["placed", "on_carpet", "misplaced", "toppled", "open", "absent", "unsure"]


class Tolerances(BaseModel):
    """How far a piece may be from its spot, and the carpet from its place."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    piece_mm: float = Field(default=8, ge=1, le=50)
    piece_deg: float = Field(default=20, ge=1, le=180)
    carpet_mm: float = Field(default=10, ge=1, le=100)
    carpet_deg: float = Field(default=15, ge=1, le=180)


@dataclass(frozen=True)
class PieceVerdict:
    """Outlines are polygons in the pixels of the judged picture."""

    state: PieceState
    target: Outline
    """Where it should stand: its footprint on the floor."""
    offset_mm: Point | None = None
    """From its spot to where it stands, x right and y down in the box. Known if it is found upright."""
    turn_deg: float | None = None
    """Anticlockwise from the taught way, -180 to 180. Known if it is found upright."""
    outline: Outline = ()
    """Where it is seen; empty if it is not."""

    def as_json(self) -> dict[str, object]:
        return _without_gaps(state=self.state, offset_mm=self.offset_mm, turn_deg=self.turn_deg)


@dataclass(frozen=True)
class CarpetVerdict:
    state: CarpetState
    target: Outline
    """Where it should lie."""
    angle_deg: float | None = None
    """Anticlockwise from the taught way, 0 to 360. For a symmetric carpet, the smallest such turn."""
    offset_mm: Point | None = None
    outline: Outline = ()

    def as_json(self) -> dict[str, object]:
        return _without_gaps(state=self.state, angle_deg=self.angle_deg, offset_mm=self.offset_mm)


@dataclass(frozen=True)
class Verdict:
    """From `judge`, only a clear view has `pieces` and, if the room has one, `carpet`."""

    view: ViewState
    corners_px: Outline = ()
    """The box's corners in this picture, in the order in which they were clicked; empty if it is lost."""
    carpet: CarpetVerdict | None = None
    pieces: Mapping[str, PieceVerdict] = field(default_factory=dict)

    @property
    def all_placed(self) -> bool:
        """Whether the view is clear and every expected piece is placed. The carpet is not considered."""
        return self.view == "clear" and all(piece.state == "placed" for piece in self.pieces.values())

    def as_json(self) -> dict[str, object]:
        if self.view != "clear":
            return {"view": self.view}
        pieces = {name: piece.as_json() for name, piece in self.pieces.items()}
        return _without_gaps(view=self.view, carpet=self.carpet and self.carpet.as_json(), pieces=pieces)


def _without_gaps(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
