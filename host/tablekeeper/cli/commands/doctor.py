"""`tablekeeper doctor`."""

import atexit
import json
import os
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.app.doctor import report as reports
from tablekeeper.app.doctor.deadline import a_probe_still_hangs
from tablekeeper.app.doctor.device_settings import DeviceSettings, check_reader_name, read_device_settings
from tablekeeper.app.doctor.examination import RunningServer, examine
from tablekeeper.app.doctor.reader_probe import ReaderProbe
from tablekeeper.app.doctor.server import noted_health
from tablekeeper.app.settings import TableSettings
from tablekeeper.app.settings_file import read_section
from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad
from tablekeeper.cli.console import printable, say, tell, terminal_translator
from tablekeeper.cli.reader_option import ReaderOption
from tablekeeper.cli.readers import is_bench
from tablekeeper.core import home
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import InputError
from tablekeeper.core.health import Health
from tablekeeper.core.locks import is_serving
from tablekeeper.core.outputs import earlier_output, write_output
from tablekeeper.core.words import Text

app = typer.Typer()
_NAME_WIDTH = 12


@app.command()
def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print the checks as JSON.")] = False,
    reader: ReaderOption = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save a report, with the reader's traffic.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check nothing, and replay a report's traffic.")
    ] = None,
) -> None:
    """Check the devices, permissions, disk and database, and say how to fix what is wrong.

    Example: tablekeeper doctor --report report.json
    """
    if replay:
        if as_json or reader or report:
            raise InputError(Text("--replay takes no other option. Leave the others out."))
        _replay(replay)
        return
    if report:
        # Importing lgpio changes the working folder for a moment.
        report = report.absolute()
        earlier_output(report, reports.REPORT)
    settings = _settings(reader)
    probe = _reader_probe(settings, records=report is not None)
    server = _running_server()
    checks = examine(settings, probe, server)
    if a_probe_still_hangs():
        atexit.register(_leave_without_clean_up)
    _print_checks(checks, as_json)
    if report:
        write_output(report, reports.format_report(checks, settings, probe.traffic), reports.REPORT)
        tell(Text("The report is in {path}", path=report))
        if server and probe.traffic is None:
            tell(
                Text("It holds no traffic, since the server is running. The page /setup saves one that does.")
            )
    if not all(check.ok for check in checks):
        raise typer.Exit(1)


def _settings(reader: str | None) -> DeviceSettings:
    check_reader_name(reader)
    settings = read_device_settings()
    try:
        read_section("table", TableSettings)
    except InputError as error:
        settings = replace(settings, problems=settings.problems | {"table": error.text})
    return (
        replace(settings, reader=settings.reader.model_copy(update={"device": reader}))
        if reader
        else settings
    )


def _reader_probe(settings: DeviceSettings, records: bool) -> ReaderProbe:
    if not is_bench(settings.reader):
        return ReaderProbe(settings.reader, SystemClock(), records)
    pad = BenchPad(BenchClock(), settings=settings.reader)
    return ReaderProbe(settings.reader, pad.clock, records, (pad.open_reader, pad.open_registers))


def _running_server() -> RunningServer | None:
    folder = home.data_folder()
    return RunningServer(noted_health(folder, terminal_translator().language)) if is_serving(folder) else None


def _leave_without_clean_up() -> None:
    """A library's clean-up at exit could wait for ever on the device that hangs."""
    if a_probe_still_hangs():
        sys.stdout.flush()
        os._exit(1)


def _print_checks(checks: list[Health], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"checks": reports.checks_as_json(checks, terminal_translator())}), flush=True)
        return
    for check in checks:
        print(f"{'✓' if check.ok else '✕'} {check.device:{_NAME_WIDTH}} {printable(say(check.detail))}")
        if check.fix:
            print(f"  {'':{_NAME_WIDTH}} → {printable(say(check.fix))}")
    sys.stdout.flush()
    failed = [check.device for check in checks if not check.ok]
    tell(Text("To fix: {names}.", names=failed) if failed else Text("Nothing is wrong."))


def _replay(path: Path) -> None:
    recording = reports.read_recording(path)
    if recording.simulated:
        tell(Text("This traffic was recorded on a simulated reader."))
    replayed = reports.replay(recording, BenchClock())
    for uids, polls in groupby(replayed.polls):
        print(say(Text("{count} × {uids}", count=len(list(polls)), uids=uids or Text("no tag"))))
    if replayed.error:
        print(printable(say(replayed.error)))
    sys.stdout.flush()
    tell(replayed.difference or Text("The replay gives what was recorded."))
    if replayed.difference:
        raise typer.Exit(1)
