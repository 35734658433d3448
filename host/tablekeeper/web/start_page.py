"""The form for a new match, filled in as the game was last played."""

from fastapi import Response

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition, default_edition
from tablekeeper.editions.likeliest import editions_of, likeliest_options
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.records import parsing
from tablekeeper.records.roster import Roster
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewer

_RECENT_MATCHES = 20
_REGULARS = 24


def start_page(
    app: App, hosted: HostedTable, viewer: Viewer, game_name: str | None = None, saved: str | None = None
) -> Response:
    roster = Roster(app.store.database)
    recent = [
        roster.as_known(summary) for summary in app.store.summaries(_RECENT_MATCHES) if not summary.bench
    ]
    tables_by_match = app.tables_by_match()
    # With several tables, the latest players of all are most likely sitting at another.
    here = [each for each in recent if len(app.tables) == 1 or tables_by_match.get(each.id) == hosted.name]
    usual = (here or recent)[0].header.game if recent else next(iter(all_games().values()))
    game = parsing.find_game(game_name) if game_name else usual
    return page(
        "start.html",
        viewer,
        game,
        players=here[0].header.players[: game.seats[-1]] if here else (),
        regulars=[player.name for player in roster.regulars(_REGULARS)],
        known_names=[player.name for player in roster.everyone()],
        options=likeliest_options(app.store, game),
        editions=_editions(app, game, saved),
        unfinished=[summary for summary in recent if not summary.result["finished"]],
        in_play=hosted.unfinished,
        tables_by_match=tables_by_match,
        supervisor=hosted.supervisor,
    )


def _editions(app: App, game: AnyGame, wanted_key: str | None) -> list[Edition]:
    """The wanted one comes first, or else the likeliest. An empty key is the game's default."""
    editions = editions_of(app.store, game)
    if wanted_key is None or not editions:
        return editions
    by_key = {saved.key: saved.edition for saved in shelf.saved_editions()} | {"": default_edition(game.name)}
    return sorted(editions, key=lambda edition: edition != by_key.get(wanted_key))
