"""Starting a match from the page."""

import asyncio
import unicodedata
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from tablekeeper.core.words import Text
from tablekeeper.records import parsing
from tablekeeper.records.store import StoredMatch
from tablekeeper.table.table import Table
from tablekeeper.web.bodies import EDITION_LIMIT_BYTES, Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.cookies import keep_cookie
from tablekeeper.web.failures import question
from tablekeeper.web.routes.virtual import WATCHING_PAUSE_S, prepare_virtual_match
from tablekeeper.web.start_page import start_page
from tablekeeper.web.viewer import Viewer, Viewing
from tablekeeper.web.which_table import at_table

_VIRTUAL_PLAYERS = 4
# The match that this browser started last. Only another browser is asked before it sets that one aside.
_STARTED_COOKIE = "started"

router = APIRouter(include_in_schema=False)


class _StartForm(Form):
    game: str
    players: tuple[str, ...]
    options: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    mode: Literal["real", "new_table", "virtual", "watch"] = "real"
    sure: bool = False


@router.get("/new")
def new_match(
    app: TheApp, hosted: AtTable, viewer: Viewing, game: str | None = None, saved: str | None = None
) -> Response:
    return start_page(app, hosted, viewer, game, saved)


@router.post("/page/start", max_body_size=EDITION_LIMIT_BYTES)
async def start(
    form: _StartForm, request: Request, response: Response, app: TheApp, hosted: AtTable, viewer: Viewing
) -> dict[str, str]:
    players = _names(form, viewer)
    header = parsing.parse_header(
        {"format": parsing.FORMAT, "game": form.game, "players": players, "options": form.options}
    )
    is_virtual = form.mode in ("virtual", "watch")
    if is_virtual:
        await prepare_virtual_match(hosted)
    await asyncio.to_thread(app.store.check_players, header)
    if form.mode == "new_table":
        hosted = await asyncio.to_thread(app.add_table)

    def start_unless_in_use(table: Table) -> StoredMatch:
        in_play = hosted.unfinished
        if in_play and not form.sure and request.cookies.get(_STARTED_COOKIE) != in_play.uuid:
            raise question(
                Text(
                    "{players} are playing at this table. Set their match aside, and take over its screens "
                    "and phones? It can be resumed from the history.",
                    players=in_play.match.header.players,
                )
            )
        return table.start(header, bench=is_virtual)

    stored = await hosted.change_match(start_unless_in_use)
    keep_cookie(response, _STARTED_COOKIE, stored.uuid)
    if form.mode == "watch":
        await asyncio.to_thread(hosted.virtual.play, stored.id, WATCHING_PAUSE_S)
    return {"go": at_table("/", hosted.name) if form.mode == "new_table" else "/"}


def _names(form: _StartForm, viewer: Viewer) -> list[str]:
    names = [unicodedata.normalize("NFC", name.strip()) for name in form.players if name.strip()]
    if form.mode in ("virtual", "watch") and not names:
        count = min(_VIRTUAL_PLAYERS, parsing.find_game(form.game).seats[-1])
        return [viewer.translator()("Player {number}", number=seat + 1) for seat in range(count)]
    return names
