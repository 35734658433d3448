"""Xactika against bots. The computer deals as a scanned deal, so the engine itself holds the hands."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from tablekeeper.core.words import Text
from tablekeeper.games.practice import LEARNER, Advice, Objection, PracticePart, Setting, seats_setting
from tablekeeper.games.values import Event, Refusal
from tablekeeper.games.xactika import bot, rules, words
from tablekeeper.games.xactika.deck import DECK, HAND_SIZE, count_of, value_of
from tablekeeper.games.xactika.events import Bid, Call, Deal, Options, Play, StartRound
from tablekeeper.games.xactika.pending import Pending
from tablekeeper.games.xactika.state import State
from tablekeeper.games.xactika.view import View, view

# The match, and the seed of its shuffles.
Position = tuple[State, str]

_SLIM_CHANCE = 0.1
_GOALS = {
    "high": Text("High: take the most tricks"),
    "low": Text("Low: take the fewest tricks"),
    "bid": Text("Bid: take exactly the tricks that you bid"),
}


def deal(state: State, cards: Iterable[str]) -> State:
    state = rules.apply(state, StartRound(scan=True))
    for card in cards:
        state = rules.apply(state, Deal(card=card))
    return state


def view_of_next(state: State) -> View:
    return view(state, Pending(), state.round.turn)


class _Practice:
    summary = Text("The computer shuffles and deals. Each bot sees only its own hand and the cards played.")
    settings = (
        Setting("variant", Text("How to win"), _GOALS, "high"),
        seats_setting(range(2, 11), default=4),
        Setting("rounds", Text("Rounds to play"), {"1": "1", "3": "3", "8": "8"}, "1"),
    )
    moves = (StartRound, Bid, Play, Call)

    def start(self, settings: Mapping[str, str], seed: str) -> Position:
        options = Options.model_validate({"variant": settings["variant"], "rounds": int(settings["rounds"])})
        return self.play((rules.start(int(settings["seats"]), options), seed), StartRound())

    def state(self, position: Position) -> State:
        return position[0]

    def turn(self, position: Position) -> int | None:
        state, _ = position
        return LEARNER if state.phase == "between" else state.round.turn

    def play(self, position: Position, move: Event) -> Position:
        state, seed = position
        if isinstance(move, StartRound):
            shuffle = Random(f"{seed}/{len(state.rounds)}")
            return deal(state, shuffle.sample(DECK, state.seats * HAND_SIZE)), seed
        return rules.apply(state, move), seed

    def pauses(self, position: Position) -> bool:
        tricks = position[0].round.tricks
        return bool(tricks) and tricks[-1].winner is not None

    def view(self, position: Position, seat: int, players: Sequence[str]) -> Mapping[str, object]:
        return {"view": view(position[0], Pending(), seat)}

    def advise(self, position: Position) -> Advice:
        state, _ = position
        if not state.in_round:
            return Advice(StartRound(), Text("There is no other move."))
        chosen = bot.decide(view_of_next(state))
        return Advice(chosen.move, _reason(chosen))

    def object_to(self, position: Position, refusal: Refusal, players: Sequence[str]) -> Objection:
        return Objection(_message(refusal, players), _rule_behind(position[0], refusal))


def _reason(chosen: bot.Decision) -> Text:
    if not chosen.deals:
        return Text("There is no other move.")
    outlook = Text(
        "Over {deals} guesses at the hidden hands, your tricks in this round came to {tricks:.1f} on "
        "average.",
        deals=chosen.deals,
        tricks=chosen.tricks_expected,
    )
    if isinstance(chosen.move, Bid):
        return Text("Bid {bid}. {outlook}", bid=chosen.move.tricks, outlook=outlook)
    if chosen.chance_of_this_trick < _SLIM_CHANCE:
        return Text(
            "{move} It will hardly take this trick, but it does best over the whole round. {outlook}",
            move=_card_or_call(chosen),
            outlook=outlook,
        )
    return Text(
        "{move} It takes this trick about {percent}% of the time. {outlook}",
        move=_card_or_call(chosen),
        percent=5 * round(20 * chosen.chance_of_this_trick),
        outlook=outlook,
    )


def _card_or_call(chosen: bot.Decision) -> Text:
    if not isinstance(chosen.move, Play):
        return Text("Call {shape}.", shape=words.shape_name(chosen.shape))
    value = value_of(chosen.move.card)
    if chosen.shape is None:
        return Text("Play the outlined {value}.", value=value)
    return Text(
        "Lead the outlined {value}, to call {shape}.", value=value, shape=words.shape_name(chosen.shape)
    )


def _message(refusal: Refusal, players: Sequence[str]) -> Text:
    # The table's own words for these speak of taking a card back, and of the reader.
    if refusal.code == "must_follow":
        shape = words.shape_name(refusal.facts["shape"])
        count = refusal.facts["count"]
        return Text("You must play a card with {shape} ×{count}.", shape=shape, count=count)
    if refusal.code in ("not_in_hand", "already_played"):
        return Text("That card is not in your hand. Choose one that is.")
    return words.explain(refusal, players)


def _rule_behind(state: State, refusal: Refusal) -> Text:
    current = state.round
    trick = state.round.open_trick
    if refusal.code == "must_follow" and trick.shape and current.turn is not None:
        return Text(
            "The call is {shape} ×{count}. Whoever holds a card with exactly that many must play one, "
            "and you hold {held}. Only a player who has none may play any card.",
            shape=words.shape_name(trick.shape),
            count=count_of(trick.cards[0], trick.shape),
            held=len(rules.legal_cards(current, current.turn)),
        )
    if refusal.code == "bids_total_eight":
        return Text(
            "The others have bid {total} in all, and there are 8 tricks. "
            "The dealer may not make the bids fit, so at least one player always misses.",
            total=sum(current.bids),
        )
    return Text(
        "A round goes in order: the deal, any bids, then eight tricks. "
        "In each, the leader plays a card from their hand and calls a suit, and the others follow."
    )


PRACTICE: PracticePart = _Practice()
