"""A match is its log. This is the log replayed, kept so that an event or an undo costs one step."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tablekeeper.core.words import Text
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Event, Outcome, Refusal, Undo
from tablekeeper.records.parsing import Header


@dataclass(frozen=True, eq=False)
class Step:
    """An event that still stands, and the state that it was applied to."""

    before: Any
    event: Event
    previous: "Step | None" = field(repr=False)


@dataclass(frozen=True, eq=False)
class Match:
    header: Header
    state: Any
    # The number of accepted events, undos included.
    seq: int = 0
    last_step: Step | None = None

    @staticmethod
    def begin(header: Header) -> "Match":
        return Match(header, header.game.start(len(header.players), header.options))

    @property
    def game(self) -> AnyGame:
        return self.header.game

    def after(self, event: Event) -> "Match":
        """Raises `Refusal`."""
        if not isinstance(event, Undo):
            step = Step(self.state, event, self.last_step)
            return replace(self, state=self.game.apply(self.state, event), seq=self.seq + 1, last_step=step)
        if self.last_step is None:
            raise Refusal("nothing_to_undo")
        return replace(self, state=self.last_step.before, seq=self.seq + 1, last_step=self.last_step.previous)

    @cached_property
    def outcome(self) -> Outcome:
        return self.game.outcome(self.state)

    def result(self, **further: object) -> dict[str, object]:
        """The public result."""
        outcome = self.outcome
        totals = {
            "finished": outcome.finished,
            "scores": list(outcome.scores),
            "winners": list(outcome.winners),
        }
        return {**totals, **further, **outcome.details}

    def explain(self, refusal: Refusal) -> Text:
        shared = {
            "nothing_to_undo": Text("There is nothing to undo."),
            "stale": Text(
                "The match moved on before this arrived. Look again, and repeat it if it is still wanted."
            ),
            "on_another_table": Text("That match is on another table. Go on with it there."),
            "too_long": Text("This match has as many entries as one may have. Start a new match."),
            "not_your_move": Text("That is not yours to do now. Wait until you are next."),
        }
        return shared.get(refusal.code) or self.game.explain(refusal, self.header.players)

    def describe_last(self) -> Text | None:
        """In public words, the event that an undo would cancel."""
        step = self.last_step
        return self.game.describe(step.before, step.event, self.header.players) if step else None

    def undo_passes_reveal(self) -> bool:
        return self.last_step is not None and self.game.reveals(self.last_step.before, self.last_step.event)
