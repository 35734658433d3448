"""Giving cards their tags: decks, enrolment, and tables of tags.

A `Deck` is one physical copy of a game: its cards, and the tags that the database holds for them. Tags come
from a table (`tag_table`, `importing`), or from an `Enrolment` in one of the `enrolment_modes`. An enrolment
has no thread of its own: whoever holds the reader hands it each touch, and it saves each change at once.
"""
