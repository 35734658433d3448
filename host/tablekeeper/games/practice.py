"""The part by which a game is played alone against bots: `game.practice`.

A position is the engine's state with whatever else a table would hold, such as the hands. It follows from the
settings, the seed and the moves, so nothing has to be kept. The game draws it in `templates/practice.html`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tablekeeper.core.words import Text
from tablekeeper.games.values import Event, Refusal

LEARNER = 0


@dataclass(frozen=True)
class Setting:
    """Chosen before a practice. Listing every value also bounds the work that it can cause."""

    name: str
    label: Text
    choices: Mapping[str, Text | str]
    default: str


@dataclass(frozen=True)
class Advice:
    move: Event
    reason: Text


@dataclass(frozen=True)
class Objection:
    """What is wrong with a move, and the rule behind that."""

    message: Text
    why: Text


class PracticePart(Protocol):
    @property
    def summary(self) -> Text:
        """What the computer does in place of the table."""

    @property
    def settings(self) -> Sequence[Setting]: ...

    @property
    def moves(self) -> tuple[type[Event], ...]:
        """The events that a seat chooses. The others are dealt or drawn."""

    def start(self, settings: Mapping[str, str], seed: str) -> Any:
        """A position in which the learner moves."""

    def state(self, position: Any) -> Any: ...

    def turn(self, position: Any) -> int | None:
        """The seat that moves next, or `None` at the end."""

    def play(self, position: Any, move: Event) -> Any:
        """The position after the move and all that chance then does. Raises `Refusal`."""

    def pauses(self, position: Any) -> bool:
        """Whether the bots should wait, so that the learner sees what has just happened."""

    def view(self, position: Any, seat: int, players: Sequence[str]) -> Mapping[str, object]:
        """What the template gets: only what this seat may know."""

    def advise(self, position: Any) -> Advice:
        """The bot's move for the seat that is next, from what that seat may know."""

    def object_to(self, position: Any, refusal: Refusal, players: Sequence[str]) -> Objection: ...


def seats_setting(seats: range, default: int) -> Setting:
    return Setting("seats", Text("Players, you included"), {str(n): str(n) for n in seats}, str(default))


def bots_move(part: PracticePart, position: Any, learner: int = LEARNER) -> tuple[Any, list[Event]]:
    """Plays for the other seats, up to the learner's move, a pause or the end."""
    moves = []
    while part.turn(position) not in (learner, None):
        moves.append(part.advise(position).move)
        position = part.play(position, moves[-1])
        if part.pauses(position):
            break
    return position, moves
