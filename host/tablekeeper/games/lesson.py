"""The part by which a game is taught: `game.lesson`.

Each step is a position of the game's practice and asks for one move, which the engine judges.
The game's `templates/teaching_sheet.html` is its page for printing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tablekeeper.core.words import Text


@dataclass(frozen=True)
class Step:
    title: Text
    text: Text
    task: Text
    # The learner is whichever seat moves next in it.
    position: Any
    praise: Text
    # Asked of the position after the move and the others' answer.
    is_met: Callable[[Any], bool] = lambda position: True
    # For a move that is legal, but misses the point.
    nudge: Text | None = None


class LessonPart(Protocol):
    @property
    def steps(self) -> Sequence[Step]: ...

    def example(self, options: Any) -> Any:
        """The position that the teaching sheet shows, for a table that plays with these options."""

    def answer(self, position: Any) -> Any:
        """What the other seats do after the learner's move."""
