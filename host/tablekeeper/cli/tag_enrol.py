"""The `tablekeeper tags` commands that take cards across the pad."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.hand import BenchHand
from tablekeeper.cli.console import tell
from tablekeeper.cli.decks import DeckOption, EditionOption, GameOption, SeveralOption, open_deck
from tablekeeper.cli.keyboard import Keyboard
from tablekeeper.cli.reader_option import ReaderOption
from tablekeeper.cli.readers import ChosenReader, is_bench, reader_settings, require_reader
from tablekeeper.cli.tag_console import EnrolmentConsole
from tablekeeper.cli.tag_lists import print_cards
from tablekeeper.core.clock import Clock, SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.jig.settings import JigSettings
from tablekeeper.records.connections import IN_MEMORY
from tablekeeper.records.database import Database
from tablekeeper.records.tag_book import DEFAULT_DECK, TagBook
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.enrolment import Enrolment
from tablekeeper.tags.enrolment_modes import AnyOrder, InOrder, RollCall
from tablekeeper.tags.inspection import LotTest

TestOption = Annotated[bool, typer.Option("--test", help="Give each sticker the jig's quick test.")]
CardArgument = Annotated[str, typer.Argument(help="The card's name, as in: tablekeeper tags cards")]
_BENCH_TOUCH_EVERY_S = 3.5
_BENCH_CARDS_OF_A_KIND = 2


def enrol(
    game: GameOption,
    deck: DeckOption = DEFAULT_DECK,
    any_order: Annotated[
        bool, typer.Option("--any-order", help="Touch any card, and type which it is.")
    ] = False,
    several: SeveralOption = False,
    test: TestOption = False,
    edition: EditionOption = None,
    reader: ReaderOption = None,
) -> None:
    """Enrol the cards that have no tag yet. Run it again to resume.

    Example: tablekeeper tags enrol --game xactika --test
    """
    with _open_session(game, deck, edition, reader, test) as session:
        mode = AnyOrder if any_order else InOrder
        session.run(mode(session.deck, session.lot, several or session.deck.repeats()))
        tell(session.deck.completeness())


def replace(
    card: CardArgument,
    game: GameOption,
    deck: DeckOption = DEFAULT_DECK,
    old: Annotated[
        str | None, typer.Option(metavar="UID", help="The old tag, if there are several cards of the kind.")
    ] = None,
    test: TestOption = False,
    edition: EditionOption = None,
    reader: ReaderOption = None,
) -> None:
    """Give one card a new sticker. The old one is forgotten once the new one has been read.

    Example: tablekeeper tags replace 3121 --game xactika
    """
    with _open_session(game, deck, edition, reader, test) as session:
        name = session.deck.find_card(card)
        old_uid = parse_uid(old) if old else None
        uids = session.deck.uids_of(name)
        if (old_uid or len(uids) > 1) and old_uid not in uids:
            raise InputError(Text("Give one of this card's tags with --old: {uids}", uids=uids))
        session.run(InOrder(session.deck, session.lot, cards=[name], old_uid=old_uid))


def add(
    card: CardArgument,
    game: GameOption,
    deck: DeckOption = DEFAULT_DECK,
    test: TestOption = False,
    edition: EditionOption = None,
    reader: ReaderOption = None,
) -> None:
    """Enrol more cards of one kind.

    Example: tablekeeper tags add CARD --game GAME
    """
    with _open_session(game, deck, edition, reader, test) as session:
        session.run(InOrder(session.deck, session.lot, several=True, cards=[session.deck.find_card(card)]))


def count(
    game: GameOption,
    deck: DeckOption = DEFAULT_DECK,
    test: TestOption = False,
    edition: EditionOption = None,
    reader: ReaderOption = None,
) -> None:
    """Touch every card in the box, and print those that did not come by. Exit 1 if there are any.

    Example: tablekeeper tags count --game xactika
    """
    with _open_session(game, deck, edition, reader, test) as session:
        roll_call = RollCall(session.deck, session.lot)
        session.run(roll_call)
        missing = roll_call.missing()
        print_cards(session.deck, missing)
    tell(Text("Cards missing: {count}.", count=len(missing)) if missing else Text("Every card is here."))
    if missing:
        raise typer.Exit(1)


@dataclass(frozen=True)
class _Session:
    deck: Deck
    reader: ChosenReader
    clock: Clock
    lot: LotTest | None

    def run(self, enrolment: Enrolment) -> None:
        if enrolment.finished:
            return
        next_line = Keyboard().next_line
        if self.reader.pad:
            next_line = _with_a_simulated_owner(enrolment, BenchHand(self.reader.pad), self.clock, next_line)
        if not EnrolmentConsole(enrolment, self.reader.open, self.clock, next_line).run():
            raise typer.Exit(1)


@contextmanager
def _open_session(
    game: str, deck_name: str, edition: str | None, reader: str | None, test: bool
) -> Iterator[_Session]:
    simulated = is_bench(reader_settings(reader))
    clock: Clock = BenchClock() if simulated else SystemClock()
    lot = LotTest(clock, read_section("jig", JigSettings).reference_uid) if test else None
    with ExitStack() as opened:
        deck = opened.enter_context(open_deck(game, deck_name, edition))
        chosen = require_reader(reader, clock)
        if simulated:
            tell(Text("These tags are simulated, and are not saved."))
            book = TagBook(opened.enter_context(closing(Database(IN_MEMORY))))
            book.change(save=deck.book.all())
            deck = Deck(book, deck.game, deck.options, deck.name)
        yield _Session(deck, chosen, clock, lot)


def _with_a_simulated_owner(
    enrolment: Enrolment, hand: BenchHand, clock: Clock, typed: Callable[[], str | None]
) -> Callable[[], str | None]:
    """Touches the cards that are asked for. Naming a card is left to the keyboard."""
    next_touch_s = clock.now_s() + 1
    touched = list[str | None]()

    def next_line() -> str | None:
        nonlocal next_touch_s
        if enrolment.unnamed:
            return typed()
        if clock.now_s() < next_touch_s:
            return None
        next_touch_s = clock.now_s() + _BENCH_TOUCH_EVERY_S
        if enrolment.card and enrolment.several and touched.count(enrolment.card) >= _BENCH_CARDS_OF_A_KIND:
            return "s"
        touched.append(enrolment.card)
        hand.touch(enrolment.unseen()[0].uid if isinstance(enrolment, RollCall) else None)
        return None

    return next_line
