"""Half-entered input, such as cards that wait for the call. It outlasts a restart and a change of match."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tablekeeper.games.protocol import AnyGame
from tablekeeper.records.database import Database
from tablekeeper.records.store import StoredMatch


def save_pending(database: Database, stored: StoredMatch, pending: object) -> None:
    row = stored.id, stored.match.seq, _adapter(stored.match.game).dump_json(pending).decode()
    with database.transaction() as connection:
        connection.execute("INSERT OR REPLACE INTO pending VALUES (?, ?, ?)", row)


def load_pending(database: Database, stored: StoredMatch) -> Any:
    game = stored.match.game
    rows = database.query(
        "SELECT input FROM pending WHERE match_id = ? AND seq = ?", stored.id, stored.match.seq
    )
    try:
        return _adapter(game).validate_json(rows[0]["input"]) if rows else game.idle
    except ValidationError:
        # It is not part of the log, so it must never keep a match from opening.
        return game.idle


@cache
def _adapter(game: AnyGame) -> TypeAdapter[Any]:
    return TypeAdapter(type(game.idle))
