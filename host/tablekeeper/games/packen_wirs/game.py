"""Joins the parts of Packen Wir's to the `Game` protocol."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from tablekeeper.core.words import Text
from tablekeeper.games import values
from tablekeeper.games.lesson import LessonPart
from tablekeeper.games.packen_wirs import (
    events,
    inputs,
    labels,
    rules,
    scoring,
    shortcuts,
    signals,
    view,
    virtual,
    words,
)
from tablekeeper.games.packen_wirs.camera import CAMERA
from tablekeeper.games.packen_wirs.chance import CHANCE
from tablekeeper.games.packen_wirs.chronicle import CHRONICLE, sheet
from tablekeeper.games.packen_wirs.editions import EDITIONS
from tablekeeper.games.packen_wirs.events import CORRECTIONS, PLAYS, Options
from tablekeeper.games.packen_wirs.landmarks import LANDMARKS
from tablekeeper.games.packen_wirs.pending import Pending
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.packen_wirs.voice import VOICE
from tablekeeper.games.practice import PracticePart
from tablekeeper.games.protocol import Game
from tablekeeper.games.values import Event

_OWN_MOVES = (events.Move, events.Lift, events.Rest, events.Ring, events.Pass, events.Helper)


class PackenWirs(Game[State, Options, Pending]):
    name = "packen-wirs"
    title = Text("Packen Wir's")
    seats = range(2, 6)
    options_model = Options
    events = (*PLAYS, *CORRECTIONS)
    corrections = CORRECTIONS
    idle = Pending()
    repeats_cards = True
    menu_position = 2
    # For the templates that are given no view.
    labels = labels

    camera = CAMERA
    chance = CHANCE
    chronicle = CHRONICLE
    voice = VOICE
    editions = EDITIONS
    landmarks = LANDMARKS

    start = staticmethod(rules.start)
    apply = staticmethod(rules.apply)
    outcome = staticmethod(scoring.outcome)
    sheet = staticmethod(sheet)
    explain = staticmethod(words.explain)
    describe = staticmethod(words.describe)
    reading = staticmethod(inputs.reading)
    react = staticmethod(inputs.react)
    lead_in = staticmethod(shortcuts.lead_in)
    follow_up = staticmethod(shortcuts.follow_up)
    offers = staticmethod(shortcuts.offers)
    view = staticmethod(view.view)
    piles = staticmethod(virtual.piles)
    act = staticmethod(virtual.act)

    @cached_property
    def lesson(self) -> LessonPart:
        from tablekeeper.games.packen_wirs.lesson import LESSON

        return LESSON

    @cached_property
    def practice(self) -> PracticePart:
        from tablekeeper.games.packen_wirs.practice import PRACTICE

        return PRACTICE

    def tallies(self, state: State) -> Sequence[values.Tally]:
        return [values.Tally("deliveries", Text("Clean deliveries"), *scoring.clean_carries(state))]

    def reveals(self, before: State, event: Event) -> bool:
        # At any ring the player looks at the chip. A draw from the bag could be tried again.
        return isinstance(event, events.Ring) or (isinstance(event, events.Bonus) and bool(event.bag_draws))

    def actor(self, state: State, event: Event) -> int | None:
        if isinstance(event, events.Arrive | events.ArriveUnlisted):
            return event.seat
        counted = isinstance(event, events.Bonus) and event.bag_draws is None
        return state.acting_seat if counted or isinstance(event, _OWN_MOVES) else None

    def remarks(self, state: State, players: Sequence[str]) -> Sequence[Text]:
        edition = labels.named(state.edition, state.edition.name)
        sticks = labels.STICKS[state.options.sticks]
        return [Text("Edition: {edition}. Carried with: {sticks}.", edition=edition, sticks=sticks)]

    def cards(self, options: Options) -> Mapping[str, Text]:
        return labels.tags(options.edition)

    def lights(self, state: State, pending: Pending) -> Sequence[values.Light]:
        return signals.lights(view.view(state, pending, None))

    def cues(self, before: State, event: Event, after: State) -> Sequence[values.Cue]:
        return signals.cues(view.view(before, self.idle, None), event, view.view(after, self.idle, None))
