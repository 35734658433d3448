"""What passes between a game and the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from tablekeeper.core.words import Text

PendingT = TypeVar("PendingT")


class Record(BaseModel):
    """Stored data. Only its shape is checked here; whether a value is allowed is for the rules."""

    # Each validator is built on first use, since an evening uses few of them.
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)


class Event(Record):
    """An entry of the log. Each subclass fixes `do` to its own name."""

    do: str


class Undo(Event):
    do: Literal["undo"] = "undo"


class Finish(Event):
    """Ends a match early. The scores stand as they are."""

    do: Literal["finish"] = "finish"


class Refusal(Exception):
    """A well-formed event that the rules do not allow now. Its facts must be public."""

    def __init__(self, code: str, **facts: object) -> None:
        super().__init__(code)
        self.code = code
        self.facts = facts


@dataclass(frozen=True)
class Outcome:
    finished: bool
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    details: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class SheetRow:
    """One line of the score sheet. The rows add up to the scores."""

    label: Text
    points: tuple[int, ...]
    # By seat, what the live sheet shows beside the points, such as the bid.
    details: Mapping[int, Text] = field(default_factory=dict)
    # The seats that took part, where not all did, and whether it came off, where it could fail.
    seats: tuple[int, ...] | None = None
    ok: bool | None = None


@dataclass(frozen=True)
class Tally:
    """By seat, how often something was tried and how often it came off. `name` is stored, so it stays."""

    name: str
    label: Text
    hits: tuple[int, ...]
    tries: tuple[int, ...]


@dataclass(frozen=True)
class Card:
    """A tagged card or chip crossed the pad, or was laid on a seat's own reader."""

    name: str
    seat: int | None = None


@dataclass(frozen=True)
class Press:
    """A button of the panel: ball, cube, cone, star, up, down or ok."""

    button: str


@dataclass(frozen=True)
class Choice:
    """A touch on the page that is only part of an event."""

    name: str
    value: str | int | None = None
    # Whom it is about. From a phone, this is always its own seat.
    seat: int | None = None


@dataclass(frozen=True)
class Settled:
    """An event that came whole, from the page or a program, has just been accepted."""

    event: Event


Input = Card | Press | Choice | Settled


class Reading(Enum):
    """What a tag on the pad means right now."""

    IGNORED = auto()
    FACE_UP = auto()
    FACE_DOWN = auto()


@dataclass(frozen=True)
class Reaction(Generic[PendingT]):
    """The `events` are legal, in order. `refusal` says why the rest of the input came to nothing."""

    pending: PendingT
    events: tuple[Event, ...] = ()
    refusal: Refusal | None = None
    # How many of the last events are cards that were read earlier, and waited for this input.
    waited: int = 0


Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Light:
    place: str
    colour: Colour
    pattern: Literal["steady", "blink", "pulse"] = "steady"


@dataclass(frozen=True)
class Cue:
    """Shown once and never replayed: a sound, or lights held for so many seconds each."""

    sound: Literal["read", "refused", "won", "finished"] | None = None
    steps: tuple[tuple[tuple[Light, ...], float], ...] = ()


@dataclass(frozen=True)
class Pile:
    """Cards that lie on the virtual table, ready to be slid over its pad."""

    # What it is called, or the seat whose hand it is.
    owner: Text | int
    cards: tuple[str, ...]
    face_down: bool = False
    # Whether one of them can be played now, and those that the rules would not allow.
    is_due: bool = True
    barred: tuple[str, ...] = ()


@dataclass(frozen=True)
class Offer:
    """Something that the table seldom wants, and so is asked about before it is done."""

    event: Event
    label: Text
    question: Text
    # The game's own board has a button for it already.
    is_on_board: bool = False


@dataclass(frozen=True)
class Clarification:
    """A correction as the table most likely means it, and a question if it could mean another."""

    event: Event
    question: Text | None = None
    # By seat, the correction that this answer makes of it.
    answers: tuple[Event, ...] = ()


def best_seats(scores: tuple[int, ...], *, fewest_wins: bool = False) -> tuple[int, ...]:
    best = min(scores) if fewest_wins else max(scores)
    return tuple(seat for seat, score in enumerate(scores) if score == best)
