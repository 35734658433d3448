"""One physical copy of a game: its cards, and the tags that they have."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError
from tablekeeper.core.notices import notify
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Record
from tablekeeper.records.connections import IN_MEMORY
from tablekeeper.records.tag_book import DEFAULT_DECK, Tag, TagBook
from tablekeeper.tags.tag_table import folded, format_table

LONGEST_DECK_NAME = 40
_CARDS_AS_EXAMPLES = 3
_MOST_MISSING_NAMED = 12
# A card whose name is all digits is a number to a spreadsheet, which may group it or add decimals.
_FORMATTED_NUMBER = re.compile(r"(?P<whole>\d{1,3}([,. ]\d{3})+|\d+)([.,]0{1,2})?")
_SCIENTIFIC_NUMBER = re.compile(r"(?P<first>\d)[.,](?P<rest>\d+)e\+?(?P<power>\d{1,2})")


class Deck:
    """The cards are those of `options`. Tags of another edition's cards stay in the deck, and do no harm."""

    def __init__(self, book: TagBook, game: AnyGame, options: Record, name: str = DEFAULT_DECK) -> None:
        self.book = book
        self.game = game
        self.options = options
        self.cards = game.cards(options)
        self.name = _known_spelling(name, deck_names(book, game))

    def tag(self, uid: str, card: str) -> Tag:
        return Tag(uid, self.game.name, card, self.name)

    def holds(self, tag: Tag) -> bool:
        return (tag.game, tag.deck) == (self.game.name, self.name)

    def tags(self) -> list[Tag]:
        """In the order of the cards."""
        places: dict[str | None, int] = {card: place for place, card in enumerate(self.cards)}
        return sorted(filter(self.holds, self.book.all()), key=lambda tag: places.get(tag.card, len(places)))

    def change(self, forget: Collection[str], save: Iterable[Tag] = ()) -> None:
        """Enrolling a deck takes an evening, so before tags are forgotten the deck is kept as a table."""
        if forget and self.book.database.path != IN_MEMORY:
            path = files.name_for_old_copy(home.data_folder() / "replaced" / f"tags-{self.game.name}.csv")
            files.write_atomically(path, format_table(self.tags()).encode())
            notify(Text("The deck as it was is kept in {path}", path=path))
        self.book.change(forget=forget, save=save)

    def uids_of(self, card: str) -> list[str]:
        return [tag.uid for tag in self.tags() if tag.card == card]

    def missing(self) -> list[str]:
        tagged = {tag.card for tag in self.tags()}
        return [card for card in self.cards if card not in tagged]

    def repeats(self) -> bool:
        """Whether this deck is known to hold several cards of a kind."""
        tags = self.tags()
        return self.game.repeats_cards or len({tag.card for tag in tags}) < len(tags)

    def label(self, card: str) -> Text | str:
        return self.cards.get(card, card)

    def find_card(self, spelling: str) -> str:
        if spelling in self.cards:
            return spelling
        key = folded(spelling)
        key = key if key in self._spellings else _without_number_format(key)
        if len(found := self._spellings.get(key, [])) == 1:
            return found[0]
        examples = list(self.cards)[:_CARDS_AS_EXAMPLES]
        if not key:
            raise InputError(Text("The card is empty. Fill it in, as in {examples}.", examples=examples))
        raise InputError(
            Text(
                '{game} has no card "{card}". Write it as in {examples}; '
                "tablekeeper tags cards --game {name} lists them all.",
                game=self.game.title,
                card=" ".join(spelling[:60].split()),
                examples=examples,
                name=self.game.name,
            )
        )

    def use_of(self, tag: Tag) -> Text:
        """What a tag stands for, naming its game and deck if they are not these."""
        if tag.game is None:
            return Text("a tag to ignore")
        card = self.label(tag.card or "") if tag.game == self.game.name else tag.card
        if self.holds(tag):
            return Text("{card}, in this deck", card=card)
        game = all_games().get(tag.game)
        title = game.title if game else tag.game
        return Text('{card}, in the deck "{deck}" of {game}', card=card, deck=tag.deck, game=title)

    def completeness(self) -> Text:
        missing = self.missing()
        if not missing:
            return Text("The deck is complete: every card has a tag (tags: {count}).", count=len(self.tags()))
        return Text(
            "Without a tag: {count} of {total} cards ({cards}).",
            count=len(missing),
            total=len(self.cards),
            cards=missing if len(missing) <= _MOST_MISSING_NAMED else [*missing[:_MOST_MISSING_NAMED], "…"],
        )

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        # The deck's own cards too, so that whatever was exported can be imported again.
        for card in dict.fromkeys([*self.cards, *(tag.card or "" for tag in self.tags())]):
            spellings.setdefault(folded(card), []).append(card)
        return spellings


def deck_names(book: TagBook, game: AnyGame) -> list[str]:
    others = {tag.deck for tag in book.all() if tag.game == game.name and tag.deck} - {DEFAULT_DECK}
    return [DEFAULT_DECK, *sorted(others)]


def _without_number_format(key: str) -> str:
    if number := _FORMATTED_NUMBER.fullmatch(key):
        return re.sub(r"\D", "", number["whole"])
    if number := _SCIENTIFIC_NUMBER.fullmatch(key):
        rest = number["rest"]
        power = int(number["power"])
        # Only if every digit is still there: 1.11E+03 could be any of ten.
        if len(rest) >= power and not rest[power:].strip("0"):
            return number["first"] + rest[:power]
    return key


def _known_spelling(name: str, known: list[str]) -> str:
    """So that `Club` and `club` are one deck."""
    tidy = " ".join(unicodedata.normalize("NFKC", name).split())
    if not (0 < len(tidy) <= LONGEST_DECK_NAME and tidy.isprintable()):
        raise InputError(
            Text("A deck's name needs 1 to {most} characters. Give another.", most=LONGEST_DECK_NAME)
        )
    return next((other for other in known if other.casefold() == tidy.casefold()), tidy)
