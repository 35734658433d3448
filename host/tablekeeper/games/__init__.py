"""The games. Each is one folder here that defines `GAME`; nothing outside it knows its name.

A game is pure: `protocol.Game` maps a state and an event to the next state, and a state to views, lights and
words. It has no clock, device or file, so any thread may call it. `values` holds what passes between a game
and the table, and each other module here describes a part that a game may do without.
"""

import importlib
import pkgutil
from functools import cache

from tablekeeper.games.protocol import AnyGame


@cache
def all_games() -> dict[str, AnyGame]:
    folders = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    games: list[AnyGame] = [importlib.import_module(f"{__name__}.{folder}").GAME for folder in folders]
    return {game.name: game for game in sorted(games, key=lambda game: game.menu_position)}
