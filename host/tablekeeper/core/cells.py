"""People's words in the cells of a CSV file, where a spreadsheet must not run them."""

import re
import unicodedata

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BEFORE_FORMULA = r'(?=[\s"]*[=+\-@＝＋－＠])'
# What a spreadsheet would run as a formula, or turn into a number, a date, a truth value or an error.
_NOT_TEXT = re.compile(
    r"""[=+\-−@#'] | [.(¥$€£]*\d | (true|false)$
    | (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d""",
    re.IGNORECASE | re.VERBOSE,
)


def without_controls(words: str) -> str:
    return _CONTROLS.sub(" ", words)


def without_formulas(words: str) -> str:
    """For a table that is read back, in which a name like 3121 must stay as it is."""
    return re.sub(f"^{_BEFORE_FORMULA}", "'", _in_one_cell(words))


def as_text(words: str) -> str:
    """Also keeps a name from turning into a number or a date."""
    words = _in_one_cell(words)
    return f"'{words}" if _NOT_TEXT.match(unicodedata.normalize("NFKC", words).strip()) else words


def _in_one_cell(words: str) -> str:
    # Where the list separator is a semicolon, a cell begins after one, whatever the quotes say.
    return re.sub(f";{_BEFORE_FORMULA}", ";'", without_controls(words))
