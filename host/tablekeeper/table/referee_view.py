"""What the camera referee shows and offers the table. `delivery` makes it, and all others only read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tablekeeper.core.words import Text
from tablekeeper.games.values import Event
from tablekeeper.rooms.marks import Mark

Mood = Literal["plain", "good", "asking", "bad"]


@dataclass(frozen=True)
class Ruling:
    """The event that would end the carry one way, and the picture to keep with it."""

    event: Event
    picture: bytes | None
    is_simulated: bool


@dataclass(frozen=True)
class RefereeView:
    # `None` between deliveries, when there may still be a `warning`.
    headline: Text | None = None
    mood: Mood = "plain"
    warning: Text | None = None
    is_watching: bool = False
    carried: tuple[str, ...] = ()
    delivered: tuple[str, ...] = ()
    hints: tuple[Text, ...] = ()
    marks: tuple[Mark, ...] = ()
    # The pieces' states, while the scene stays as it was judged.
    states: Mapping[str, str] = field(default_factory=dict)
    # Until the payout. Any button stops it.
    seconds_left: int | None = None
    # Success or failure, if one press of OK would give it.
    proposal: bool | None = None
    # For success and for failure, whoever gives the verdict.
    rulings: Mapping[bool, Ruling] = field(default_factory=dict)
    # A blinking LED would look like movement in the box.
    holds_lights: bool = False

    @property
    def has_doubts(self) -> bool:
        """Whether OK alone is refused, since it would mean success."""
        is_uneasy = self.mood != "plain" or self.warning is not None
        return bool(self.rulings) and self.proposal is None and is_uneasy
