"""Xactika's sentences. None names a card that might be face down.

They avoid the word "turn", which the plain words use for a trick.
"""

from collections.abc import Mapping, Sequence

from tablekeeper.core.words import Text, Written
from tablekeeper.games.values import Event, Refusal
from tablekeeper.games.xactika import events
from tablekeeper.games.xactika.deck import is_card, value_of
from tablekeeper.games.xactika.state import Revoke, State

_SHAPES = {"ball": Text("ball"), "cube": Text("cube"), "cone": Text("cone"), "star": Text("star")}

_REFUSALS = {
    "match_over": Text("The match is over. Undo to go back, or start a new match."),
    "too_many_rounds": Text("A match has at most {most} rounds. Start a new match to play on."),
    "no_round": Text("No round is under way. Start the next round first."),
    "round_under_way": Text("This round is not over. Finish it, or enter how many tricks each player took."),
    "deal_due": Text("The deal is not complete. Scan the next card for {player}, or drop the scanned deal."),
    "bid_due": Text("The bids come first. Enter the bid of {player}."),
    "play_due": Text("It is time for a card. {player} plays next."),
    "call_due": Text("{player} has led and must call a suit first."),
    "winner_due": Text("More than one player may have taken this trick. Enter the call, or say who took it."),
    "out_of_turn": Text("{player} plays next. Wait for that card."),
    "cannot_have_won": Text(
        "No call would give {player} that trick, so someone else leads. If a card was misread, use “Fix”."
    ),
    "must_follow_any": Text(
        "Whichever suit was called, {player} can follow it. Take that card back and play one that does."
    ),
    "no_open_revoke": Text(
        "No such revoke is waiting for the table's answer. To take an answer back, undo it."
    ),
    "nothing_led": Text(
        "No card has been led. {player} leads, then calls. "
        "If the reader missed a card, use “Fix” to put it in."
    ),
    "deal_over": Text("The deal is over. To start this round afresh, use “Fix” and deal again."),
    "already_dealt": Text("That card has already been dealt. Deal the next one."),
    "no_such_card": Text("There is no such card. A card has 1 to 3 of each shape, such as 3121."),
    "no_such_shape": Text("There is no such suit. Call ball, cube, cone or star."),
    "no_such_seat": Text("There is no such seat. Seats count from 0 to {last}."),
    "already_played": Text(
        "{player} has already played {card} in this round. "
        "Check the card, or use “Fix” to replace the earlier one."
    ),
    "not_in_hand": Text(
        "{player} plays next, and was not dealt that card. Take it back. "
        "If the scan went wrong, use “Fix” to drop it."
    ),
    "must_follow": Text(
        "{player} can follow the call. Take that card back and play one with {shape} ×{count}."
    ),
    "no_bidding": Text("There are no bids in this variant. Just play."),
    "bid_out_of_range": Text("A bid is 0 to 8 tricks. Bid again."),
    "bids_total_eight": Text("The bids may not add up to 8. Choose another number."),
    "no_bid_to_change": Text("{player} has not bid in this round, so there is no bid to change."),
    "counts_not_eight": Text("Give a count for each of the {seats} players, adding up to 8 tricks."),
    "round_counted": Text("This round was scored from trick counts. Enter the counts again to change it."),
    "no_scanned_deal": Text("There is no scanned deal to drop. Just play on."),
    "adjustment_out_of_range": Text("Give 1 to {most} points, with a minus sign to take them away."),
    "not_played": Text("That card has not been played in this round. Choose one that has."),
    "no_such_place": Text(
        "The round has no such place yet. Choose a trick and position that it has reached."
    ),
    "no_room_for_card": Text("There is no room for another card there. Replace or remove one instead."),
    "trick_left_open": Text("That would leave a trick without a winner. Replace the card, or say who won."),
    "waiting_dropped": Text("The trick has changed."),
}


def shape_name(shape: object) -> Text:
    return _SHAPES[str(shape)]


