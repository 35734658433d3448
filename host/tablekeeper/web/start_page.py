"""The form for a new match, filled in as the game was last played."""

from fastapi import Response

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition, default_edition
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewer

_RECENT_MATCHES = 20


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
