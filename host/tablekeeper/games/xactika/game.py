"""Joins Xactika's parts to the `Game` protocol."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from tablekeeper.core.words import Text
from tablekeeper.games import values
from tablekeeper.games.lesson import LessonPart
from tablekeeper.games.practice import PracticePart
from tablekeeper.games.protocol import Game
from tablekeeper.games.values import Event
from tablekeeper.games.xactika import events, inputs, rules, scoring, signals, view, virtual, words
from tablekeeper.games.xactika.chronicle import CHRONICLE, sheet
from tablekeeper.games.xactika.deck import DECK
from tablekeeper.games.xactika.events import CORRECTIONS, PLAYS, Options
from tablekeeper.games.xactika.inputs import Pending
from tablekeeper.games.xactika.state import State


class Xactika(Game[State, Options, Pending]):
    name = "xactika"
    title = Text("Xactika")
    seats = range(2, 11)
    options_model = Options
    events = (*PLAYS, *CORRECTIONS)
    corrections = CORRECTIONS
    idle = Pending()
    menu_position = 1
    chronicle = CHRONICLE
    plain_words = words.PLAIN_WORDS

    start = staticmethod(rules.start)
    apply = staticmethod(rules.apply)
    outcome = staticmethod(scoring.outcome)
    sheet = staticmethod(sheet)
    explain = staticmethod(words.explain)
    describe = staticmethod(words.describe)
    reading = staticmethod(inputs.reading)
    react = staticmethod(inputs.react)
    view = staticmethod(view.view)
    act = staticmethod(virtual.act)

    # On first use, since the bot loads NumPy and builds its tables.

    @cached_property
    def lesson(self) -> LessonPart:
        from tablekeeper.games.xactika.lesson import LESSON

        return LESSON

    @cached_property
    def practice(self) -> PracticePart:
        from tablekeeper.games.xactika.practice import PRACTICE

        return PRACTICE

    def fewest_wins(self, options: Options) -> bool:
        return options.variant == "low"

    def tallies(self, state: State) -> Sequence[values.Tally]:
        hits, tries = scoring.exact_bids(state)
        return [values.Tally("exact_bids", Text("Exact bids"), hits, tries)]

    def actor(self, state: State, event: Event) -> int | None:
        return state.round.turn if isinstance(event, events.Bid | events.Call | events.Play) else None

    def remarks(self, state: State, players: Sequence[str]) -> Sequence[Text]:
        return [words.accuse(revoke, players) for revoke in scoring.revokes(state)]

    def cards(self, options: Options) -> Mapping[str, Text]:
        return {
            card: Text(
                "ball ×{balls}, cube ×{cubes}, cone ×{cones}, star ×{stars}",
                **dict(zip(("balls", "cubes", "cones", "stars"), card, strict=True)),
            )
            for card in DECK
        }

    def lights(self, state: State, pending: Pending) -> Sequence[values.Light]:
        return signals.lights(view.view(state, pending, None))

    def cues(self, before: State, event: Event, after: State) -> Sequence[values.Cue]:
        return signals.cues(before, after)

    def piles(self, state: State, pending: Pending, seed: str) -> Sequence[values.Pile]:
        return virtual.piles(state, seed)
