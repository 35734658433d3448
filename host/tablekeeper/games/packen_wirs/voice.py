"""What the table says in Packen Wir's, made from the public view alone."""

from collections.abc import Iterator, Sequence

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import events
from tablekeeper.games.packen_wirs.view import View
from tablekeeper.games.values import Event, best_seats
from tablekeeper.games.voice import Line


class _Voice:
    def lines(self, before: View, event: Event, after: View, players: Sequence[str]) -> Sequence[Line] | None:
        if isinstance(event, events.CORRECTIONS):
            return None
        return [*_of_event(before, event, after, players), *_of_what_follows(before, after, players)]


def _of_event(before: View, event: Event, after: View, players: Sequence[str]) -> Iterator[Line]:
    delivery = after.delivery
    match event:
        case events.Load():
            said = Text(
                "{mover} is loaded with {card}",
                mover=after.movers[event.mover].label,
                card=after.named(event.card),
            )
            yield Line(Text("{what}.", what=said), is_detail=True, sound="read")
        case events.Move() | events.Lift() if floor := after.movers[event.mover].floor:
            mover = after.movers[event.mover].label
            yield Line(
                Text("{mover} is at floor {floor}.", mover=mover, floor=floor), is_detail=True, sound="read"
            )
        case events.Rest() if before.turn.mover:
            yield Line(
                Text("{mover} takes a break.", mover=before.movers[before.turn.mover].label), is_detail=True
            )
        case events.Ring() if delivery and delivery.floor:
            resident = after.resident(delivery.floor)
            yield Line(Text("Ding dong! {resident} opens the door.", resident=resident), sound="bell")
        case events.Ring() if before.is_at_a_door:
            yield Line(Text("Ding dong! Wrong door."), sound="bell")
        case events.Helper() if delivery:
            said = Text(
                "{player} and {helper} carry for {pay} marks each.",
                player=players[delivery.seat],
                helper=players[event.seat],
                pay=delivery.load.pay,
            )
            yield Line(said, sound="read")
        case events.Deliver(ok=True) if before.delivery:
            yield Line(Text("Delivered! {pay} marks each.", pay=before.delivery.load.pay), sound="coins")
        case events.Deliver():
            yield Line(Text("It failed, and pays nothing."), sound="refused")
        case events.Bonus():
            said = Text(
                "{player} gets a stair bonus of {coins}", player=players[before.seat], coins=event.coins
            )
            yield Line(Text("{what}.", what=said), sound="coins" if event.coins else "read")


def _of_what_follows(before: View, after: View, players: Sequence[str]) -> Iterator[Line]:
    if after.phase == "finished":
        return
    if before.delivery and not after.delivery and any(after.money):
        leaders = best_seats(after.money)
        yield Line(
            Text(
                "In the lead with {total} marks: {players}.",
                players=[players[seat] for seat in leaders],
                total=after.money[leaders[0]],
            ),
            is_detail=True,
        )
    player = players[after.seat]
    if after.phase == "helper" != before.phase and len(after.helpers) > 1:
        yield Line(Text("{player}, pick a helper.", player=player), is_detail=True)
    elif after.phase == "bonus" != before.phase:
        yield Line(Text("{player}, draw the stair bonus.", player=player), is_detail=True)
    # On the stairs the ring may go unsaid, so the next player is named at once, and not again at the ring.
    elif after.next_seat is not None and before.next_seat is None:
        yield Line(Text("{player} is next.", player=players[after.next_seat]), is_detail=True)
    elif (
        after.phase == "turn"
        and before.next_seat is None
        and (before.phase, before.seat) != ("turn", after.seat)
    ):
        yield Line(Text("{player} is next.", player=player), is_detail=True)


VOICE = _Voice()
