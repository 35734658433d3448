"""The history's filters, as a page's address has them."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Query

from tablekeeper.records import parsing
from tablekeeper.records.selection import Selection, parse_day


async def _selection(
    first_day: Annotated[str, Query(alias="from")] = "",
    last_day: Annotated[str, Query(alias="to")] = "",
    game: str = "",
    # A form sends an empty field too.
    player: Annotated[str, Query(pattern=r"^[0-9]{0,18}$")] = "",
) -> Selection:
    return Selection(
        parse_day(first_day),
        parse_day(last_day),
        parsing.find_game(game).name if game else None,
        int(player) if player else None,
    )


Filtered = Annotated[Selection, Depends(_selection)]


def query_of(selection: Selection, **changes: object) -> str:
    """For a link that keeps the filters. It is empty, or begins with a question mark."""
    fields = {
        "from": selection.first_day,
        "to": selection.last_day,
        "game": selection.game,
        "player": selection.person,
        "removed": int(selection.removed),
    }
    query = urlencode({name: value for name, value in (fields | changes).items() if value})
    return f"?{query}" if query else ""
