"""A practice, written into its address. The server keeps nothing, and the table is never involved."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import Field
from starlette.exceptions import HTTPException

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.lesson import LessonPart
from tablekeeper.games.practice import LEARNER, PracticePart, bots_move
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Event, Record, Refusal
from tablekeeper.records import parsing

MOST_MOVES = 1500
MOST_ADDRESS_CHARACTERS = 8000
_MOST_UNPACKED_BYTES = 100_000


class _Saved(Record):
    format: Literal[1]
    seed: str = Field(max_length=40)
    settings: dict[str, str]
    # The bots' moves too, so that a replay costs no thinking.
    moves: tuple[dict[str, Any], ...] = Field(max_length=MOST_MOVES)


@dataclass(frozen=True)
class Practice:
    part: PracticePart
    seed: str
    settings: Mapping[str, str]
    position: Any
    moves: tuple[Event, ...] = ()

    @property
    def turn(self) -> int | None:
        return self.part.turn(self.position)

    def after(self, move: Event) -> "Practice":
        """The learner's move and the bots' answer. Raises `Refusal`."""
        if self.turn != LEARNER:
            raise InputError(Text("It is not your move. Reload the page."))
        moved = self._extended(self.part.play(self.position, move), [move])
        return moved if self.part.pauses(moved.position) else moved.carried_on()

    def carried_on(self) -> "Practice":
        return self._extended(*bots_move(self.part, self.position))

    def _extended(self, position: Any, moves: list[Event]) -> "Practice":
        if len(self.moves) + len(moves) > MOST_MOVES:
            raise InputError(Text("A practice ends after {most:,} moves. Start a new one.", most=MOST_MOVES))
        return replace(self, position=position, moves=(*self.moves, *moves))

    def packed(self) -> str:
        moves = tuple(map(parsing.event_as_json, self.moves))
        saved = _Saved(format=1, seed=self.seed, settings=dict(self.settings), moves=moves)
        return base64.urlsafe_b64encode(zlib.compress(saved.model_dump_json().encode())).decode().rstrip("=")


def practice_of(game: AnyGame) -> PracticePart:
    if game.practice is None:
        raise HTTPException(404)
    return game.practice


def lesson_of(game: AnyGame) -> LessonPart:
    if game.lesson is None:
        raise HTTPException(404)
    return game.lesson


def begin(part: PracticePart, choices: Mapping[str, str], seed: str) -> Practice:
    settings = {setting.name: choices.get(setting.name, setting.default) for setting in part.settings}
    for setting in part.settings:
        if settings[setting.name] not in setting.choices:
            known = list(setting.choices)
            raise InputError(Text('"{name}" must be one of {known}.', name=setting.name, known=known))
    return Practice(part, seed, settings, part.start(settings, seed))


def unpack(game: AnyGame, packed: str) -> Practice:
    try:
        saved = _read(packed)
        practice = begin(practice_of(game), saved.settings, saved.seed)
        moves = tuple(_as_move(game, practice.part, fields) for fields in saved.moves)
        position = practice.position
        for move in moves:
            position = practice.part.play(position, move)
    except (ValueError, zlib.error, InputError, Refusal) as error:
        raise InputError(
            Text("This address holds no whole practice. Start a new one under “Learn and practise”.")
        ) from error
    return replace(practice, position=position, moves=moves)


def _read(packed: str) -> _Saved:
    if len(packed) > MOST_ADDRESS_CHARACTERS:
        raise ValueError("too long")
    unpacker = zlib.decompressobj()
    text = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _MOST_UNPACKED_BYTES)
    if not unpacker.eof:
        raise ValueError("cut short, or too large")
    return _Saved.model_validate_json(text)


def parse_move(game: AnyGame, text: str) -> Event:
    return _as_move(game, practice_of(game), parsing.parse_json(text))


def _as_move(game: AnyGame, part: PracticePart, fields: dict[str, Any]) -> Event:
    event = parsing.parse_event(game, fields)
    if not isinstance(event, part.moves):
        raise InputError(Text("That is not a player's move. Use the buttons on the page."))
    return event
