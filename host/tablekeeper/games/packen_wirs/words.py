"""Refusals and entries in words. None names a chip that is face down."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import events, labels, rules
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event, Refusal

_REFUSALS = {
    "match_over": Text("The match is over. Undo to go back, or start a new match."),
    "load_due": Text("A mover is waiting for furniture. Load the cheapest card first."),
    "card_due": Text("{player} is to play. Play a number or lift card, or pass."),
    "ring_due": Text("{player} has played a card. Ring the doorbell to end the turn."),
    "referee_only": Text("This match is only refereed. Say who delivers, and which furniture card."),
    "helper_due": Text("{player} has arrived, and must pick a helper first."),
    "verdict_due": Text("The furniture is being carried. Say whether it was delivered."),
    "bonus_due": Text("{player} draws the stair bonus first. Enter the coins."),
    "no_such_seat": Text("There is no such seat. Seats count from 0 to {last}."),
    "no_such_floor": Text("This house has no such floor. Its floors are 1 to {last}."),
    "no_such_space": Text("This house has no such space. Its spaces are 0 to {last}."),
    "no_such_mover": Text("There is no such mover. Choose red, blue or green."),
    "no_such_card": Text("This edition has no such furniture card. Check the card and the edition."),
    "no_such_number": Text("A number card moves 1 to 7 spaces. Check the card."),
    "card_used": Text("That furniture card has left the pile already. Take another."),
    "not_cheapest": Text("The cheapest furniture goes first. Take a card that pays {pay}."),
    "already_loaded": Text("{mover} has furniture already. Load another mover."),
    "not_loaded": Text("{mover} has no furniture card yet. Load it first."),
    "out_of_play": Text("{mover} has nothing left to carry and is out of play. Choose another mover."),
    "already_scanned": Text("The chip of {mover} is noted already. If it was misread, use “Fix”."),
    "not_scanned": Text("No chip is noted for {mover}, so there is none to forget."),
    "whose_chip": Text("Whose chip is that? Pick its mover, then slide it again."),
    "no_chip_due": Text("No mover is waiting for a chip. If one was misread, use “Fix”."),
    "other_mover": Text("One mover a turn: go on with {mover}, or ring."),
    "resting": Text("{mover} is on a break until the next turn of {player}."),
    "second_number": Text("Only one number card a turn. Ring to end this turn first."),
    "second_lift": Text("Only one lift card a turn. Ring to end this turn first."),
    "off_the_path": Text("That would take {mover} off the stairs. Choose another way, mover or card."),
    "no_lift_door": Text("{mover} is not at a lift door. Walk to a floor first."),
    "same_floor": Text("The lift has to go to another floor. Choose one, or play another card."),
    "lift_to_top": Text("The lift does not go up to the top floor. Take the stairs."),
    "last_awake": Text("{mover} is the only mover awake, and cannot take a break. Just ring."),
    "wrong_chip": Text("{mover} is not at the flat on that chip. Ring without showing it."),
    "card_useless": Text("No mover can use that card now. Play another, or pass."),
    "card_waiting": Text("A card is waiting. Finish playing it, or take it back."),
    "card_unfinished": Text("Pick the mover and where it goes. To take the card back, press OK again."),
    "mover_due": Text("Pick the mover first."),
    "own_helper": Text("It takes two to carry. {player} must pick another player."),
    "coins_out_of_range": Text("The bonus is 0 to {most} coins, one at most for each draw. Count again."),
    "pay_out_of_range": Text("A card pays 0 to {most} marks. Type its pay again."),
    "has_arrived": Text("{mover} has arrived. Undo the ring first."),
    "adjustment_out_of_range": Text("Give 1 to {most} marks, with a minus sign to take them away."),
}


def explain(refusal: Refusal, players: Sequence[str]) -> Text:
    return Text(_REFUSALS[refusal.code].template, **_named(dict(refusal.facts), players))


def _named(facts: dict[str, object], players: Sequence[str]) -> dict[str, object]:
    if isinstance(seat := facts.get("seat"), int):
        facts["player"] = players[seat]
    if isinstance(mover := facts.get("mover"), str):
        facts["mover"] = labels.MOVERS[mover]
    return facts


_EVENTS = {
    "load": Text("{mover} is loaded with {card}"),
    "chip": Text("The chip of {mover} is noted"),
    "lift": Text("{player} takes {mover} by lift to floor {floor}"),
    "rest": Text("{player} gives {mover} a break"),
    "pass": Text("{player} passes"),
    "arrive": Text("{player} arrives with {card}"),
    "arrive_unlisted": Text("{player} arrives with furniture that pays {pay}"),
    "helper": Text("{player} helps to carry"),
    "finish": Text("The match is ended early"),
    "forget_chip": Text("The chip of {mover} is forgotten"),
    "place": Text("{mover} is put on space {space}"),
    "adjust": Text("The money of {player} changes by {marks:+d}"),
}


def describe(before: State, event: Event, players: Sequence[str]) -> Text:
    facts: dict[str, object] = {"seat": before.acting_seat, "mover": before.turn.mover}
    facts |= event.model_dump(exclude={"floor"} if isinstance(event, events.Chip) else {"chip"})
    if isinstance(event, events.Load | events.Arrive):
        facts["card"] = labels.named(before.edition, event.card)
    sentence = _EVENTS.get(event.do) or _by_result(before, event)
    return Text(sentence.template, **{**_named(facts, players), **sentence.facts})


def _by_result(before: State, event: Event) -> Text:
    match event:
        case events.Move(steps=steps) if steps > 0:
            return Text("{player} moves {mover} up {steps}")
        case events.Move(steps=steps):
            return Text("{player} moves {mover} down {steps}", steps=-steps)
        case events.Deliver(ok=True) if before.delivery:
            return Text("Delivered: each carrier earns {pay}", pay=before.delivery.load.pay)
        case events.Deliver():
            return Text("The delivery failed, and pays nothing")
        case events.Bonus(bag_draws=None):
            return Text("{player} gets a stair bonus of {coins}")
        case events.Bonus():
            return Text("{player} gets a stair bonus of {coins} from the bag on screen (draws: {bag_draws})")
    if arrival := rules.apply(before, event).delivery:
        return Text("{player} rings, and {mover} has arrived on floor {floor}", floor=arrival.floor)
    return Text("{player} rings, and {mover} has not arrived")
