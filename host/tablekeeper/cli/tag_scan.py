"""`tablekeeper tags scan`."""

import math
from contextlib import closing, suppress
from typing import Annotated

import typer

from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.cli.console import tell
from tablekeeper.cli.reader_option import ReaderOption
from tablekeeper.cli.readers import require_reader
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.devices.nfc.watch import ReaderWatch

_BENCH_TAGS = 81


def scan(
    reader: ReaderOption = None,
    seconds: Annotated[
        float | None, typer.Option(help="Stop after this long. By default, at Ctrl-C.")
    ] = None,
) -> None:
    """Print the UID of each tag that arrives on the reader.

    Example: tablekeeper tags scan --reader rc522:0.0 --seconds 10
    """
    if seconds is not None and not seconds >= 0:
        raise InputError(Text("--seconds cannot be {seconds:g}. Give 0 or more.", seconds=seconds))
    clock = SystemClock()
    chosen = require_reader(reader, clock)
    if chosen.pad:
        _slide_a_tag_each_second(chosen.pad)
    watch = ReaderWatch(chosen.open, clock, _print_uids, _tell_health, report_resting=True)
    with closing(watch), suppress(KeyboardInterrupt):
        watch.step()
        # A reader that is lost later gets time to come back; one that was never there does not.
        if _is_working(watch):
            end_s = clock.now_s() + (math.inf if seconds is None else seconds)
            while clock.now_s() < end_s:
                watch.step()
    # One outage may be a replug. More are a fault, even if the reader happens to work at the end.
    if not _is_working(watch) or watch.outages > 1:
        raise typer.Exit(1)


def _is_working(watch: ReaderWatch) -> bool:
    return watch.health is not None and watch.health.ok


def _slide_a_tag_each_second(pad: BenchPad) -> None:
    for index, uid in enumerate(roll_of_uids(_BENCH_TAGS)):
        pad.slide(uid, duration_s=0.8, after_s=index)


def _print_uids(uids: tuple[str, ...]) -> None:
    for uid in uids:
        print(uid, flush=True)
    if any(map(is_random_uid, uids)):
        tell(Text("A UID of four bytes that starts 08 changes at each read. It is a phone or a bank card."))


def _tell_health(health: Health) -> None:
    tell(health.text)
