"""Learns a room a piece at a time, so that a piece is learnt while the next is being shown."""

from collections.abc import Iterable
from dataclasses import replace

from tablekeeper.vision import Lesson, Profile, teach


class Learner:
    """Remembers what it has learnt, for as long as the pictures that it came from stay the same."""

    def __init__(self, known: Profile | None = None) -> None:
        self._known = dict.fromkeys(known.piece_names, known) if known else {}

    def learn(self, lesson: Lesson, pieces: Iterable[str]) -> Profile:
        """A profile of these pieces. Raises BadPictureError."""
        parts = {piece: self._part(lesson, piece) for piece in pieces}
        learnt = {piece: part.pieces[piece] for piece, part in parts.items()}
        return replace(next(iter(parts.values())), lesson=_only(lesson, list(parts)), pieces=learnt)

    def _part(self, lesson: Lesson, piece: str) -> Profile:
        own, known = _only(lesson, [piece]), self._known.get(piece)
        if known is None or _only(known.lesson, [piece]) != own:
            known = self._known[piece] = teach(own)
        return known


def _only(lesson: Lesson, pieces: list[str]) -> Lesson:
    files = {name: data for name, data in lesson.files.items() if name.rpartition("/")[0] in ("", *pieces)}
    return Lesson(lesson.layout.model_copy(update={"pieces": pieces}), files)
