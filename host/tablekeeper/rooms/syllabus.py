"""The pictures that teach a room, in order, and how each is asked for."""

from collections.abc import Collection, Sequence

from tablekeeper.core.words import Text

_FURTHER = ("standing-1", "lying-2")


def first_views(pieces: Sequence[str], opening: Collection[str]) -> list[str]:
    return [
        f"{piece}/{pose}"
        for piece in pieces
        for pose in ("spot", *(["open"] if piece in opening else []), "lying-1")
    ]


def further_views(pieces: Sequence[str]) -> list[str]:
    """For pieces that the self-check finds weak."""
    return [f"{piece}/{pose}" for piece in pieces for pose in _FURTHER]


def is_further(view: str) -> bool:
    return view.rpartition("/")[2] in _FURTHER


def piece_in(view: str) -> str:
    return view.rpartition("/")[0]


def is_required(view: str) -> bool:
    return view == "empty" or view.endswith("/spot")


def request_for(view: str, label: object) -> Text:
    return {
        "empty": Text("Empty the box, also of its carpet."),
        "carpet": Text("Lay the carpet in the middle, the right way round."),
        "spot": Text("{piece}: put it on its spot, shut, as the only piece in the box.", piece=label),
        "open": Text("{piece}: leave it on its spot, and open a door or drawer.", piece=label),
        "standing-1": Text("{piece}: stand it in the middle, shut.", piece=label),
        "lying-1": Text("{piece}: lay it on its back in the middle, shut.", piece=label),
        "lying-2": Text("{piece}: lay it on its side.", piece=label),
    }[view.rpartition("/")[2]]
