"""The answers to "Why?" in practice. None names a chip that is face down."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import events, rules, words
from tablekeeper.games.packen_wirs.solo import carry_percent
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.practice import Objection
from tablekeeper.games.values import Event, Refusal

# The engine does not track hands, so these refusals are practice's own.
_MESSAGES = {
    "can_play": Text("You hold a card that can be played, so you may not pass."),
    "not_in_hand": Text("That card is not in your hand. Choose one that is."),
}
_ONE_OF_EACH = Text("In a turn you move one mover, with a number card, a lift card, or one of each.")
_LIFT = Text(
    "The lift runs from one floor to another. It does not stop on the stairs, or go up to the top floor."
)
_RULES = {
    "can_play": Text("You must move a mover if you can, even when that helps somebody else."),
    "off_the_path": Text(
        "A number card moves exactly that far, all up or all down. "
        "No steps may be left over at the entrance or the top floor (house rule)."
    ),
    "resting": Text("A break card stops a mover until the next turn of whoever played it."),
    "last_awake": Text("One mover must always stay awake, or the next player could do nothing."),
    "own_helper": Text("Furniture is carried by two players, with one stick each."),
    **dict.fromkeys(("other_mover", "second_number", "second_lift"), _ONE_OF_EACH),
    **dict.fromkeys(("no_lift_door", "same_floor", "lift_to_top"), _LIFT),
}
_ORDER = Text(
    "A turn goes in order: move a mover with cards from your hand, play a break if you wish, then ring."
)


def of_refusal(refusal: Refusal, players: Sequence[str]) -> Objection:
    message = _MESSAGES.get(refusal.code) or words.explain(refusal, players)
    return Objection(message, _RULES.get(refusal.code, _ORDER))


def of_event(before: State, event: Event) -> Text | None:
    match event:
        case events.Ring():
            return _of_ring(before, rules.apply(before, event))
        case events.Deliver() if before.delivery:
            return Text(
                "At a real table two players carry it with sticks. Here the computer draws the outcome by "
                "chance: this card succeeds {percent}% of the time. Success pays both; a failure pays "
                "nothing.",
                percent=carry_percent(before.delivery.load),
            )
        case events.Bonus():
            return Text(
                "This load reached a bonus floor without the lift, so the player alone draws from a bag of "
                "coins and worthless buttons, even after a failure."
            )
        case events.Load():
            return Text("An empty mover takes the cheapest furniture card left, and a new face-down chip.")
        case events.Pass():
            return Text("No card in that hand could be played. In practice, a pass draws a new hand.")
        case events.Rest():
            return _RULES["resting"]
    return None


def _of_ring(before: State, after: State) -> Text:
    floor = before.edition.floor_at(before.mover(before.turn.mover or "").space)
    if floor is None:
        return Text(
            "The mover is on the stairs, so it cannot have arrived. Ringing still earns a peek at its chip."
        )
    if after.delivery is None:
        return Text(
            "Its chip does not name floor {floor}. Only whoever rang has seen which it names.", floor=floor
        )
    if before.edition.floors[floor - 1].bonus_draws and not after.delivery.draws:
        return Text(
            "Its chip names floor {floor}. It rode the lift, so there is no stair bonus.", floor=floor
        )
    return Text("Its chip names floor {floor}, where it stands. A delivery follows.", floor=floor)
