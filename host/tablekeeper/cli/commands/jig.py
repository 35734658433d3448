"""`tablekeeper jig`."""

from pathlib import Path
from typing import Annotated

import typer

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.cli import jig_console
from tablekeeper.cli.console import tell, terminal_translator
from tablekeeper.cli.jig_station import open_seats, open_station
from tablekeeper.cli.progress import progress_bar
from tablekeeper.cli.reader_option import ReaderOption
from tablekeeper.cli.readers import is_bench, reader_settings
from tablekeeper.core.clock import SystemClock
from tablekeeper.core.errors import DeviceError, InputError, TablekeeperError
from tablekeeper.core.home import settings_path
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.settings import GAINS_DB, ReaderSettings
from tablekeeper.jig import report, store, words
from tablekeeper.jig.crosstalk import crosstalk_test
from tablekeeper.jig.feed import NoTagCame
from tablekeeper.jig.limits import Limits, read_limits
from tablekeeper.jig.results import Run
from tablekeeper.jig.settings import JigSettings
from tablekeeper.jig.station import MOST_TAGS, Station, new_run

app = typer.Typer(
    name="jig",
    help="Test stickers and readers.\n\nExample: tablekeeper jig deck --reader bench",
    no_args_is_help=True,
)

TagsOption = Annotated[int, typer.Option("--tags", min=1, max=MOST_TAGS, help="How many tags to test.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
LimitsOption = Annotated[
    Path | None, typer.Option("--limits", metavar="FILE", help="Limits, as in calibration/jig-limits.toml.")
]


@app.command("run")
def quick(
    reader: ReaderOption = None,
    tags: TagsOption = 10,
    wait_seconds: Annotated[int, typer.Option(min=1, help="Give up if no tag comes for this long.")] = 60,
    limits: LimitsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the quick test on the next tags, with no prompt. Press Enter on one that gives no answer.

    Example: tablekeeper jig run --reader rc522:0.0 --tags 10 --json
    """
    chosen_limits = _limits(limits)
    with open_station(reader, prompts=False, patience_s=wait_seconds) as station:
        run = _test_tags(station, station.new_run("quick", tags, chosen_limits), as_json)
    _conclude(run, as_json, store.new_folder("quick"))


@app.command()
def deck(
    reader: ReaderOption = None,
    tags: TagsOption = 81,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the latest unfinished deck.")] = False,
    limits: LimitsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test a whole deck, and write a report with the stickers to replace and the best gain.

    Example: tablekeeper jig deck --reader rc522:0.0 --tags 81
    """
    if resume and limits:
        raise InputError(Text("A resumed run keeps its limits. Leave out --limits."))
    chosen_limits = _limits(limits)
    with open_station(reader) as station:
        run = station.new_run("deck", tags, chosen_limits)
        if resume:
            folder, unfinished = store.unfinished_deck(like=run)
            run = station.resume(unfinished)
        else:
            folder = store.new_folder("deck")
        if not run.simulated:
            tell(_about_dead_stickers())
        run = _test_tags(station, run, as_json, folder)
    if not run.finished and run.tags:
        tell(Text("To go on: tablekeeper jig deck --resume"))
    _conclude(run, as_json, folder)


@app.command()
def full(reader: ReaderOption = None, limits: LimitsOption = None, as_json: JsonOption = False) -> None:
    """Try one tag at every gain and every height of the fixture. Start it on the lowest step.

    Example: tablekeeper jig full --reader rc522:0.0
    """
    chosen_limits = _limits(limits)
    with open_station(reader) as station:
        run = _test_tags(station, station.new_run("full", 1, chosen_limits), as_json)
    if run.tags and not as_json:
        jig_console.print_measurements(run.tags[0].measurements)
    _conclude(run, as_json, store.new_folder("full"))


@app.command()
def pad(reader: ReaderOption = None, limits: LimitsOption = None, as_json: JsonOption = False) -> None:
    """Test the pad: self-check, bus errors, false reads, and how many stacked cards read.

    Example: tablekeeper jig pad --reader rc522:0.0
    """
    chosen_limits = _limits(limits)
    with open_station(reader) as station:
        run = station.new_run("pad", 0, chosen_limits)
        _say_if_simulated(run, as_json)
        run = station.test_pad(run)
    _conclude(run, as_json, store.new_folder("pad"))


@app.command()
def seats(
    reader: Annotated[
        list[str] | None,
        typer.Option(
            metavar="READER",
            help="Give it once for each seat, in order, or once as bench. By default, those in the settings.",
        ),
    ] = None,
    limits: LimitsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure cross-talk: whether each seat's reader reads its own card, and no neighbour's.

    Example: tablekeeper jig seats --reader pn532:COM3 --reader pn532:COM4
    """
    chosen_limits = _limits(limits)
    with open_seats(reader or []) as (readers, operator):
        run = new_run(readers[min(readers)], "seats", 0, chosen_limits)
        _say_if_simulated(run, as_json)
        run = run.model_copy(
            update={"seats": crosstalk_test(readers, SystemClock(), operator, chosen_limits)}
        )
        operator.show("pass" if run.all_is_well else "fail")
    _conclude(run, as_json, store.new_folder("seats"))


@app.command()
def reference(reader: ReaderOption = None) -> None:
    """Test a tag and, if it passes, remember it as the one that proves the reader.

    Example: tablekeeper jig reference --reader rc522:0.0
    """
    with open_station(reader, knows_reference=False) as station:
        run = _test_tags(station, station.new_run("quick", 1, Limits()), as_json=False)
    if not run.all_is_well:
        raise TablekeeperError(Text("The reference tag is unchanged. Try again, with a tag that passes."))
    if run.simulated:
        tell(Text("A simulated tag is not saved as the reference."))
        return
    save_section("jig", JigSettings, {"reference_uid": run.tags[0].uid})
    tell(Text("{uid} is now the reference tag. Mark it, and keep it with the jig.", uid=run.tags[0].uid))


@app.command("save-gain")
def save_gain(
    gain_db: Annotated[int | None, typer.Argument(help="By default, the latest recommended gain.")] = None,
) -> None:
    """Save a receiver gain in the settings, for play to use.

    Example: tablekeeper jig save-gain
    """
    if gain_db is None:
        settings = reader_settings(None)
        run = store.latest_with_gain(allow_simulated=settings.device is None or is_bench(settings))
        _say_if_simulated(run, as_json=False)
        gain_db = run.recommended_gain_db
    if gain_db not in GAINS_DB:
        raise InputError(
            Text("The gain cannot be {gain} dB. Give one of {gains}.", gain=gain_db, gains=GAINS_DB)
        )
    save_section("reader", ReaderSettings, {"gain_db": gain_db})
    saved = Text(
        "Saved a gain of {gain} dB in {path}. Restart a running table.", gain=gain_db, path=settings_path()
    )
    jig_console.print_result(saved)


def _limits(path: Path | None) -> Limits:
    return Limits() if path is None else read_limits(path)


def _about_dead_stickers() -> Text:
    if read_section("jig", JigSettings).reference_uid:
        return Text("If a card gives no result, leave it on the pad and press start or Enter.")
    return Text(
        "Dead stickers cannot be judged without a reference tag. Set one with: tablekeeper jig reference"
    )


def _say_if_simulated(run: Run, as_json: bool) -> None:
    if run.simulated:
        (tell if as_json else jig_console.print_result)(words.SIMULATED)


def _test_tags(station: Station, run: Run, as_json: bool, folder: Path | None = None) -> Run:
    """The run as far as it got: Ctrl-C or a lost reader costs no result."""
    _say_if_simulated(run, as_json)
    tests = station.test_tags(run)
    with progress_bar() as bar:
        task = bar.add_task("", total=run.wanted, completed=len(run.tags))
        try:
            for run, result in tests:
                if folder:
                    store.save_run(folder, run)
                (tell if as_json else jig_console.print_result)(jig_console.tag_line(run, result))
                if run.lot.judged == run.limits.lot_size and not run.finished:
                    tell(words.lot_verdict(run))
                bar.update(task, completed=len(run.tags))
        except KeyboardInterrupt:
            tell(Text("The test was interrupted."))
        except (DeviceError, NoTagCame) as error:
            tell(error.text)
    return run


def _conclude(run: Run, as_json: bool, folder: Path | None = None) -> None:
    if as_json:
        print(report.as_json(run))
    else:
        jig_console.print_conclusions(run)
    if folder and (run.tags or run.pad or run.seats or run.reference):
        tell(Text("The report is in {path}", path=store.save_report(folder, run, terminal_translator())))
    if not run.all_is_well:
        raise typer.Exit(1)
