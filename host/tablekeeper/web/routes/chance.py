"""Draws that the table's screen makes for a game."""

from random import SystemRandom

from fastapi import APIRouter

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Refusal
from tablekeeper.records.store import Source
from tablekeeper.table.table import Refused, Table
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, match_on

router = APIRouter(include_in_schema=False)


class _DrawForm(Form):
    times: int
    after: int


@router.post("/page/draw")
async def draw(form: _DrawForm, hosted: AtTable) -> None:
    stored = match_on(hosted)
    part = stored.match.game.chance
    if part is None:
        raise InputError(Text("This game has nothing to draw."))

    def draw_and_log(table: Table) -> None:
        match = table.current(stored.id, form.after).match
        try:
            event = part.draw(match.state, form.times, SystemRandom())
        except Refusal as refusal:
            raise Refused(match, refusal) from refusal
        table.submit(stored.id, event, Source("http"), spelt_out=False)

    await hosted.ask(draw_and_log)
