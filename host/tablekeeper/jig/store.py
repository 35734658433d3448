"""Runs on disk: one numbered folder each, since a Pi's clock may be wrong."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import changing
from tablekeeper.core.notices import notify
from tablekeeper.core.words import Text, Translator
from tablekeeper.jig import report
from tablekeeper.jig.results import Run, Test

_LIMIT_BYTES = 5 * files.MEGABYTE
_FOLDER_NAME = re.compile(r"([0-9]+)-(quick|deck|full|pad|seats)")


def run_folders(test: Test | None = None) -> list[Path]:
    """Newest first."""
    folders = [path.parent for path in (home.data_folder() / "jig").glob(f"*-{test or '*'}/run.json")]
    return sorted((folder for folder in folders if _FOLDER_NAME.fullmatch(folder.name)), key=_number)[::-1]


def new_folder(test: Test) -> Path:
    """It is made at once, so that a run on another reader takes the next number."""
    top = home.data_folder() / "jig"
    with changing(home.data_folder()):
        taken = [_number(folder) for folder in top.glob("*") if _FOLDER_NAME.fullmatch(folder.name)]
        folder = top / f"{max(taken, default=0) + 1:03}-{test}"
        folder.mkdir(mode=0o700, parents=True)
    return folder


def save_run(folder: Path, run: Run) -> None:
    files.write_atomically(folder / "run.json", report.as_json(run).encode())


def save_report(folder: Path, run: Run, translator: Translator) -> Path:
    """Writes all three forms, and gives the page's path."""
    save_run(folder, run)
    # Excel takes a CSV file for UTF-8 only if it has a byte order mark.
    files.write_atomically(folder / "measurements.csv", report.as_csv(run).encode("utf-8-sig"))
    files.write_atomically(folder / "report.html", report.as_html(run, translator).encode())
    return folder / "report.html"


def load_run(folder: Path) -> Run:
    path = folder / "run.json"
    try:
        return Run.model_validate_json(files.read_text(path, _LIMIT_BYTES))
    except ValidationError as error:
        raise InputError(
            Text(
                "{path} is damaged, or comes from a newer tablekeeper. Upgrade, or start a new run.",
                path=path,
            )
        ) from error


def readable_runs(test: Test | None = None) -> Iterator[tuple[Path, Run]]:
    """Newest first. A damaged one is left out and named, so that it hides no other."""
    for folder in run_folders(test):
        try:
            yield folder, load_run(folder)
        except InputError as error:
            notify(error.text)


def unfinished_deck(like: Run) -> tuple[Path, Run]:
    """Real and simulated results never share a run, and nor do two readers or two gains."""
    for folder, run in readable_runs("deck"):
        if run.finished or run.simulated != like.simulated:
            continue
        if (run.reader, run.gain_db) != (like.reader, like.gain_db):
            raise InputError(
                Text(
                    "{path} was begun with another reader or gain. Start anew, without --resume.", path=folder
                )
            )
        return folder, run
    raise InputError(Text("There is no unfinished deck run. Start one, without --resume."))


def latest_with_gain(allow_simulated: bool) -> Run:
    for _, run in readable_runs():
        if run.recommended_gain_db is not None and (allow_simulated or not run.simulated):
            return run
    raise InputError(
        Text(
            "No run on this reader has recommended a gain. Run tablekeeper jig deck or jig full first, "
            "or name the gain: tablekeeper jig save-gain 43"
        )
    )


def _number(folder: Path) -> int:
    return int(folder.name.partition("-")[0])
