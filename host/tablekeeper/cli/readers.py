"""From `--reader` and the settings to a reader."""

from collections.abc import Callable
from dataclasses import dataclass

from tablekeeper.app.doctor.server import holds_a_reader
from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.pad import BenchPad
from tablekeeper.core import home
from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc import readers
from tablekeeper.devices.nfc.readers import Reader, reader_opener
from tablekeeper.devices.nfc.settings import ReaderSettings


@dataclass(frozen=True)
class ChosenReader:
    """`pad` is there only for the bench, to lay tags on."""

    settings: ReaderSettings
    open: Callable[[], Reader]
    pad: BenchPad | None = None


def reader_settings(option: str | None) -> ReaderSettings:
    """The [reader] section, with `--reader` in place of its device if that is given."""
    settings = read_section("reader", ReaderSettings)
    return settings if option is None else settings.model_copy(update={"device": option})


def is_bench(settings: ReaderSettings) -> bool:
    return readers.is_bench(settings.device)


def require_reader(option: str | None, clock: Clock) -> ChosenReader:
    settings = reader_settings(option)
    if is_bench(settings):
        pad = BenchPad(clock, settings=settings)
        return ChosenReader(settings, pad.open_reader, pad)
    return ChosenReader(settings, real_reader_opener(settings, clock))


def real_reader_opener(settings: ReaderSettings, clock: Clock) -> Callable[[], Reader]:
    """The SPI bus would let a second owner in beside a server, and both would then read nonsense."""
    opener = reader_opener(settings, clock)
    if holds_a_reader(home.data_folder()):
        raise TablekeeperError(
            Text("The running server holds the reader. Use its pages /tags and /jig, or stop it first.")
        )
    return opener
