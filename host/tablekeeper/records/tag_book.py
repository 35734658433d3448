"""Which tag is which card."""

from collections.abc import Iterable
from dataclasses import dataclass

from tablekeeper.records.database import Database

DEFAULT_DECK = "main"


@dataclass(frozen=True)
class Tag:
    """With no game and card, a tag that the owner wants ignored."""

    uid: str
    game: str | None = None
    card: str | None = None
    deck: str | None = DEFAULT_DECK


class TagBook:
    """Reads the database each time, so that an import takes effect in a running server."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def find(self, uid: str) -> Tag | None:
        rows = self.database.query("SELECT uid, game, card, deck FROM tags WHERE uid = ?", uid)
        return Tag(*rows[0]) if rows else None

    def all(self) -> list[Tag]:
        return [
            Tag(*row) for row in self.database.query("SELECT uid, game, card, deck FROM tags ORDER BY uid")
        ]

    def ignored(self) -> list[str]:
        return [tag.uid for tag in self.all() if tag.game is None]

    def save(self, tag: Tag) -> None:
        self.change(save=[tag])

    def change(self, forget: Iterable[str] = (), save: Iterable[Tag] = ()) -> None:
        """All of it, or none. Forgetting comes first."""
        with self.database.transaction() as connection:
            connection.executemany("DELETE FROM tags WHERE uid = ?", [(uid,) for uid in forget])
            connection.executemany(
                "INSERT OR REPLACE INTO tags (uid, game, card, deck) VALUES (?, ?, ?, ?)",
                [(tag.uid, tag.game, tag.card, tag.deck) for tag in save],
            )
