"""The person at the jig, as the tests see them."""

from dataclasses import dataclass
from typing import Literal, Protocol

from tablekeeper.core.clock import Clock
from tablekeeper.jig.results import Outcome

_LOOK_EVERY_S = 0.02


@dataclass(frozen=True)
class Request:
    """What to lay down. `number` is the tag's place in the run, a height in mm, a pile's size, or a seat."""

    kind: Literal["reference", "tag", "height", "empty", "pile", "seat", "every_seat"]
    number: int = 0


class Operator(Protocol):
    def ask(self, request: Request) -> None:
        """Also forgets any earlier press, which was not an answer to this."""

    def pressed_start(self) -> bool:
        """Whether start has been pressed since the last look."""

    def show(self, outcome: Outcome | None) -> None:
        """Lights the lamp for a result, or with None puts the lamps out for the next test."""


def ask_and_wait(operator: Operator, request: Request, clock: Clock) -> None:
    operator.ask(request)
    while not operator.pressed_start():
        clock.sleep(_LOOK_EVERY_S)
