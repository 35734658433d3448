"""Packen Wir's against bots, on the stand-in edition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import bot, cards, events, reasons, rules, solo, words
from tablekeeper.games.packen_wirs.pending import Pending
from tablekeeper.games.packen_wirs.solo import Position
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.packen_wirs.view import View, view
from tablekeeper.games.practice import Advice, Objection, PracticePart, seats_setting
from tablekeeper.games.values import Refusal


@dataclass(frozen=True)
class Attempt:
    """A way to play a card. The page offers refused ones too, so that the learner can ask why."""

    event: events.Move | events.Lift
    legal: bool


class _Practice:
    summary = Text(
        "The computer deals the transport cards and chips, and draws the outcome of each carry by chance. "
        "The building and the cards are a stand-in, not the published ones."
    )
    settings = (seats_setting(range(2, 6), default=3),)
    moves = (events.Move, events.Lift, events.Rest, events.Ring, events.Pass, events.Helper)

    play = staticmethod(solo.play)

    def start(self, settings: Mapping[str, str], seed: str) -> Position:
        return solo.start(int(settings["seats"]), seed)

    def state(self, position: Position) -> State:
        return position.state

    def turn(self, position: Position) -> int | None:
        return None if position.state.phase == "finished" else position.state.acting_seat

    def pauses(self, position: Position) -> bool:
        """After a ring or a delivery, so that each turn can be followed on the building."""
        return position.state.phase == "turn"

    def view(self, position: Position, seat: int, players: Sequence[str]) -> Mapping[str, object]:
        state = position.state
        hand = position.hands[seat]
        return {
            "view": _shown(view(state, Pending(), seat)),
            "options": state.options,
            "remarks": (),
            "hand": hand,
            "attempts": {card: _attempts(state, card) for card in hand if card != cards.BREAK},
            "chips": position.chips_known_to(seat),
            "story": _story(position, players),
        }

    def advise(self, position: Position) -> Advice:
        seat = position.state.acting_seat
        public = view(position.state, Pending(), None)
        return bot.advise(bot.Knowledge(public, position.hands[seat], position.chips_known_to(seat)))

    def object_to(self, position: Position, refusal: Refusal, players: Sequence[str]) -> Objection:
        return reasons.of_refusal(refusal, players)


def _shown(seen: View) -> View:
    """Every chip is dealt by the computer, so "chip noted" would only seem to mean that it was peeked at."""
    return replace(seen, movers={name: replace(mover, scanned=False) for name, mover in seen.movers.items()})


def _attempts(state: State, card: str) -> list[Attempt]:
    """Every legal one, and for each mover one for each cause of refusal."""
    found = []
    causes = set()
    for mover in state.movers:
        if mover.load is None or state.turn.mover not in (None, mover.name):
            continue
        for event in cards.attempts(state, card, mover.name):
            refusal = rules.refusal_of(state, event)
            if refusal is None or (refusal.code != "same_floor" and (mover.name, refusal.code) not in causes):
                found.append(Attempt(event, legal=refusal is None))
            causes.add((mover.name, refusal and refusal.code))
    return found


def _story(position: Position, players: Sequence[str]) -> list[list[tuple[Text, Text | None]]]:
    """The latest turns, newest first, as what happened and why. Loading ends the turn before it."""
    turns: dict[int, list[tuple[Text, Text | None]]] = {}
    for before, event in position.entries:
        if not isinstance(event, events.Chip):
            number = before.turn.number - isinstance(event, events.Load)
            told = words.describe(before, event, players), reasons.of_event(before, event)
            turns.setdefault(number, []).append(told)
    return list(turns.values())[::-1][: len(players)]


PRACTICE: PracticePart = _Practice()
