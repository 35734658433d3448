"""What the table says in Xactika, made from the public view alone."""

from collections.abc import Iterator, Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.values import Event
from tablekeeper.games.voice import Line
from tablekeeper.games.xactika import events
from tablekeeper.games.xactika.deck import HAND_SIZE
from tablekeeper.games.xactika.view import TrickView, View
from tablekeeper.games.xactika.words import shape_name

# More than that would still be read out while the next round is dealt.
_MOST_IN_STANDINGS = 4


class _Voice:
    def lines(self, before: View, event: Event, after: View, players: Sequence[str]) -> Sequence[Line] | None:
        if _mends(before, event):
            return None
        return [
            *_of_event(before, event, after, players),
            *_of_trick(before, after, players),
            *_of_round(before, after, players),
        ]


def _mends(before: View, event: Event) -> bool:
    """Without a reader, two of the corrections are the ordinary way to keep score."""
    if isinstance(event, events.TrickWinner):
        return before.turn is None or event.trick not in (None, before.trick_number)
    if isinstance(event, events.RoundTricks):
        return before.turn is None
    return isinstance(event, events.CORRECTIONS)


def _of_event(before: View, event: Event, after: View, players: Sequence[str]) -> Iterator[Line]:
    match event:
        case events.StartRound():
            yield Line(Text("Round {round}.", round=after.rounds_begun), is_detail=True)
        case events.Deal() if after.phase != "deal":
            yield Line(Text("The deal is complete."), sound="read")
        case events.Bid():
            said = Text("{player} bids {tricks}", player=players[before.turn or 0], tricks=event.tricks)
            yield Line(Text("{what}.", what=said), is_detail=True, sound="read")
            if after.phase == "bid" and after.forbidden_bid is not None:
                yield Line(
                    Text(
                        "{player} may not bid {tricks}.",
                        player=players[after.dealer],
                        tricks=after.forbidden_bid,
                    )
                )
        case events.Call():
            trick = next(trick for trick in reversed(after.tricks) if trick.shape)
            yield Line(_call(event.shape, trick.count or 0), sound="read")
        case events.AddRound():
            yield Line(Text("There will be one more round."), sound="read")
    for revoke in after.open_revokes:
        if revoke not in before.open_revokes:
            said = Text(
                "{player} could have followed the call in trick {trick}. The table decides.",
                player=players[revoke.seat],
                trick=revoke.trick,
            )
            yield Line(said, sound="refused")


def _call(shape: str, count: int) -> Text:
    if count == 1:
        return Text("One {shape}.", shape=shape_name(shape))
    return {
        "ball": Text("{count} balls.", count=count),
        "cube": Text("{count} cubes.", count=count),
        "cone": Text("{count} cones.", count=count),
        "star": Text("{count} stars.", count=count),
    }[shape]


def _closed(view: View) -> list[TrickView]:
    return [trick for trick in view.tricks if trick.closed]


def _of_trick(before: View, after: View, players: Sequence[str]) -> Iterator[Line]:
    if before.turn is None or before.rounds_begun != after.rounds_begun:
        return
    for trick in _closed(after)[len(_closed(before)) :]:
        seat = trick.best_seat or 0
        yield Line(Text("{player} takes the trick.", player=players[seat]), sound="won")
        bid = after.bids[seat]
        if after.turn is not None and bid is not None and after.tricks_won[seat] - bid in (0, 1):
            is_met = after.tricks_won[seat] == bid
            yield Line(
                Text("That meets the bid.") if is_met else Text("That is one too many."), is_detail=True
            )
    if after.phase == "winner" != before.phase and after.trick_number == HAND_SIZE:
        yield Line(Text("Who took the last trick?"), sound="read")


def _of_round(before: View, after: View, players: Sequence[str]) -> Iterator[Line]:
    if len(after.sheet) <= len(before.sheet) or after.phase == "finished":
        return
    sign = 1 if after.options.variant == "low" else -1
    order = sorted(range(len(players)), key=lambda seat: sign * after.totals[seat])
    leaders = [seat for seat in order if after.totals[seat] == after.totals[order[0]]]
    yield Line(
        Text(
            "After round {round}, in the lead with {total}: {players}.",
            round=len(after.sheet),
            players=[players[seat] for seat in leaders],
            total=after.totals[order[0]],
        ),
        sound="coins",
    )
    if rest := order[len(leaders) : _MOST_IN_STANDINGS]:
        places = [
            Text("{player} with {total}", player=players[seat], total=after.totals[seat]) for seat in rest
        ]
        yield Line(Text("Then {places}.", places=places), is_detail=True)
    yield Line(Text("{player} deals.", player=players[after.next_dealer]), is_detail=True)


VOICE = _Voice()
