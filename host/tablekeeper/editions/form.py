"""An edition as the text fields of its page, and back."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from tablekeeper.core.errors import InputError
from tablekeeper.core.names import folded
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text
from tablekeeper.editions.document import Edition, part_of
from tablekeeper.games.editions import Column, Section
from tablekeeper.games.protocol import AnyGame

Row = Mapping[str, str]


def rows_of(edition: Edition) -> dict[str, list[Row]]:
    fields = edition.as_json()
    return {section.key: _rows(section, fields[section.key]) for section in edition.part.sections}


def _rows(section: Section, stored: list[dict[str, Any]]) -> list[Row]:
    return [
        {column.key: _shown(column, row, stored[index - 1] if index else {}) for column in section.columns}
        for index, row in enumerate(stored)
    ]


def _shown(column: Column, row: dict[str, Any], before: dict[str, Any]) -> str:
    if column.kind == "names":
        return ", ".join(row.get(column.key, ()))
    value = row[column.key]
    return str(value - before.get(column.key, 0) if column.kind == "rise" else value)


def edition_from(game: AnyGame, name: str, rows: Mapping[str, Sequence[Row]]) -> Edition:
    """Rows that were left empty are skipped."""
    part = part_of(game)
    filled = {
        section.key: {
            number: row
            for number, row in enumerate(rows.get(section.key, ()), 1)
            if "".join(row.values()).strip()
        }
        for section in part.sections
    }
    fields = {section.key: _stored(section, filled[section.key]) for section in part.sections}
    try:
        return Edition(
            game, type(part.default).model_validate_json(json.dumps({"name": _tidy(name), **fields}))
        )
    except ValidationError as error:
        raise InputError(_explained(error, part.sections, filled)) from error


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def _stored(section: Section, rows: Mapping[int, Row]) -> list[dict[str, Any]]:
    stored: list[dict[str, Any]] = []
    for number, row in rows.items():
        values: dict[str, Any] = {}
        for column in section.columns:
            values[column.key] = _value(column, row.get(column.key, ""), _place(section, number, column))
            if column.kind == "rise" and stored:
                values[column.key] += stored[-1][column.key]
        stored.append(values)
    return stored


def _value(column: Column, typed: str, place: Text) -> str | int | list[str]:
    text = _tidy(typed) or column.if_blank
    if column.kind == "text":
        return text
    if column.kind == "names":
        return _names(text, place)
    # A Japanese keyboard types full-width digits.
    digits = unicodedata.normalize("NFKC", text)
    if not re.fullmatch("[0-9]{1,9}", digits):
        raise InputError(Text("{place}: give a whole number, 0 or more.", place=place))
    return int(digits)


def _names(text: str, place: Text) -> list[str]:
    names = [name.strip() for name in re.split("[,、，]", text) if name.strip()]
    keys = [folded(name) for name in names]
    if twice := next((name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1), None):
        raise InputError(
            Text(
                "{place}: “{name}” is there twice. "
                "Two pieces that are alike each need a name of their own, such as “{name} 1” and “{name} 2”.",
                place=place,
                name=twice,
            )
        )
    return names


def _place(section: Section, number: int, column: Column) -> Text:
    return Text("{section}, row {row}, “{column}”", section=section.title, row=number, column=column.label)


def _explained(
    error: ValidationError, sections: Sequence[Section], filled: Mapping[str, Mapping[int, Row]]
) -> Text:
    """By the page's own labels and row numbers, where the problem has any."""
    problem = error.errors()[0]
    key, index, column_key = (*problem["loc"], None, None, None)[:3]
    section = next((section for section in sections if section.key == key), None)
    if section is None:
        return explain(error)
    place: Text = section.title
    if isinstance(index, int):
        column = next(column for column in section.columns if column.key == column_key)
        place = _place(section, list(filled[section.key])[index], column)
    explanation = explain(error)
    return Text("{place}: {problem}", place=place, problem=explanation.facts.get("rule", explanation))
