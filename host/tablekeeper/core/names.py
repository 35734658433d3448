"""Comparing names that people type."""

import unicodedata


def folded(name: str) -> str:
    """The same whatever the letter case, the width of the characters, or the spaces around it."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def name_key(name: str) -> str:
    """The one rule for names of players and tables: two with the same key are the same name."""
    return " ".join(folded(name).split())
