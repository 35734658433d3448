"""Transcripts: JSON Lines, a header and then one event a line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tablekeeper.core import files
from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.words import Text
from tablekeeper.games.values import Event, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header, Played

LIMIT_BYTES = 5 * files.MEGABYTE


@dataclass(frozen=True)
class Transcript:
    header: Header
    # By line number.
    events: dict[int, Event]
    played: Played = field(default_factory=Played)


def read_transcript(path: Path) -> Transcript:
    return parse_transcript(files.read_text(path, LIMIT_BYTES), source=path)


def parse_transcript(text: str, source: object) -> Transcript:
    header = None
    played = Played()
    events = {}
    _refuse_another_apps_file(text, source)
    # Not splitlines(), which would also break at a separator character inside a name.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            fields = parsing.parse_json(line.strip())
            if header is None:
                header = parsing.parse_header(fields)
                played = parsing.parse_played(fields)
            else:
                events[number] = parsing.parse_event(header.game, fields)
        except InputError as error:
            raise at_line(source, number, error.text) from error
    if header is None:
        raise at_line(source, 1, Text('The header is missing. Begin with "format", "game" and "players".'))
    return Transcript(header, events, played)


def _refuse_another_apps_file(text: str, source: object) -> None:
    """Advice on one line's fields would send its owner editing a file that can never be a transcript."""
    opening = text.lstrip().partition("\n")[0].strip()
    names_a_field = re.search(r"\b(format|game|do)\W{0,2}:", opening) is not None
    has_foreign_lists = re.search(r'"(plays|games)"\s*:\s*\[', opening) is not None
    is_spread_out = opening == "{" and re.search(r'"format"\s*:', text[:1000]) is not None
    if opening and not is_spread_out and (has_foreign_lists or not names_a_field):
        problem = Text(
            "This is not a tablekeeper transcript, and other apps' files cannot be imported. "
            'A transcript begins with "format", "game" and "players", as its own exports do.'
        )
        raise at_line(source, text.count("\n", 0, text.index(opening[0])) + 1, problem)


def replay(transcript: Transcript) -> tuple[Match, dict[int, Refusal]]:
    """The match, and the refusals by line number."""
    match = Match.begin(transcript.header)
    refused = {}
    for number, event in transcript.events.items():
        try:
            match = match.after(event)
        except Refusal as refusal:
            refused[number] = refusal.with_traceback(None)
    return match, refused


def format_transcript(header: Header, events: Iterable[Event], played: Played | None = None) -> str:
    further = {"played": played.as_json()} if played else {}
    lines = [header.as_json() | further, *map(parsing.event_as_json, events)]
    return "".join(f"{parsing.json_line(line)}\n" for line in lines)
