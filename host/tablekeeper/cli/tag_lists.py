"""The `tablekeeper tags` commands that need no reader."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.cli.console import one_line, printable, say, tell
from tablekeeper.cli.decks import DeckOption, EditionOption, GameOption, SeveralOption, open_book, open_deck
from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import changing
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.records.tag_book import DEFAULT_DECK, Tag
from tablekeeper.tags import tag_table
from tablekeeper.tags.deck import Deck, deck_names
from tablekeeper.tags.importing import import_table

UidsArgument = Annotated[list[str], typer.Argument(metavar="UID...")]


def import_tags(
    file: Annotated[Path, typer.Argument(help="A table with the columns uid and card, of up to 5 MB.")],
    game: GameOption,
    deck: DeckOption = DEFAULT_DECK,
    replace: Annotated[
        bool, typer.Option("--replace", help="Forget the deck's tags that the file lacks.")
    ] = False,
    several: SeveralOption = False,
    edition: EditionOption = None,
) -> None:
    """Read a table of tags, whole or not at all.

    Example: tablekeeper tags import xactika.csv --game xactika
    """
    text = files.read_text(file, tag_table.LIMIT_BYTES)
    with changing(home.data_folder()), open_deck(game, deck, edition) as chosen:
        print(say(import_table(text, file, chosen, replace=replace, several=several).text), flush=True)
        tell(chosen.completeness())


def export(game: GameOption, deck: DeckOption = DEFAULT_DECK) -> None:
    """Print a deck's tags as a table with the columns uid and card.

    Example: tablekeeper tags export --game xactika > xactika.csv
    """
    with open_deck(game, deck) as chosen:
        print(tag_table.format_table(chosen.tags()), end="")
        if not chosen.tags():
            names = deck_names(chosen.book, chosen.game)
            tell(
                Text('The deck "{deck}" has no tags. The decks are: {decks}.', deck=chosen.name, decks=names)
            )


def check(game: GameOption, deck: DeckOption = DEFAULT_DECK, edition: EditionOption = None) -> None:
    """Print the cards that have no tag. Exit 1 if there are any.

    Example: tablekeeper tags check --game xactika
    """
    with open_deck(game, deck, edition) as chosen:
        print_cards(chosen, chosen.missing())
        tell(chosen.completeness())
        if chosen.missing():
            raise typer.Exit(1)


def cards(game: GameOption, edition: EditionOption = None) -> None:
    """Print the names that a game's cards have in a table of tags.

    Example: tablekeeper tags cards --game xactika
    """
    with open_deck(game, DEFAULT_DECK, edition) as chosen:
        print_cards(chosen, list(chosen.cards))


def list_decks() -> None:
    """Print each deck with its number of tags, and then the ignored tags.

    Example: tablekeeper tags list
    """
    with open_book() as book:
        tags = book.all()
        ignored = book.ignored()
    for (game, deck), count in sorted(Counter((tag.game, tag.deck) for tag in tags if tag.game).items()):
        print(printable(say(Text('{game}, deck "{deck}": tags: {count}', game=game, deck=deck, count=count))))
    for uid in ignored:
        print(say(Text("{uid} is ignored", uid=uid)))
    if not tags:
        tell(Text("No tag is enrolled yet. Begin with: tablekeeper tags enrol --game GAME"))


def ignore(uids: UidsArgument) -> None:
    """Have the table ignore these tags, such as a travel card that lies near the pad.

    Example: tablekeeper tags ignore 04:A8:1D:12:DE:5F:80
    """
    parsed = [parse_uid(uid) for uid in uids]
    with open_book() as book:
        if card := next((tag for tag in map(book.find, parsed) if tag and tag.game), None):
            raise InputError(
                Text("{uid} is a card's tag. Free it first: tablekeeper tags forget {uid}", uid=card.uid)
            )
        book.change(save=[Tag(uid, deck=None) for uid in parsed])
    for uid in parsed:
        tell(Text("{uid} is ignored from now on.", uid=uid))


def forget(uids: UidsArgument) -> None:
    """Forget which cards these tags are, or stop ignoring them.

    Example: tablekeeper tags forget 04:A8:1D:12:DE:5F:80
    """
    parsed = {parse_uid(uid) for uid in uids}
    with open_book() as book:
        if unknown := sorted(uid for uid in parsed if book.find(uid) is None):
            raise InputError(
                Text("{uid} is not a known tag, so nothing changed. Check the UID.", uid=unknown[0])
            )
        book.change(forget=parsed)
    tell(Text("Tags forgotten: {count}.", count=len(parsed)))


def forget_deck(
    game: GameOption,
    deck: DeckOption = DEFAULT_DECK,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm it.")] = False,
) -> None:
    """Forget every tag of a deck.

    Example: tablekeeper tags forget-deck --game xactika --deck club --yes
    """
    with open_deck(game, deck) as chosen:
        uids = [tag.uid for tag in chosen.tags()]
        if uids and not yes:
            raise InputError(
                Text("That would forget the whole deck (tags: {count}). Add --yes.", count=len(uids))
            )
        chosen.change(forget=uids)
    tell(Text("Tags forgotten: {count}.", count=len(uids)))


def print_cards(deck: Deck, names: list[str]) -> None:
    for card in names:
        print(f"{one_line(card)}\t{printable(say(deck.cards[card]))}", flush=True)
