"""What a game provides. Every method is pure: no clock, device or unseeded randomness."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from tablekeeper.core.words import Text
from tablekeeper.games.camera import CameraPart
from tablekeeper.games.chance import ChancePart
from tablekeeper.games.chronicle import ChroniclePart
from tablekeeper.games.editions import EditionsPart
from tablekeeper.games.landmarks import LandmarksPart
from tablekeeper.games.lesson import LessonPart
from tablekeeper.games.practice import PracticePart
from tablekeeper.games.seat_readers import SeatReadersPart
from tablekeeper.games.values import (
    Card,
    Clarification,
    Cue,
    Event,
    Input,
    Light,
    Offer,
    Outcome,
    PendingT,
    Pile,
    Press,
    Reaction,
    Reading,
    Record,
    Refusal,
    SheetRow,
    Tally,
)
from tablekeeper.games.voice import VoicePart

StateT = TypeVar("StateT")
OptionsT = TypeVar("OptionsT", bound=Record)


class Game(ABC, Generic[StateT, OptionsT, PendingT]):
    name: str
    title: Text
    seats: range
    options_model: type[OptionsT]
    events: tuple[type[Event], ...]
    # The events that mend a mistake. Only they can be previewed, so no preview may depend on a secret.
    corrections: tuple[type[Event], ...] = ()
    # Half-entered input, when there is none.
    idle: PendingT
    # Whether the box holds several cards of one name.
    repeats_cards: bool = False
    # The names of the choices that a seated phone may make for its own seat.
    phone_choices: tuple[str, ...] = ()
    menu_position: int = 100
    # For each language, the terms that the "plain words" setting swaps.
    plain_words: Mapping[str, Mapping[str, str]] = MappingProxyType({})

    # What a game may do without
    camera: CameraPart | None = None
    chance: ChancePart | None = None
    chronicle: ChroniclePart | None = None
    editions: EditionsPart | None = None
    landmarks: LandmarksPart | None = None
    seat_readers: SeatReadersPart | None = None
    voice: VoicePart | None = None

    # These two are properties, so that a game can load its bots on first use.

    @property
    def lesson(self) -> LessonPart | None:
        return None

    @property
    def practice(self) -> PracticePart | None:
        return None

    @property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent

    # The rules

    @abstractmethod
    def start(self, seats: int, options: OptionsT) -> StateT: ...

    @abstractmethod
    def apply(self, state: StateT, event: Event) -> StateT:
        """The next state. Raises `Refusal`."""

    @abstractmethod
    def outcome(self, state: StateT) -> Outcome: ...

    @abstractmethod
    def sheet(self, state: StateT) -> Sequence[SheetRow]: ...

    def fewest_wins(self, options: OptionsT) -> bool:
        return False

    def tallies(self, state: StateT) -> Sequence[Tally]:
        """Each player's figures for the history, in a finished match."""
        return ()

    def reveals(self, before: StateT, event: Event) -> bool:
        """Whether the event showed a secret, so that undoing it should ask first."""
        return False

    def actor(self, state: StateT, event: Event) -> int | None:
        """The one seat that may send this event from its own phone now, if any."""
        return None

    # Words, all of them public

    @abstractmethod
    def explain(self, refusal: Refusal, players: Sequence[str]) -> Text:
        """Why, and what to do instead."""

    @abstractmethod
    def describe(self, before: StateT, event: Event, players: Sequence[str]) -> Text: ...

    def remarks(self, state: StateT, players: Sequence[str]) -> Sequence[Text]:
        """Lines for under the score sheet."""
        return ()

    # Input

    def cards(self, options: OptionsT) -> Mapping[str, Text]:
        """The names that a tag can stand for, in enrolment order, each with its label."""
        return {}

    def reading(self, state: StateT, pending: PendingT, card: str | None) -> Reading:
        """What this card on the pad means now. `None` asks about a tag that has no name yet."""
        return Reading.IGNORED

    def react(self, state: StateT, pending: PendingT, sensed: Input) -> Reaction[PendingT]:
        return Reaction(pending)

    # What people need not enter. A program or a transcript spells all of it out.

    def lead_in(self, state: StateT, event: Event) -> Sequence[Event]:
        """What must have happened before this event, such as the start of a round."""
        return ()

    def follow_up(self, state: StateT) -> Event | None:
        """The answer to a question that has only one."""
        return None

    def offers(self, state: StateT) -> Sequence[Offer]:
        """For the page, and for the panel's two arrows pressed together. Each is legal now."""
        return ()

    def clarify(self, state: StateT, correction: Event) -> Clarification:
        """Raises `Refusal`."""
        return Clarification(correction)

    # Output

    @abstractmethod
    def view(self, state: StateT, pending: PendingT, seat: int | None) -> object:
        """What the templates get: only what this seat may know, or for `None` what all may."""

    def lights(self, state: StateT, pending: PendingT) -> Sequence[Light]:
        return ()

    def cues(self, before: StateT, event: Event, after: StateT) -> Sequence[Cue]:
        return ()

    # The virtual table. The seed stands for the shuffles of the cards on it.

    def piles(self, state: StateT, pending: PendingT, seed: str) -> Sequence[Pile]:
        return ()

    @abstractmethod
    def act(self, state: StateT, pending: PendingT, seed: str) -> Card | Press | Event:
        """What the people at a virtual table do next, in a match that is not finished."""


AnyGame = Game[Any, Any, Any]
