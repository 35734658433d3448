"""A run as a page, a table and JSON."""

import csv
import io

from jinja2 import Environment, PackageLoader, StrictUndefined

from tablekeeper.core.words import Text, Translator
from tablekeeper.jig import plots, words
from tablekeeper.jig.measurements import Measurement
from tablekeeper.jig.results import Run, TagResult

_COLUMNS = (
    *("format", "simulated", "place", "uid", "card", "tag_outcome", "reason"),
    *("measurement", "value", "unit", "low", "high", "trials", "at_least", "at_most", "outcome"),
)


def as_json(run: Run) -> str:
    return run.model_dump_json()


def as_html(run: Run, translator: Translator) -> str:
    environment = Environment(
        loader=PackageLoader("tablekeeper.jig", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: translator.say(value) if isinstance(value, Text) else value,
    )
    template = environment.get_template("report.html")
    return template.render(run=run, words=words, plots=plots, language=translator.language, _=translator)


def as_csv(run: Run) -> str:
    """One row a measurement."""
    tags: list[tuple[object, TagResult]] = [("reference", run.reference)] if run.reference else []
    tags += enumerate(run.tags, 1)
    rows = [["pad", "", "", "", "", *_cells(measurement)] for measurement in run.pad]
    rows += [
        [f"seat {seat.seat + 1}", "", "", "", "", *_cells(measurement)]
        for seat in run.seats
        for measurement in seat.measurements
    ]
    rows += [
        [place, tag.uid, tag.card, tag.outcome, tag.reason, *_cells(measurement)]
        for place, tag in tags
        for measurement in tag.measurements
    ]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(_COLUMNS)
    table.writerows([run.format, str(run.simulated).lower(), *map(_as_plain_text, row)] for row in rows)
    return text.getvalue()


def _cells(measured: Measurement) -> list[object]:
    low, high = measured.interval or (None, None)
    limits = (measured.at_least, measured.at_most)
    return [
        measured.name,
        measured.value,
        measured.unit,
        low,
        high,
        measured.trials,
        *limits,
        measured.outcome,
    ]


def _as_plain_text(cell: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
