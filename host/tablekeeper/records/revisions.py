"""Tells whoever keeps figures in memory, in any process, how far back they have changed."""

import sqlite3


def note_change(connection: sqlite3.Connection, match_id: str | None = None) -> None:
    """To that match's share of the figures, or with none to any match's."""
    connection.execute(
        "INSERT INTO revisions (since) VALUES (coalesce((SELECT started_at FROM matches WHERE id = ?), ''))",
        (match_id,),
    )
