"""Headers and events, from JSON to checked values and back. Malformed is not the same as refused."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import chain
from typing import Annotated, Any, TypeVar
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints, ValidationError

from tablekeeper.core.errors import InputError
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Event, Record, Undo

FORMAT = 1
LONGEST_NAME = 100
LONGEST_NOTE = 1000
MOST_NOTES = 20
# Ours nest six deep. Near a thousand, whatever reads the value next would run out of stack.
_DEEPEST_NESTING = 32
TOO_DEEP = Text(
    "This is nested too deeply, or holds a number that is too long. Check that it is the right data."
)
# JSON allows these bare, but a terminal obeys some, and editors take the rest for line ends or marks.
_UNSAFE_BARE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff]")

Model = TypeVar("Model", bound=BaseModel)
_Name = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_NAME)]
_Note = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_NOTE)]


class HeaderFields(Record):
    """The first line of a transcript, and the body that starts a match."""

    format: int
    game: str
    players: tuple[_Name, ...]
    options: dict[str, Any] = Field(default_factory=dict)


class Played(Record):
    """The header's optional "played": what an export knows of its match besides the events."""

    uuid: UUID | None = None
    started_at: AwareDatetime | None = Field(
        default=None, ge=datetime(1970, 1, 1, tzinfo=UTC), le=datetime(9000, 1, 1, tzinfo=UTC)
    )
    minutes: int = Field(default=0, ge=0, le=1_000_000)
    bench: bool = False
    # By seat, the players' present names, where those are not the typed ones.
    known_as: tuple[_Name, ...] = ()
    notes: tuple[_Note, ...] = Field(default=(), max_length=MOST_NOTES)
    removed: bool = False

    def as_json(self) -> dict[str, object]:
        """Release 0.1.0 knows only the first four fields, and can import a match that needs no others."""
        unused = {name for name in ("known_as", "notes", "removed") if not getattr(self, name)}
        return self.model_dump(mode="json", exclude=unused)


@dataclass(frozen=True)
class Header:
    game: AnyGame
    players: tuple[str, ...]
    options: Record

    def as_json(self) -> dict[str, object]:
        """With every option spelt out, so that a later default cannot change an old match."""
        options = self.options.model_dump(mode="json")
        return {"format": FORMAT, "game": self.game.name, "players": list(self.players), "options": options}


def parse_json(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        reason = (
            f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "unreadable"
        )
        raise InputError(
            Text(
                "This is not JSON ({reason}). Write one JSON object, with straight double quotes.",
                reason=reason,
            )
        ) from error
    if not isinstance(value, dict):
        raise InputError(Text("This is not a JSON object. Put its fields in curly brackets."))
    refuse_deep_nesting(value)
    return value


def refuse_deep_nesting(value: object) -> None:
    level = [value]
    for _ in range(_DEEPEST_NESTING):
        children = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        )
        level = list(chain.from_iterable(children))
        if not level:
            return
    raise InputError(TOO_DEEP)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(Text('"{field}" is given twice. Remove one.', field=name))
        fields[name] = value
    return fields


def checked(model: type[Model], fields: object, within: str = "") -> Model:
    try:
        # As JSON, so that strict mode takes an array for a tuple.
        return model.model_validate_json(json.dumps(fields))
    except ValidationError as error:
        raise InputError(explain(error, within)) from error


def find_game(name: str) -> AnyGame:
    if name not in all_games():
        known = list(all_games())
        raise InputError(
            Text('There is no game "{name}". The games are {known}.', name=name[:40], known=known)
        )
    return all_games()[name]


def parse_header(fields: dict[str, Any]) -> Header:
    if "do" in fields:
        raise InputError(Text('The header is missing. Begin with "format", "game" and "players".'))
    if type(fields.get("format")) is int and fields["format"] != FORMAT:
        raise InputError(Text("This release reads format {known} only. Upgrade tablekeeper.", known=FORMAT))
    header = checked(HeaderFields, {name: value for name, value in fields.items() if name != "played"})
    known_as = parse_played(fields).known_as
    if known_as and (len(known_as) != len(header.players) or not all(name.strip() for name in known_as)):
        raise InputError(Text('"played.known_as" needs a name for each player. Correct it, or remove it.'))
    game = find_game(header.game)
    if len(header.players) not in game.seats or not all(name.strip() for name in header.players):
        raise InputError(
            Text(
                "{game} is for {least} to {most} players. Give each a name.",
                game=game.title,
                least=game.seats[0],
                most=game.seats[-1],
            )
        )
    return Header(game, header.players, checked(game.options_model, header.options, within="options"))


def parse_played(header_fields: dict[str, Any]) -> Played:
    return checked(Played, header_fields.get("played", {}), within="played")


@cache
def event_models(game: AnyGame) -> dict[str, type[Event]]:
    models: list[type[Event]] = [*game.events, Undo]
    return {model.model_fields["do"].default: model for model in models}


def parse_event(game: AnyGame, fields: dict[str, Any]) -> Event:
    name = fields.get("do")
    models = event_models(game)
    if not isinstance(name, str) or name not in models:
        raise InputError(
            Text(
                '"do" must name an event, not {name}. The events are {known}.',
                name=repr(name)[:40],
                known=[*models],
            )
        )
    return checked(models[name], fields)


def event_as_json(event: Event) -> dict[str, object]:
    return {"do": event.do, **event.model_dump(mode="json", exclude_defaults=True)}


def json_line(fields: dict[str, object]) -> str:
    return _UNSAFE_BARE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(fields, ensure_ascii=False))
