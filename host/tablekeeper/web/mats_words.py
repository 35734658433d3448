"""What the pages say about the seats' mats. No card is named, since it may lie face down."""

from collections.abc import Sequence

from tablekeeper.core.words import Text
from tablekeeper.table.seat_play import MatsView


def mats_trouble(mats: MatsView | None, players: Sequence[str]) -> Text | None:
    if mats is None:
        return None
    if mats.changed_mind is not None:
        player = players[mats.changed_mind]
        return Text("{player} took a card back and laid another. Which one counts?", player=player)
    if mats.missed is not None:
        return Text("The card of {player} was not read.", player=players[mats.missed])
    if mats.cluttered:
        return Text(
            "What lies on the mat of {names} cannot count. Take it all off, then lay one card.",
            names=[players[seat] for seat in mats.cluttered],
        )
    if mats.is_overdue and mats.early and not mats.needs_winner:
        return Text(
            "The card of {names} is waiting for its place. If the one before it is down, lay that again.",
            names=[players[seat] for seat in mats.early],
        )
    return None


def dead_reader(mats: MatsView | None, players: Sequence[str]) -> Text | None:
    if mats is None or not mats.dead:
        return None
    return Text("The reader at the seat of {player} does not work.", player=players[mats.dead[0]])
