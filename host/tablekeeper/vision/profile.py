"""A taught room."""

from dataclasses import dataclass

from tablekeeper.vision.carpet import Carpet
from tablekeeper.vision.lesson import Lesson
from tablekeeper.vision.piece import Piece


@dataclass(frozen=True)
class Profile:
    """What `teach` has learnt, with the `lesson` that it learnt from. The other fields are the referee's."""

    lesson: Lesson
    carpet: Carpet | None
    pieces: dict[str, Piece]
    grey: bool

    @property
    def piece_names(self) -> list[str]:
        return list(self.pieces)

    @property
    def has_carpet(self) -> bool:
        return self.carpet is not None
