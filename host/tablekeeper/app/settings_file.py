"""The settings file. Each section belongs to one device's package, which supplies its model."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel, ValidationError

from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import changing
from tablekeeper.core.toml import parse_toml
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text

FORMAT = 1
SECTIONS = ("table", "reader", "panel", "lights", "camera", "jig")
LIMIT_BYTES = files.MEGABYTE // 10

Section = TypeVar("Section", bound=BaseModel)


def read_section(name: str, model: type[Section]) -> Section:
    """The section, with the model's defaults where the file is silent or absent."""
    return _validated(name, model, _parsed(_read_text()).get(name, {}))


def read_sections(models: Mapping[str, type[BaseModel]]) -> dict[str, Any]:
    values = _parsed(_read_text())
    return {name: _validated(name, model, values.get(name, {})) for name, model in models.items()}


def save_section(name: str, model: type[Section], changes: Mapping[str, object]) -> Section:
    """Changes some keys (`None` removes one), and keeps the owner's comments and other keys."""
    with changing(home.data_folder()):
        text = _read_text()
        present = _parsed(text).get(name, {})
        document = tomlkit.parse(text)
        kept = {key: value for key, value in present.items() if key not in changes}
        given = {key: value for key, value in changes.items() if value is not None}
        saved = _validated(name, model, kept | given)
        document.setdefault("format", FORMAT)
        section = document.setdefault(name, tomlkit.table())
        for key, value in changes.items():
            if value is None:
                section.pop(key, None)
            else:
                section[key] = value
        files.write_atomically(home.settings_path(), tomlkit.dumps(document).encode())
    return saved


def _validated(name: str, model: type[Section], values: object) -> Section:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _unusable(explain(error, within=name)) from error


def _read_text() -> str:
    path = home.settings_path()
    with suppress(OSError):  # Reading it will say why it cannot be looked for.
        if not path.exists():
            return ""
    return files.read_text(path, LIMIT_BYTES)


def _parsed(text: str) -> dict[str, Any]:
    document = parse_toml(text, home.settings_path())
    if not isinstance(document.get("format", FORMAT), int):
        rule = Text("give a whole number, without quotes.")
        raise _unusable(Text('"{field}": {rule}', field="format", rule=rule))
    if document.get("format", FORMAT) != FORMAT:
        raise _unusable(Text("This release reads format {known} only. Upgrade tablekeeper.", known=FORMAT))
    for key, value in document.items():
        if key != "format" and (key not in SECTIONS or not isinstance(value, Mapping)):
            known = [f"[{section}]" for section in SECTIONS]
            raise _unusable(Text('"{key}" is not a section. The sections are {known}.', key=key, known=known))
    return document


def _unusable(problem: Text) -> InputError:
    return InputError(Text("{source}: {problem}", source=home.settings_path(), problem=problem))
