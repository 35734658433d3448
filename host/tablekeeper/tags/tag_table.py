"""Tables with the columns `uid` and `card`: read however they were saved, and written in one clean form."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from tablekeeper.core import files
from tablekeeper.core.cells import without_controls, without_formulas
from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.records.tag_book import Tag

LIMIT_BYTES = 5 * files.MEGABYTE
MOST_ROWS = 30_000
_MOST_TITLE_LINES = 100
_DELIMITERS = ",;\t|，、； "
_COLUMNS = {"uid": "uid", "card": "card", "カード": "card"}
_C_BYTE = re.compile(r"[\s{\[]*0x[0-9a-f]{1,2}[\s}\]]*", re.IGNORECASE)
_QUOTES_AND_INVISIBLES = re.compile("[\"'‘’“”\u00ad\u200b-\u200f\u202a-\u202e\u2060]")
_DASHES = re.compile("[\u2010-\u2015\u2212]")


@dataclass(frozen=True)
class Row:
    """The two cells as they were written."""

    line: int
    uid: str
    card: str


def folded(cell: str) -> str:
    """What is left of a name without its case, width, quotes and stray spaces."""
    plain = _QUOTES_AND_INVISIBLES.sub("", without_controls(unicodedata.normalize("NFKC", cell)))
    return " ".join(_DASHES.sub("-", plain).casefold().split()).removeprefix("=")


def format_table(tags: Iterable[Tag]) -> str:
    text = io.StringIO()
    rows = [(tag.uid, without_formulas(tag.card or "")) for tag in tags]
    csv.writer(text, lineterminator="\n").writerows([("uid", "card"), *rows])
    return text.getvalue()


def read_rows(text: str, source: object) -> list[Row]:
    lines = text.split("\n")
    start, delimiter = _find_header(lines, source)
    records = _records(lines, start, delimiter, source)
    columns = _columns(next(records)[1], start + 1, source)
    rows = list(islice(_filled_rows(records, columns, delimiter, source), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        problem = Text(
            "A table holds at most {most:,} tags. Check that it is the right file.", most=MOST_ROWS
        )
        raise at_line(source, rows[-1].line, problem)
    if not rows:
        raise at_line(source, start + 1, Text("No tag follows this header. Add a row for each tag."))
    return rows


def _find_header(lines: list[str], source: object) -> tuple[int, str]:
    """Each line is tried by itself, so that a quote in a title cannot swallow the header."""
    filled = ((index, line) for index, line in enumerate(lines) if line.strip(_DELIMITERS))
    candidates = list(islice(filled, _MOST_TITLE_LINES))
    for delimiter in _DELIMITERS:
        for index, line in candidates:
            names = [_column_name(cell) for cell in _cells(line, delimiter)]
            # With spaces between the cells, a title that mentions both words would pass for the header.
            if {"uid", "card"} <= set(names) and (delimiter != " " or len(names) == 2):
                return index, delimiter
    problem = Text("No header names the columns uid and card. Add this line above the tags: uid,card")
    raise at_line(source, candidates[0][0] + 1 if candidates else 1, problem)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000].strip(" ")], delimiter=delimiter, skipinitialspace=True), [])


def _column_name(cell: str) -> str | None:
    return _COLUMNS.get(folded(cell).strip("# :*"))


def _columns(header: list[str], line: int, source: object) -> tuple[int, int]:
    names = [_column_name(cell) for cell in header]
    if names.count("uid") != 1 or names.count("card") != 1:
        raise at_line(source, line, Text("The header must name uid once and card once. Rename the others."))
    return names.index("uid"), names.index("card")


def _records(lines: list[str], start: int, delimiter: str, source: object) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the number of its first line."""
    reader = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True)
    number = start + 1
    try:
        for cells in reader:
            if any(cells):
                yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise at_line(source, number, _open_quote()) from error


def _filled_rows(
    records: Iterator[tuple[int, list[str]]], columns: tuple[int, int], delimiter: str, source: object
) -> Iterator[Row]:
    for line, cells in records:
        if _has_swallowed_a_row(cells, delimiter):
            raise at_line(source, line, _open_quote())
        cells = _with_bytes_joined(cells, columns[0])
        uid, card = (cells[column].strip() if column < len(cells) else "" for column in columns)
        is_comment = cells[0].startswith("#") and not _is_uid(uid)
        is_header = (_column_name(uid), _column_name(card)) == ("uid", "card")
        if (folded(uid) or folded(card)) and not (is_comment or is_header):
            yield Row(line, uid, card)


def _with_bytes_joined(cells: list[str], column: int) -> list[str]:
    """`0x04, 0xA8, …` without quotes falls into a cell for each byte."""
    end = column
    while end < len(cells) and _C_BYTE.fullmatch(cells[end]):
        end += 1
    return [*cells[:column], ",".join(cells[column:end]), *cells[end:]] if end > column else cells


def _has_swallowed_a_row(cells: list[str], delimiter: str) -> bool:
    """A note may run over several lines, but not over one that is a tag's row."""
    later_lines = (line for cell in cells for line in cell.split("\n")[1:] if delimiter in line)
    return any(_is_uid(part) for line in later_lines for part in _cells(line, delimiter))


def _is_uid(cell: str) -> bool:
    try:
        parse_uid(cell)
    except InputError:
        return False
    return True


def _open_quote() -> Text:
    return Text("A quotation mark opens here and is not closed. Close it, or remove it.")
