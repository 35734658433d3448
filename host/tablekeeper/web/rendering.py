"""Jinja2 set-up. A game's templates are found as `GAME/NAME.html`."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache, partial
from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.records.tables import table_title
from tablekeeper.web.seat_marks import seat_colour, seat_label, seat_mark, seat_points
from tablekeeper.web.viewer import Viewer
from tablekeeper.web.which_table import at_table

FOLDER = Path(__file__).parent
_KEPT_FRAGMENTS = 1024


@cache
def environment() -> Environment:
    of_games = {name: FileSystemLoader(game.folder / "templates") for name, game in all_games().items()}
    jinja = Environment(
        loader=ChoiceLoader([FileSystemLoader(FOLDER / "templates"), PrefixLoader(of_games)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.globals.update(games=all_games(), at_table=at_table, table_title=table_title)
    jinja.filters["names"] = lambda seats, players: [players[seat] for seat in seats]
    jinja.globals.update(
        seat_colour=seat_colour, seat_label=seat_label, seat_mark=seat_mark, seat_points=seat_points
    )
    # A feature joins the menu or the table's page by having a template in one of these folders.
    for folder in ("menu", "panels"):
        jinja.globals[folder] = [name for name in jinja.list_templates() if name.startswith(f"{folder}/")]
    return jinja


def render(template: str, viewer: Viewer, game: AnyGame | None = None, /, **context: object) -> str:
    """In a template, `_("…", fact=…)` translates a sentence and `say(text)` one that was made in Python."""
    translator = viewer.translator(game)
    kept = partial(_kept, viewer.language, viewer.plain_words, game)
    shared = {"_": translator, "say": translator.say, "viewer": viewer, "game": game, "kept": kept}
    return environment().get_template(template).render(shared | context)


def _kept(*key: Hashable, caller: Callable[[], str]) -> str:
    """`{% call kept(KEY…) %}` draws its body once. It may depend only on the key and the language."""
    slot = _slot(key)
    if not slot:
        slot.append(caller())
    return slot[0]


@lru_cache(maxsize=_KEPT_FRAGMENTS)
def _slot(key: Hashable) -> list[str]:
    return []


def page(template: str, viewer: Viewer, game: AnyGame | None = None, /, **context: object) -> HTMLResponse:
    return HTMLResponse(render(template, viewer, game, **context))
