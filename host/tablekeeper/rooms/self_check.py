"""Tries a new profile on its lesson's own pictures, to find the pieces that it knows too little of."""

from collections.abc import Sequence
from dataclasses import replace

from tablekeeper.vision import Referee


def weak_pieces(referee: Referee, pieces: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those whose own pictures are misjudged, and all that would gain from further pictures."""
    misjudged = _misjudged(referee, pieces)
    weak = {*misjudged, *_hard_to_tell_fallen(referee, pieces)}
    return misjudged, [piece for piece in pieces if piece in weak]


def _misjudged(referee: Referee, pieces: Sequence[str]) -> list[str]:
    """Each must be taken for placed on its spot, and not when it is missing, fallen or open."""
    lesson = referee.profile.lesson
    bare = referee.judge(lesson.picture("carpet" if "carpet" in lesson.files else "empty"), pieces).pieces

    def passes(piece: str) -> bool:
        views = [f"{piece}/spot", *lesson.views(piece, "lying")[:1], *lesson.views(piece, "open")]
        placed = (referee.judge(lesson.picture(view), [piece]).all_placed for view in views)
        return next(placed) and not any(placed) and piece in bare and bare[piece].state != "placed"

    return [piece for piece in pieces if not passes(piece)]


def _hard_to_tell_fallen(referee: Referee, pieces: Sequence[str]) -> list[str]:
    """Each is shown its fall as if that had not been taught, since a real fall will not be the taught one."""
    profile = referee.profile
    standing = {name: replace(piece, lying=piece.lying[:0]) for name, piece in profile.pieces.items()}
    untaught = Referee(replace(profile, pieces=standing), referee.tolerances)

    def is_seen(piece: str, view: str) -> bool:
        found = untaught.judge(profile.lesson.picture(view), [piece]).pieces.get(piece)
        return found is not None and found.state == "toppled"

    return [
        piece
        for piece in pieces
        if not all(is_seen(piece, view) for view in profile.lesson.views(piece, "lying")[:1])
    ]
