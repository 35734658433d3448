"""Reads TOML that a person has typed, within bounds, and names the line that is wrong."""

import re
import tomllib
from typing import Any

from tablekeeper.core.errors import at_line
from tablekeeper.core.words import Text

# tomllib takes time and memory by the square of a key's parts. No name of 100 characters has this many.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){51}""")


def parse_toml(text: str, source: object) -> dict[str, Any]:
    if endless := _ENDLESS_KEY.search(text):
        problem = Text("This name has too many dots to be one of ours. Check that it is the right file.")
        raise at_line(source, text.count("\n", 0, endless.start()) + 1, problem)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        lines = text.rstrip("\n").split("\n")
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        raise at_line(source, number, _advice(lines[number - 1], error)) from error


def _advice(line: str, error: Exception) -> Text:
    # Word processors and Japanese keyboards put these in, and tomllib then blames the end of the line.
    if mark := re.search("[“”„‘’＂＝]", line.partition("#")[0]):
        return Text(
            'TOML does not take the curly or full-width {mark}. Type straight "quotes" and a plain =.',
            mark=mark[0],
        )
    return Text(
        'This is not TOML ({reason}). Write each field as name = value, with text in straight "quotes".',
        reason=str(error).partition(" (at ")[0][:80],
    )
