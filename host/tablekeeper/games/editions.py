"""The part by which a game lets owners describe their own copy: `game.editions`.

An edition is a record with a `name` and some lists of rows. It is the value of one of the game's options.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from tablekeeper.core.words import Text

Paper = Literal["a4", "letter"]
Say = Callable[[Text], str]


@dataclass(frozen=True)
class Column:
    key: str
    label: Text
    # A "rise" is stored as a running total, but typed as the difference from the row before.
    kind: Literal["text", "number", "rise", "names"]
    # What the stored value means, for the comments of a file.
    comment: Text
    # What an empty field of the page stands for.
    if_blank: str = ""


@dataclass(frozen=True)
class Section:
    """One list of rows."""

    key: str
    title: Text
    hint: Text
    columns: tuple[Column, ...]


class EditionsPart(Protocol):
    @property
    def option(self) -> str:
        """The name of the option that holds the edition."""

    @property
    def default(self) -> Any:
        """Its type is the model of every edition."""

    @property
    def sections(self) -> Sequence[Section]: ...

    def title(self, edition: Any) -> Text: ...

    def summary(self, edition: Any) -> Text: ...

    def pdf(self, edition: Any, paper: Paper, say: Say) -> bytes:
        """Everything that is needed to play it."""
