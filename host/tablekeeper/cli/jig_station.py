"""Puts the jig together from the settings: reader, button and lamps, or their simulations."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager

from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.jig import REFERENCE_UID, BenchOperator, demonstration_deck
from tablekeeper.bench.jig_seats import DEMONSTRATION_LEAKS, BenchSeats
from tablekeeper.bench.pad import BenchPad
from tablekeeper.cli.console import tell
from tablekeeper.cli.decks import open_book
from tablekeeper.cli.jig_console import ConsoleOperator
from tablekeeper.cli.readers import is_bench, reader_settings, real_reader_opener
from tablekeeper.core.clock import Clock, SystemClock
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc import readers
from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.devices.nfc.settings import MOST_SEATS, ReaderSettings, SeatReaders
from tablekeeper.devices.panel.gpio import explaining_gpio_errors, open_pin_factory
from tablekeeper.jig.controls import JigControls
from tablekeeper.jig.operator import Operator
from tablekeeper.jig.settings import JigSettings
from tablekeeper.jig.station import MOST_TAGS, Station
from tablekeeper.records.database import database_path

_SIMULATED_SEATS = 4


@contextmanager
def open_station(
    reader: str | None, prompts: bool = True, patience_s: float = math.inf, knows_reference: bool = True
) -> Iterator[Station]:
    chosen = reader_settings(reader)
    settings = read_section("jig", JigSettings)
    clock: Clock
    open_reader: Callable[[], Reader]
    controls: Operator | None
    with ExitStack() as opened:
        if is_bench(chosen):
            clock = BenchClock()
            pad = BenchPad(clock, air=AirFaults(silent_from_pile=3), settings=chosen)
            open_reader = pad.open_reader
            controls = opened.enter_context(closing(BenchOperator(pad, demonstration_deck(MOST_TAGS))))
            settings = settings.model_copy(update={"reference_uid": REFERENCE_UID})
        else:
            clock = SystemClock()
            open_reader = real_reader_opener(chosen, clock)
            controls = _open_controls(settings, opened) if settings.enabled else None
        if not knows_reference:
            settings = settings.model_copy(update={"reference_uid": None})
        with_a_person = not is_bench(chosen)
        operator = ConsoleOperator(
            controls, prompts=prompts and with_a_person, listens_for_enter=with_a_person
        )
        station = Station(open_reader, clock, operator, settings, patience_s, _card_names())
        yield opened.enter_context(closing(station))


@contextmanager
def open_seats(names: Sequence[str]) -> Iterator[tuple[dict[int, Reader], Operator]]:
    """The readers by seat, and whoever moves the cards. With no names, the readers of the settings."""
    settings = read_section("jig", JigSettings)
    controls: Operator | None
    with_a_person = [readers.is_bench(name) for name in names] != [True]
    with ExitStack() as opened:
        if with_a_person:
            openers = {
                seat: real_reader_opener(reader, SystemClock()) for seat, reader in _seats(names).items()
            }
            controls = _open_controls(settings, opened) if settings.enabled else None
        else:
            controls = BenchSeats(_SIMULATED_SEATS, DEMONSTRATION_LEAKS)
            openers = {seat: chip.open_reader for seat, chip in enumerate(controls.chips)}
        by_seat = {
            seat: opened.enter_context(closing(open_reader())) for seat, open_reader in openers.items()
        }
        yield by_seat, ConsoleOperator(controls, prompts=with_a_person, listens_for_enter=with_a_person)


def _seats(names: Sequence[str]) -> Mapping[int, ReaderSettings]:
    named = {seat: ReaderSettings(device=name) for seat, name in enumerate(names)}
    saved = {} if named else read_section("readers", SeatReaders).by_seat
    # A phone cannot be polled.
    seats = named or {seat: reader for seat, reader in saved.items() if not readers.is_phone(reader.device)}
    identities = {readers.parse_address(reader.device).identity for reader in seats.values()}
    if not 2 <= len(identities) == len(seats) <= MOST_SEATS:
        raise InputError(
            Text(
                "This test needs 2 to {most} different readers. Set up the seats, or give --reader for each.",
                most=MOST_SEATS,
            )
        )
    return seats


def _card_names() -> dict[str, str]:
    """The jig needs no database, so it makes none, and works on beside one that it cannot read."""
    if not database_path().exists():
        return {}
    try:
        with open_book() as book:
            return {tag.uid: tag.card for tag in book.all() if tag.card}
    except TablekeeperError as error:
        tell(Text("The cards cannot be named: {problem}", problem=error.text))
        return {}


def _open_controls(settings: JigSettings, opened: ExitStack) -> JigControls:
    factory = opened.enter_context(closing(open_pin_factory()))
    with explaining_gpio_errors():
        return opened.enter_context(closing(JigControls(settings, factory)))
