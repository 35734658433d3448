"""The settings file. Each section belongs to one device's package, which supplies its model.

The devices' sections are the main table's. Another table has the same ones under [tables.NAME].
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import tomlkit
from pydantic import BaseModel, ValidationError

from tablekeeper.app.device_owners import owners_of_devices
from tablekeeper.core import files, home
from tablekeeper.core.errors import InputError
from tablekeeper.core.locks import changing
from tablekeeper.core.names import name_key
from tablekeeper.core.toml import parse_toml
from tablekeeper.core.validation import BrokenRule, explain
from tablekeeper.core.words import Text
from tablekeeper.records.tables import MAIN_TABLE, MOST_TABLES, checked_table_name

FORMAT = 1
SECTIONS = ("table", "reader", "readers", "panel", "lights", "camera", "jig")
_SHARED_SECTIONS = ("table", "jig")
# Written [[readers]], once for each.
_LISTS = ("readers",)
_TABLES = "tables"
LIMIT_BYTES = files.MEGABYTE // 10

Section = TypeVar("Section", bound=BaseModel)


def read_section(name: str, model: type[Section], table: str = MAIN_TABLE) -> Section:
    """The section, with the model's defaults where the file is silent or absent."""
    return _section(_parsed(_read_text()), name, model, table)


def read_sections(models: Mapping[str, type[BaseModel]], table: str = MAIN_TABLE) -> dict[str, Any]:
    values = _parsed(_read_text())
    return {name: _section(values, name, model, table) for name, model in models.items()}


def tables_in_settings() -> list[str]:
    return [checked_table_name(name) for name in _parsed(_read_text()).get(_TABLES, {})]


def devices_of_other_tables(table: str) -> set[str]:
    """As `device_key` gives them. They are in use, so a search for devices must leave them alone."""
    owners = owners_of_devices(_by_table(_parsed(_read_text())))
    return {device for device, owner in owners.items() if name_key(owner) != name_key(table)}


def save_section(
    name: str, model: type[Section], changes: Mapping[str, object], table: str = MAIN_TABLE
) -> Section:
    """Changes some keys (`None` removes one), and keeps the owner's comments and other keys."""

    def changed(present: Any) -> object:
        return {key: value for key, value in {**present, **changes}.items() if value is not None}

    def write(holder: Any) -> None:
        section = holder.setdefault(name, tomlkit.table())
        for key, value in changes.items():
            if value is None:
                section.pop(key, None)
            else:
                section[key] = value

    return _save(name, model, table, changed, write)


def save_list(
    name: str, model: type[Section], items: Sequence[Mapping[str, object]], table: str = MAIN_TABLE
) -> Section:
    """Replaces every [[name]] of this table."""

    def write(holder: Any) -> None:
        holder.pop(name, None)
        if items:
            holder[name] = tomlkit.item([dict(item) for item in items])

    return _save(name, model, table, lambda _: items, write)


def _save(
    name: str,
    model: type[Section],
    table: str,
    changed: Callable[[Any], object],
    write: Callable[[Any], None],
) -> Section:
    """`changed` gives the section's new values from its present ones. `write` puts them in what holds it."""
    with changing(home.data_folder()):
        text = _read_text()
        values = _parsed(text)
        place = _place(values, name, table)
        # First, since TOML cannot hold every wrong value.
        saved = _validated(place, model, changed(_at(values, place)))
        document = tomlkit.parse(text)
        document.setdefault("format", FORMAT)
        holder = document
        for part in place[:-1]:
            holder = holder.setdefault(part, tomlkit.table(is_super_table=True))
        write(holder)
        written = tomlkit.dumps(document)
        # The change may have given this table a device that is taken.
        _parsed(written)
        files.write_atomically(home.settings_path(), written.encode())
    return saved


def _section(values: dict[str, Any], name: str, model: type[Section], table: str) -> Section:
    place = _place(values, name, table)
    return _validated(place, model, _at(values, place))


def _place(values: dict[str, Any], name: str, table: str) -> tuple[str, ...]:
    """The keys that lead to this table's section."""
    if table == MAIN_TABLE or name in _SHARED_SECTIONS:
        return (name,)
    spellings = (written for written in values.get(_TABLES, {}) if name_key(written) == name_key(table))
    return _TABLES, next(spellings, table), name


def _at(values: dict[str, Any], place: tuple[str, ...]) -> Any:
    for key in place[:-1]:
        values = values.get(key, {})
    return values.get(place[-1], [] if place[-1] in _LISTS else {})


def _validated(place: tuple[str, ...], model: type[Section], values: object) -> Section:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _unusable(explain(error, within=".".join(place))) from error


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
    _check_sections({key: value for key, value in document.items() if key != "format"}, (*SECTIONS, _TABLES))
    try:
        _check_tables(document)
    except BrokenRule as error:
        raise _unusable(error.text) from error
    return document


def heading(section: str, within: str = "") -> str:
    return f"[[{within}{section}]]" if section in _LISTS else f"[{within}{section}]"


def _check_sections(sections: Mapping[str, object], known: Sequence[str], within: str = "") -> None:
    for key, value in sections.items():
        if key not in known or not isinstance(value, list if key in _LISTS else Mapping):
            raise _unusable(
                Text(
                    '"{key}" is not a section. The sections are {known}.',
                    key=within + key,
                    known=[heading(section, within) for section in known],
                )
            )


def _check_tables(document: dict[str, Any]) -> None:
    seen = {MAIN_TABLE}
    for name, sections in document.get(_TABLES, {}).items():
        try:
            key = name_key(checked_table_name(name))
        except InputError as error:
            raise BrokenRule(
                Text('"{field}": {rule}', field=f"{_TABLES}.{name[:40]}", rule=error.text)
            ) from error
        if key in seen or not isinstance(sections, Mapping) or len(seen) >= MOST_TABLES:
            raise BrokenRule(
                Text(
                    '"{field}": give each of up to {most} further tables one [tables.NAME]. '
                    "The main table's sections stand outside them.",
                    field=f"{_TABLES}.{name}",
                    most=MOST_TABLES - 1,
                )
            )
        seen.add(key)
        _check_sections(
            sections, [own for own in SECTIONS if own not in _SHARED_SECTIONS], f"{_TABLES}.{name}."
        )
    owners_of_devices(_by_table(document))


def _by_table(document: dict[str, Any]) -> dict[str, Any]:
    return {MAIN_TABLE: document, **document.get(_TABLES, {})}


def _unusable(problem: Text) -> InputError:
    return InputError(Text("{source}: {problem}", source=home.settings_path(), problem=problem))
