"""The lobby: every table at a glance, and adding or closing one."""

import asyncio

from fastapi import APIRouter, Request, Response

from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.records.tables import LONGEST_TABLE_NAME, MAIN_TABLE
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import TheApp
from tablekeeper.web.failures import question
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing
from tablekeeper.web.which_table import at_table

router = APIRouter(include_in_schema=False)
open_router = APIRouter(include_in_schema=False)


class _TableForm(Form):
    name: str
    sure: bool = False


@open_router.get("/tables")
def lobby(app: TheApp, viewer: Viewing) -> Response:
    cards = [_card(hosted) for hosted in app.tables.values()]
    return page("lobby.html", viewer, cards=cards, main=MAIN_TABLE, longest_name=LONGEST_TABLE_NAME)


def _card(hosted: HostedTable) -> dict[str, object]:
    """Only what the table's public page shows too."""
    snapshot = hosted.loop.snapshot
    match = snapshot.stored.match if snapshot.stored else None
    return {
        "name": hosted.name,
        "game": match.game.title if match else None,
        "players": match.header.players if match else (),
        "outcome": match.outcome if match else None,
        "last_event": match.describe_last() if match else None,
        "bench": snapshot.stored is not None and snapshot.stored.bench,
        "faults": [health.detail for health in snapshot.health_for_play if not health.ok],
    }


@router.post("/page/tables/add")
def add_table(form: _TableForm, app: TheApp) -> dict[str, str]:
    if app.find_table(form.name):
        raise InputError(Text("There is a table {name} already. Choose another name.", name=form.name))
    return {"go": at_table("/", app.add_table(form.name.strip() or None).name)}


@router.post("/page/tables/close")
async def close_table(form: _TableForm, request: Request, app: TheApp) -> dict[str, str]:
    if hosted := app.find_table(form.name):
        if (in_play := hosted.unfinished) and not form.sure:
            raise question(
                Text(
                    "{players} are playing at this table. Close it? Their match can be resumed at another.",
                    players=in_play.match.header.players,
                )
            )
        await asyncio.to_thread(app.close_table, hosted)
        sessions = request.app.state.sessions
        for key in [key for key in sessions if key[0] is hosted]:
            del sessions[key]
    return {"go": at_table("/tables", MAIN_TABLE)}
