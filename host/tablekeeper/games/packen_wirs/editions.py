"""How an owner describes a copy of this game."""

from tablekeeper.core.words import Text
from tablekeeper.games.editions import Column, EditionsPart, Paper, Say, Section
from tablekeeper.games.packen_wirs import labels
from tablekeeper.games.packen_wirs.edition import STAND_IN, Edition

_FLOORS = Section(
    "floors",
    Text("Floors, from the bottom up"),
    Text(
        "Count the moves that a pawn makes to reach each floor from the one below, or from the entrance. "
        "A level stretch is one move. Give floor 1 a 0 if the movers start on it."
    ),
    (
        Column("resident", Text("Resident"), "text", Text("who lives in this floor's flat")),
        Column(
            "space",
            Text("Steps from below"),
            "rise",
            Text("its place on the path, where the entrance is 0 and each step or level stretch adds 1"),
        ),
        Column(
            "bonus_draws",
            Text("Bonus draws"),
            "number",
            Text("draws from the bag for a load that came by the stairs, or 0"),
            if_blank="0",
        ),
    ),
)
_FURNITURE = Section(
    "furniture",
    Text("Furniture cards"),
    Text(
        "List each card's pieces with commas, the lowest of the stack first. "
        "For the camera, give every piece a name of its own: chair-left, chair-right."
    ),
    (
        Column("card", Text("Card's name"), "text", Text("a name that no other card has")),
        Column("pay", Text("Pay"), "number", Text("the marks that each of the two carriers earns")),
        Column(
            "pieces",
            Text("Its pieces"),
            "names",
            Text("the miniatures, lowest first, by the names that the camera is taught"),
        ),
        Column("upside_down", Text("Upside down"), "names", Text("those that start upside down, if any")),
        Column("on_side", Text("On its side"), "names", Text("those that start on their side, if any")),
    ),
)


class _Editions:
    option = "edition"
    default = STAND_IN
    sections = (_FLOORS, _FURNITURE)

    def title(self, edition: Edition) -> Text:
        return labels.named(edition, edition.name)

    def summary(self, edition: Edition) -> Text:
        return Text(
            "{floors}, {spaces}, {cards}",
            floors=Text.counted("{count} floor", "{count} floors", len(edition.floors)),
            spaces=Text.counted("{count} space", "{count} spaces", edition.top_space + 1),
            cards=Text.counted("{count} furniture card", "{count} furniture cards", len(edition.furniture)),
        )

    def pdf(self, edition: Edition, paper: Paper, say: Say) -> bytes:
        # ReportLab is slow to load on a Pi, and most evenings print nothing.
        from tablekeeper.games.packen_wirs.printing import make_pdf

        return make_pdf(edition, paper, say)


EDITIONS: EditionsPart = _Editions()
