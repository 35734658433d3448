"""The part by which a game tells the history what happened: `game.chronicle`. All of it is public."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tablekeeper.core.words import Text


@dataclass(frozen=True)
class Progress:
    """In rounds, deliveries or whatever the game scores."""

    scored: int
    planned: int


@dataclass(frozen=True)
class Partnership:
    """Two seats tried something together."""

    seats: tuple[int, int]
    ok: bool


class ChroniclePart(Protocol):
    # Whether `partnerships` can ever find one.
    has_partners: bool

    def variant(self, options: Any) -> Text:
        """What tells this way of playing from the others, in a few words."""

    def progress(self, state: Any) -> Progress: ...

    def whereabouts(self, progress: Progress) -> Text:
        """Where an unfinished match stands."""

    def partnerships(self, state: Any) -> Sequence[Partnership]: ...

    def highlights(self, state: Any, players: Sequence[str]) -> Sequence[Text]:
        """True sentences about what has been scored, the most telling first. A tie names everyone in it."""
