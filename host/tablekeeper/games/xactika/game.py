"""Joins Xactika's parts to the `Game` protocol."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from tablekeeper.core.words import Text
from tablekeeper.games import values
from tablekeeper.games.lesson import LessonPart
from tablekeeper.games.practice import PracticePart
from tablekeeper.games.protocol import Game
from tablekeeper.games.values import Event
from tablekeeper.games.xactika import events, inputs, rules, scoring, shortcuts, signals, view, virtual, words
from tablekeeper.games.xactika.chronicle import CHRONICLE, sheet
from tablekeeper.games.xactika.deck import DECK
from tablekeeper.games.xactika.events import CORRECTIONS, PLAYS, Options
from tablekeeper.games.xactika.pending import Pending
from tablekeeper.games.xactika.plain_words import PLAIN_WORDS
from tablekeeper.games.xactika.seat_readers import SEAT_READERS
from tablekeeper.games.xactika.state import State
from tablekeeper.games.xactika.voice import VOICE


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
    voice = VOICE
    plain_words = PLAIN_WORDS
    phone_choices = ("own_count",)
    seat_readers = SEAT_READERS

    start = staticmethod(rules.start)
    apply = staticmethod(rules.apply)
    outcome = staticmethod(scoring.outcome)
    sheet = staticmethod(sheet)
    explain = staticmethod(words.explain)
    describe = staticmethod(words.describe)
    reading = staticmethod(inputs.reading)
    react = staticmethod(inputs.react)
    lead_in = staticmethod(shortcuts.lead_in)
    offers = staticmethod(shortcuts.offers)
    clarify = staticmethod(shortcuts.clarify)
    view = staticmethod(view.view)
    piles = staticmethod(virtual.piles)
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
        trick = state.round.open_trick
        match event:
            case events.Bid() | events.Play():
                return state.round.turn
            case events.Lay():
                return event.seat
            case events.Call():
                return trick.leader
            case events.TrickWinner(trick=None):
                # A claim cannot overrule the cards.
                could_have_won = state.phase == "winner" and event.seat in trick.possible_winners
                return event.seat if could_have_won or not trick.cards else None
        return None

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
