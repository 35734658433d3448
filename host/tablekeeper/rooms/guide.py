"""What the room's page shows while it leads a person through something."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from tablekeeper.core.words import Text
from tablekeeper.rooms.marks import Mark

if TYPE_CHECKING:
    from tablekeeper.devices.camera.frames import Frame


@dataclass(frozen=True)
class Prompt:
    phase: Literal["showing", "learning", "checking", "passed", "failed"]
    request: Text
    remarks: tuple[Text, ...] = ()
    objection: Text | None = None
    marks: tuple[Mark, ...] = ()
    # The picture that is wanted, by its name in the lesson, and how many of how many have been taken.
    view: str | None = None
    progress: tuple[int, int] = (0, 0)
    may_skip: bool = False
    may_insist: bool = False
    # Pieces that would gain from being shown again.
    weak: tuple[str, ...] = ()


class Guide(Protocol):
    @property
    def prompt(self) -> Prompt: ...

    def see(self, frame: "Frame") -> None: ...
