"""What can be known of a running server without disturbing it.

A device has one owner. The SPI bus would let a second one in, and both would then read nonsense.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Literal

from pydantic import BaseModel, ValidationError

from tablekeeper.core import files
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.health import Health
from tablekeeper.core.locks import is_serving
from tablekeeper.core.words import LANGUAGES, Text, Translator
from tablekeeper.core.worker import Worker
from tablekeeper.table.device_ids import is_reader
from tablekeeper.table.loop import TableLoop

_NOTE = "device-health.json"
_LOOK_EVERY_S = 0.5


class _NotedHealth(BaseModel):
    """The words are kept in every language, since the server cannot know who will read them."""

    device: str
    ok: bool
    simulated: bool
    detail: dict[str, str]
    fix: dict[str, str]


class _Note(BaseModel):
    format: Literal[1] = 1
    devices: list[_NotedHealth]


@contextmanager
def noting_health(loop: TableLoop, folder: Path) -> Iterator[None]:
    """For the server: keeps its devices' health in a file, which is written only when that changes."""

    def keep_up(stop: Event) -> None:
        noted = None
        while not stop.is_set():
            if (health := loop.snapshot.health) != noted:
                # A full disk is no reason to stop a match, and the doctor finds it by itself.
                with suppress(TablekeeperError):
                    files.write_atomically(folder / _NOTE, _as_note(health).model_dump_json().encode())
                    noted = health
            stop.wait(_LOOK_EVERY_S)
        with suppress(OSError):
            (folder / _NOTE).unlink()

    with closing(Worker("health note", keep_up)):
        yield


def noted_health(folder: Path, language: str) -> list[Health] | None:
    """None if the server has left no note that this release can read."""

    def words(by_language: dict[str, str]) -> Text | None:
        return Text("{rule}", rule=by_language[language]) if language in by_language else None

    try:
        note = _Note.model_validate_json(files.read_bytes(folder / _NOTE, files.MEGABYTE))
    except (TablekeeperError, ValidationError):
        return None
    return [
        Health(noted.device, noted.ok, detail, words(noted.fix), noted.simulated)
        for noted in note.devices
        if (detail := words(noted.detail))
    ]


def holds_a_reader(folder: Path) -> bool:
    """A server that has left no note may hold one."""
    if not is_serving(folder):
        return False
    noted = noted_health(folder, "en")
    return noted is None or any(is_reader(health.device) and not health.simulated for health in noted)


def _as_note(healths: tuple[Health, ...]) -> _Note:
    def words(text: Text | None) -> dict[str, str]:
        return {language: Translator(language).say(text) for language in LANGUAGES if text}

    return _Note(
        devices=[
            _NotedHealth(
                device=health.device,
                ok=health.ok,
                simulated=health.simulated,
                detail=words(health.detail),
                fix=words(health.fix),
            )
            for health in healths
        ]
    )
