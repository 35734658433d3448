"""Draws that the table's screen makes for a game."""

from random import SystemRandom

from fastapi import APIRouter

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Record, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.store import Source
from tablekeeper.table.table import Refused, Table
from tablekeeper.web.bodies import Fields
from tablekeeper.web.routes.touches import on_table
from tablekeeper.web.services import Served

router = APIRouter(include_in_schema=False)


class _DrawForm(Record):
    times: int
    after: int


@router.post("/page/draw")
async def draw(fields: Fields, services: Served) -> None:
    form, stored = parsing.checked(_DrawForm, fields), on_table(services)
    part = stored.match.game.chance
    if part is None:
        raise InputError(Text("This game has nothing to draw."))

    def draw_and_log(table: Table) -> None:
        match = table.find(stored.id).match
        try:
            event = part.draw(match.state, form.times, SystemRandom())
        except Refusal as refusal:
            raise Refused(match, refusal) from refusal
        table.submit(stored.id, event, Source("http"), after=form.after)

    await services.ask(draw_and_log)
