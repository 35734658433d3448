"""An edition as a commented TOML file."""

import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from tablekeeper.core import files
from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.toml import parse_toml
from tablekeeper.core.words import Text, Translator
from tablekeeper.games import all_games
from tablekeeper.games.editions import EditionsPart, Section
from tablekeeper.games.protocol import AnyGame
from tablekeeper.records import parsing

FORMAT = 1
LIMIT_BYTES = files.MEGABYTE // 5
_COMMENT_WIDTH = 100
# Chats add code fences, web pages no-break spaces, and Japanese keyboards wide ones. Quoted text is kept.
_PASTING_DEBRIS = re.compile(
    r"""("(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?|#.*)|[\u00a0\u3000]|^```.*""", re.MULTILINE
)


@dataclass(frozen=True)
class Edition:
    game: AnyGame
    record: Any

    @property
    def part(self) -> EditionsPart:
        return part_of(self.game)

    @property
    def name(self) -> str:
        return str(self.record.name)

    @property
    def title(self) -> Text:
        return self.part.title(self.record)

    @property
    def summary(self) -> Text:
        return self.part.summary(self.record)

    def as_json(self) -> dict[str, Any]:
        return dict(self.record.model_dump(mode="json"))


def games_with_editions() -> list[AnyGame]:
    return [game for game in all_games().values() if game.editions]


def part_of(game: AnyGame) -> EditionsPart:
    part = game.editions
    if part is None:
        known = [other.name for other in games_with_editions()]
        raise InputError(
            Text("{game} has no editions. Choose one of: {known}.", game=game.title, known=known)
        )
    return part


def default_edition(game_name: str | None = None) -> Edition:
    game = parsing.find_game(game_name) if game_name else games_with_editions()[0]
    return Edition(game, part_of(game).default)


def read_edition(path: Path) -> Edition:
    return parse_edition(files.read_text(path, LIMIT_BYTES), source=path)


def parse_edition(text: str, source: object) -> Edition:
    fields = _parse_toml(text, source)
    try:
        return _checked(fields)
    except InputError as error:
        raise InputError(Text("{source}: {problem}", source=source, problem=error.text)) from error


def _parse_toml(text: str, source: object) -> dict[str, Any]:
    fields = parse_toml(_PASTING_DEBRIS.sub(lambda found: found[1] or " ", text), source)
    try:
        # Dates become text, and are then refused like any other value of the wrong kind.
        return parsing.parse_json(json.dumps(fields, default=str))
    except (InputError, ValueError, RecursionError) as error:
        raise at_line(source, 1, parsing.TOO_DEEP) from error


def _checked(fields: dict[str, Any]) -> Edition:
    version = fields.pop("format", None)
    game_name = fields.pop("game", None)
    if version is not None and type(version) is not int:
        raise InputError(
            Text('"{field}": {rule}', field="format", rule=Text("give a whole number, without quotes."))
        )
    if game_name is not None and not isinstance(game_name, str):
        raise InputError(Text('"{field}": {rule}', field="game", rule=Text("give text, in quotes.")))
    if version is None or game_name is None:
        raise InputError(
            Text(
                'An edition begins with the lines format = {known} and game = "{game}". Add them.',
                known=FORMAT,
                game=games_with_editions()[0].name,
            )
        )
    if version != FORMAT:
        raise InputError(Text("This release reads format {known} only. Upgrade tablekeeper.", known=FORMAT))
    game = parsing.find_game(game_name)
    return Edition(game, parsing.checked(type(part_of(game).default), fields))


def as_toml(edition: Edition, translator: Translator) -> str:
    fields = edition.as_json()
    opening = Text(
        "An edition of {game} for tablekeeper. To use it, add it on the Editions page.",
        game=edition.game.title,
    )
    head = {"format": FORMAT, "game": edition.game.name, "name": edition.name}
    blocks = [_comment(translator.say(opening)) + tomlkit.dumps(head)]
    for section in edition.part.sections:
        blocks.append(_legend(section, translator))
        blocks += [f"[[{section.key}]]\n{tomlkit.dumps(row)}" for row in fields[section.key]]
    return "\n".join(blocks)


def _legend(section: Section, translator: Translator) -> str:
    lines = [f"{column.key}: {translator.say(column.comment)}" for column in section.columns]
    return "".join(map(_comment, [translator.say(section.title), *lines]))


def _comment(text: str) -> str:
    return textwrap.fill(text, _COMMENT_WIDTH, initial_indent="# ", subsequent_indent="#   ") + "\n"
