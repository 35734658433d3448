"""What things are called. The stand-in's names are translated; an owner's stay as they were typed."""

from tablekeeper.core.words import Text
from tablekeeper.games.packen_wirs import cards
from tablekeeper.games.packen_wirs.edition import Edition, Furniture
from tablekeeper.games.packen_wirs.state import UNLISTED

MOVERS = {"red": Text("Red"), "blue": Text("Blue"), "green": Text("Green")}
STICKS = {"flat_stick": Text("flat stick"), "spatula": Text("spatula"), "round_rod": Text("round rod")}
_PIECES = {
    "armchair": Text("armchair"),
    "chair": Text("chair"),
    "clock": Text("clock"),
    "cupboard": Text("cupboard"),
    "dresser": Text("dresser"),
    "piano": Text("piano"),
    "sofa": Text("sofa"),
    "table": Text("table"),
    "wardrobe": Text("wardrobe"),
}
_STAND_IN = {
    phrase.template: phrase
    for phrase in (
        Text("Stand-in (not the published board)"),
        Text("The baker"),
        Text("The tailor"),
        Text("The doctor"),
        Text("The painter"),
        Text("The singer"),
        Text("The stargazer"),
        Text("Armchair"),
        Text("Sofa"),
        Text("Dresser"),
        Text("Wardrobe"),
        Text("Piano"),
        Text("Dining set"),
    )
}


def _as_typed(text: str) -> Text:
    return Text("{name}", name=text)


def named(edition: Edition, text: str) -> Text:
    """The edition's own name, a resident or a furniture card."""
    if text == UNLISTED:
        return Text("Furniture")
    return _STAND_IN[text] if edition.is_stand_in and text in _STAND_IN else _as_typed(text)


def resident(edition: Edition, floor: int) -> Text:
    """As the floor's chip has it."""
    name = edition.floors[floor - 1].resident
    return named(edition, name) if name.strip() else Text("Floor {floor}", floor=floor)


def piece(name: str) -> Text:
    return _PIECES.get(name) or _as_typed(name)


def stacked(item: Furniture) -> list[Text]:
    """A card's pieces, the lowest first, each with the way that it starts."""

    def posed(name: str) -> Text:
        if name in item.upside_down:
            return Text("{piece} (upside down)", piece=piece(name))
        return Text("{piece} (on its side)", piece=piece(name)) if name in item.on_side else piece(name)

    return [posed(name) for name in item.pieces]


def tags(edition: Edition) -> dict[str, Text]:
    numbers = {tag: Text("Number card {number}", number=number) for tag, number in cards.NUMBERS.items()}
    furniture = {
        cards.furniture_tag(item.card): Text(
            "Furniture card: {card} (pays {pay})", card=named(edition, item.card), pay=item.pay
        )
        for item in edition.furniture
    }
    chips = {
        cards.chip_tag(number): Text(
            "Doorbell chip: floor {floor} {resident}", floor=number, resident=named(edition, floor.resident)
        )
        for number, floor in enumerate(edition.floors, 1)
    }
    return {
        **numbers,
        cards.LIFT: Text("Lift card"),
        cards.BREAK: Text("Break card"),
        **furniture,
        **chips,
    }
