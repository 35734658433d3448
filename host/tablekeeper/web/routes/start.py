"""Starting a match from the page."""

import asyncio
import unicodedata
from typing import Any, Literal

from fastapi import APIRouter, Response

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition, default_edition
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.virtual import WATCHING_PAUSE_S, prepare_virtual_match
from tablekeeper.web.viewer import Viewer, Viewing

_RECENT_MATCHES = 20
_VIRTUAL_PLAYERS = 4

router = APIRouter(include_in_schema=False)


class _StartForm(Form):
    game: str
    players: tuple[str, ...]
    options: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    mode: Literal["real", "virtual", "watch"] = "real"


@router.get("/new")
def new_match(
    app: TheApp, hosted: AtTable, viewer: Viewing, game: str | None = None, saved: str | None = None
) -> Response:
    return start_page(app, hosted, viewer, game, saved)


def start_page(
    app: App, hosted: HostedTable, viewer: Viewer, game_name: str | None = None, saved: str | None = None
) -> Response:
    recent = [summary for summary in app.store.summaries(_RECENT_MATCHES) if not summary.bench]
    usual = recent[0].header.game if recent else next(iter(all_games().values()))
    game = parsing.find_game(game_name) if game_name else usual
    earlier_options = (summary.header.options for summary in recent if summary.header.game is game)
    options = next(earlier_options, None) or game.options_model()
    editions = _editions(game, options, saved) if game.editions else []
    return page(
        "start.html",
        viewer,
        game,
        players=recent[0].header.players[: game.seats[-1]] if recent else (),
        known_names=sorted({name for summary in recent for name in summary.header.players}),
        options=options,
        editions=editions,
        unfinished=[summary for summary in recent if not summary.result["finished"]],
        supervisor=hosted.supervisor,
    )


def _editions(game: AnyGame, options: Record, wanted_key: str | None) -> list[Edition]:
    """The wanted one comes first, or else the one that was played last. An empty key is the default."""
    default = default_edition(game.name)
    saved = {s.key: s.edition for s in shelf.saved_editions() if s.edition and s.edition.game is game}
    offered = {**saved, "": default}
    last = Edition(game, getattr(options, default.part.option))
    if wanted_key in offered:
        first = offered[wanted_key]
    else:
        # By name, since it may have been corrected since.
        first = next((edition for edition in offered.values() if edition.name == last.name), last)
    return [first, *(edition for edition in offered.values() if edition is not first)]


@router.post("/page/start")
async def start(form: _StartForm, app: TheApp, hosted: AtTable, viewer: Viewing) -> dict[str, str]:
    players = _names(form, viewer)
    header = parsing.parse_header(
        {"format": parsing.FORMAT, "game": form.game, "players": players, "options": form.options}
    )
    is_virtual = form.mode != "real"
    if is_virtual:
        await prepare_virtual_match(app, hosted)
    stored = await hosted.change_match(lambda table: table.start(header, bench=is_virtual))
    if form.mode == "watch":
        await asyncio.to_thread(hosted.virtual.play, stored.id, WATCHING_PAUSE_S)
    return {"go": "/"}


def _names(form: _StartForm, viewer: Viewer) -> list[str]:
    names = [unicodedata.normalize("NFC", name.strip()) for name in form.players if name.strip()]
    if form.mode != "real" and not names:
        count = min(_VIRTUAL_PLAYERS, parsing.find_game(form.game).seats[-1])
        return [viewer.translator()("Player {number}", number=seat + 1) for seat in range(count)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(Text("Two players are called {name}. Add an initial to one.", name=twice))
    return names
