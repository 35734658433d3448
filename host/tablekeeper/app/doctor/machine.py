"""Checks of the machine itself: permissions, disk and database. None of them writes anything."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tablekeeper.app.doctor.device_settings import DeviceSettings
from tablekeeper.core import files
from tablekeeper.core.errors import InputError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.cameras import find_camera
from tablekeeper.devices.lights.ports import is_micropython_pico
from tablekeeper.devices.serial_ports import system_ports
from tablekeeper.records.database import Database, NewerFormat, StorageError, inspect_file, worded_failures
from tablekeeper.records.store import MatchStore, UnreadableMatch

DEVICE_FOLDER = Path("/dev")
# Enough for many evenings of matches with pictures, and for a backup's draft.
LEAST_FREE_MB = 100
# Replaying years of matches would take a Pi many minutes.
_MATCHES_REPLAYED = 50


def check_permissions(settings: DeviceSettings, database: Path, settings_file: Path) -> Health:
    paths = [database.parent, *database.parent.glob(f"{database.name}*"), settings_file.parent, settings_file]
    for path in map(_nearest_existing, paths):
        if not os.access(path, os.R_OK | os.W_OK):
            fix = Text("Run this as the user who owns it, or run: sudo chown -R $USER {path}", path=path)
            return Health("permissions", False, Text("This user may not write {path}.", path=path), fix)
    for node, group in _device_nodes(settings):
        if os.path.lexists(node) and not os.access(node, os.R_OK | os.W_OK):
            fix = Text("Run sudo usermod -aG {group} $USER, then log in again.", group=group)
            return Health("permissions", False, Text("This user may not open {port}.", port=node), fix)
    return Health("permissions", True, Text("This user may write the data and the settings."))


def check_disk(folder: Path) -> Health:
    free_mb = shutil.disk_usage(_nearest_existing(folder)).free // files.MEGABYTE
    detail = Text("{free:,} MB are free for {folder}.", free=free_mb, folder=folder)
    if free_mb >= LEAST_FREE_MB:
        return Health("disk", True, detail)
    fix = Text("Free at least {least} MB, for instance with: sudo apt clean", least=LEAST_FREE_MB)
    return Health("disk", False, detail, fix)


def check_database(path: Path) -> Health:
    try:
        with worded_failures(path):
            # Reading it would roll the journal back, which is a change.
            if path.with_name(f"{path.name}-journal").exists():
                return Health(
                    "database", True, Text("Its first start was cut short. The next one completes it.")
                )
            with _leaving_no_log(path):
                version = inspect_file(path, every_page=False)
                unreadable = _unreadable_matches(path) if version else []
    except NewerFormat as error:
        return Health("database", False, error.text, Text("Install the latest release of tablekeeper."))
    except InputError as error:
        return Health("database", False, error.text, Text("Run: tablekeeper restore FILE"))
    except StorageError as error:
        detail = Text("{path} cannot be opened: {reason}.", path=path, reason=error.text.facts["reason"])
        return Health(
            "database", False, detail, Text("See that it is a file, and that this user owns its folder.")
        )
    if not version:
        return Health("database", True, Text("There is none yet. The first match or tag makes it."))
    if unreadable:
        detail = Text("These matches are unreadable: {ids}. The others are sound.", ids=unreadable)
        return Health(
            "database", False, detail, Text("Play goes on without them. An earlier backup may hold them.")
        )
    return Health("database", True, Text("{path} is sound.", path=path))


def _unreadable_matches(path: Path) -> list[str]:
    """Raises InputError if any page of the file is damaged."""
    unreadable = []
    with closing(Database(path, read_only=True)) as database:
        store = MatchStore(database)
        for age, found in enumerate(store.listing()):
            try:
                if isinstance(found, UnreadableMatch) or age < _MATCHES_REPLAYED:
                    store.load(found.id)
            except UnreadableMatch:
                unreadable.append(found.id)
    return unreadable[::-1]


@contextmanager
def _leaving_no_log(path: Path) -> Iterator[None]:
    """Reading makes an empty log, which only a connection that may write removes when it closes.

    A log that was there already is left alone, since removing that would change the database's file.
    """
    with ExitStack() as opened:
        if path.is_file() and not path.with_name(f"{path.name}-wal").exists():
            sweeper = opened.enter_context(closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)))
            # On a full disk no log can be made, and the file is read without one.
            with suppress(sqlite3.OperationalError):
                sweeper.execute("PRAGMA user_version")
        yield


def _nearest_existing(path: Path) -> Path:
    return next(candidate for candidate in (path, *path.parents) if os.path.lexists(candidate))


def _device_nodes(settings: DeviceSettings) -> Iterator[tuple[Path, str]]:
    """Those of the devices that are set up, each with the group that may use it on Raspberry Pi OS."""
    addresses = (*settings.reader_addresses, find_camera(settings.camera.device))
    for advice in filter(None, (address.driver.advise(address.port) for address in addresses if address)):
        yield DEVICE_FOLDER / advice[0], advice[1]
    if settings.panel.enabled or settings.jig.enabled:
        yield DEVICE_FOLDER / "gpiochip0", "gpio"
    if settings.lights.enabled:
        picos = [port.device for port in system_ports() if is_micropython_pico(port)]
        yield from (
            (Path(port), "dialout") for port in ([settings.lights.port] if settings.lights.port else picos)
        )