def card_name(card: str) -> str:
    """As its face shows it, with the panel's signs for the shapes: nobody can read a code off a card."""
    counts = " ".join(sign + count for sign, count in zip("●■▲★", card, strict=True))
    return Written(f"{value_of(card)} ({counts})", aloud=str(value_of(card)))


def _named_cards(facts: Mapping[str, object]) -> dict[str, str]:
    cards = {key: str(facts.get(key)) for key in ("card", "by", "other")}
    return {key: card_name(card) for key, card in cards.items() if is_card(card)}


def explain(refusal: Refusal, players: Sequence[str]) -> Text:
    facts = {**refusal.facts, **_named_cards(refusal.facts)}
    if isinstance(seat := facts.get("seat"), int):
        facts["player"] = players[seat]
    if "shape" in facts:
        facts["shape"] = shape_name(facts["shape"])
    reason = Text(_REFUSALS[refusal.code].template, **facts)
    if not facts.get("dropped"):
        return reason
    return Text(
        "{reason} The cards that were waiting ({count}) were not counted: touch them again, in order.",
        reason=reason,
        count=facts["dropped"],
    )


_EVENTS = {
    "start_round": Text("Round {next_round} starts"),
    "deal": Text("A card is dealt to {player}"),
    "bid": Text("{player} bids {tricks}"),
    "play": Text("{player} plays {card}"),
    "lay": Text("{player} plays {card}"),
    "call": Text("{player} calls {shape}"),
    "finish": Text("The match is ended early"),
    "add_round": Text("A round is added"),
    "trick_winner": Text("{player} takes trick {trick}"),
    "round_tricks": Text("Tricks in round {round}: {counts}"),
    "insert_card": Text("{card} is put into trick {trick} at position {position}"),
    "move_card": Text("{card} is moved to trick {trick}, position {position}"),
    "replace_card": Text("{card} is replaced by {by}"),
    "remove_card": Text("{card} is taken out"),
    "change_call": Text("The call of trick {trick} becomes {shape}"),
    "swap_cards": Text("{card} and {other} change places"),
    "take_back": Text("{card} and all later cards go back to their hands"),
    "uphold_revoke": Text("The revoke of {player} in trick {trick} stands"),
    "dismiss_revoke": Text("The revoke of {player} in trick {trick} is dismissed as a misread"),
    "change_bid": Text("The bid of {player} becomes {tricks}"),
    "drop_deal": Text("The scanned deal is dropped"),
    "redeal": Text("Round {round} is dealt again"),
    "adjust": Text("The score of {player} changes by {points:+d}"),
}


def describe(before: State, event: Event, players: Sequence[str]) -> Text:
    facts = {"trick": before.round.trick_number, "seat": before.round.turn or 0}
    if isinstance(event, events.Call):
        facts["seat"] = before.round.open_trick.leader
    facts |= event.model_dump(exclude_none=True, exclude={"card"} if isinstance(event, events.Deal) else None)
    named: dict[str, object] = {"player": players[facts["seat"]], **_named_cards(facts)}
    if "shape" in facts:
        named["shape"] = shape_name(facts["shape"])
    if isinstance(event, events.RoundTricks):
        named["counts"] = [
            Text("{player} {count}", player=name, count=count)
            for name, count in zip(players, event.tricks, strict=True)
        ]
    numbers = {"round": len(before.rounds), "next_round": len(before.rounds) + 1}
    return Text(_EVENTS[event.do].template, **{**facts, **named, **numbers})


def accuse(revoke: Revoke, players: Sequence[str]) -> Text:
    return Text(
        "Revoke in round {round}, trick {trick}: "
        "{player} played {played}, but held {proof}, which followed the call.",
        round=revoke.round,
        trick=revoke.trick,
        player=players[revoke.seat],
        played=card_name(revoke.played),
        proof=card_name(revoke.proof),
    )
