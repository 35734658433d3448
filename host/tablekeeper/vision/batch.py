"""A batch file: one picture to judge on each line."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.files import MEGABYTE, read_text
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text

LIMIT_BYTES = 5 * MEGABYTE


class _Fields(BaseModel):
    image: str
    expect: list[str]


@dataclass(frozen=True)
class Case:
    line: int
    image: str
    """As the file spells it."""
    path: Path
    expect: list[str]


def read_batch(path: Path) -> list[Case]:
    """Raises InputError, with the line, if any line is malformed."""
    lines = enumerate(read_text(path, LIMIT_BYTES).split("\n"), start=1)
    cases = [_read_case(path, number, line) for number, line in lines if line.strip()]
    if not cases:
        raise InputError(Text("{path} is empty. Give a line for each picture.", path=path))
    return cases


def _read_case(path: Path, number: int, line: str) -> Case:
    malformed = Text(
        "This is not a JSON object like {example}. Check its quotes, commas and brackets.",
        example='{"image": "a.jpg", "expect": ["piano"]}',
    )
    try:
        given = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise at_line(path, number, malformed) from error
    if not isinstance(given, dict):
        raise at_line(path, number, malformed)
    try:
        fields = _Fields.model_validate(given)
    except ValidationError as error:
        raise at_line(path, number, explain(error)) from error
    if not fields.image.replace("\u3000", " ").isprintable():
        raise at_line(path, number, malformed)
    return Case(number, fields.image, path.parent / fields.image.replace("\\", "/"), fields.expect)
