"""The pictures that teach a room, in order, and how each is asked for."""

from collections.abc import Collection, Sequence

from tablekeeper.core.words import Text

_ON_THE_FLOOR = ("standing-1", "standing-2", "standing-3", "lying-1", "lying-2")


def views_of(pieces: Sequence[str], opening: Collection[str]) -> list[str]:
    return [
        f"{piece}/{pose}"
        for piece in pieces
        for pose in ("spot", *(["open"] if piece in opening else []), *_ON_THE_FLOOR)
    ]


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
        "standing-2": Text("{piece}: turn it by a third of a turn.", piece=label),
        "standing-3": Text("{piece}: turn it by another third.", piece=label),
        "lying-1": Text("{piece}: lay it on its back.", piece=label),
        "lying-2": Text("{piece}: lay it on its side.", piece=label),
    }[view.rpartition("/")[2]]
