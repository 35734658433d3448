"""A match that is about to deliver, and verdicts made to order."""

from tablekeeper.vision import CarpetVerdict, PieceVerdict, Verdict
from tests.support import packen_wirs

ARRIVE = {"do": "arrive", "seat": 0, "card": "a"}
HELPER = packen_wirs.helper(1)
UNDO = packen_wirs.UNDO
PAY = 2
LOOKS = {"stacked": "toppled", "in_doorway": "toppled", "upright_in_doorway": "misplaced"}


def header(*loads, **options):
    """Only deliveries are entered. The cards a, b and so on carry these loads, and a pays `PAY`."""
    loads = loads or (["dresser"], ["chair"], ["sofa"])
    edition = packen_wirs.edition(draws=(0, 0, 0, 0), pays=range(PAY, PAY + len(loads)))
    for card, pieces in zip(edition["furniture"], loads, strict=True):
        card["pieces"] = pieces
    return packen_wirs.header(edition=edition, referee_only=True, **options)


def square(x, y, side=40):
    return (x, y), (x + side, y), (x + side, y + side), (x, y + side)


def glimpsed(view="blocked", state="toppled", **pixels_along):
    """These pieces lie, each so far along from one place."""
    pieces = {name: PieceVerdict(state, (), outline=square(300 + x, 200)) for name, x in pixels_along.items()}
    return Verdict(view, square(160, 110, 560), None, pieces)


def seen(carpet="ok", **states):
    """A clear view. A piece that is `stacked` looks toppled on the carpet; any other topple is beside it.

    One `in_doorway` looks toppled across the left wall, and one `upright_in_doorway` misplaced there.
    """
    pieces = {}
    for number, (name, state) in enumerate(states.items()):
        spot = square(200 + 60 * number, 130)
        outline = {"absent": (), "on_carpet": square(440, 330), "stacked": square(450, 340)}.get(state, spot)
        outline = square(135, 400) if state.endswith("in_doorway") else outline
        offset = (-14.0, 1.0) if state == "misplaced" else None
        pieces[name] = PieceVerdict(LOOKS.get(state, state), spot, offset, None, outline)
    mat = carpet and CarpetVerdict(carpet, square(400, 290, 150), 180.0 if carpet == "turned" else 0.0)
    return Verdict("clear", square(160, 110, 560), mat, pieces)
