"""A device has one table. An SPI bus would let a second one in, and both would then take its cards."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tablekeeper.core.validation import BrokenRule
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.readers import is_phone

_WIRED_CAMERA = re.compile(r"pi|usb:\d+")


def device_key(name: str) -> str:
    """The same for the two drivers of an RC522, with or without its usual address."""
    return name.strip().casefold().removeprefix("mf").replace("rc522:0.0", "rc522")


def owners_of_devices(tables: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """By device, its table. `tables` holds each table's sections as written. Raises `BrokenRule`."""
    owners: dict[str, str] = {}
    for table, sections in tables.items():
        for name in _devices_in(sections):
            if owners.get(device_key(name)) == table:
                raise BrokenRule(
                    Text(
                        "{device} is named twice. The pad and each seat need a reader of their own.",
                        device=name,
                    )
                )
            if (owner := owners.setdefault(device_key(name), table)) != table:
                raise BrokenRule(
                    Text(
                        "The tables {tables} both have {device}. Give each its own.",
                        tables=[owner, table],
                        device=name,
                    )
                )
    if "pcsc" in owners and any(device.startswith("pcsc:") for device in owners):
        raise BrokenRule(Text("With several PC/SC readers, pcsc may be any of them. Name each: pcsc:NAME"))
    # Without a port, the lights take whichever Pico they find.
    lit = {table: lights for table, own in tables.items() if (lights := own.get("lights", {})).get("enabled")}
    if len(lit) > 1 and not all(lights.get("port") for lights in lit.values()):
        raise BrokenRule(
            Text("The tables {tables} have lights. Give each a port, in the settings file.", tables=list(lit))
        )
    return owners


def _devices_in(sections: Mapping[str, Any]) -> Iterator[str]:
    """A value of the wrong type is left for its section's model to refuse."""
    for reader in (sections.get("reader"), *sections.get("readers", ())):
        device = reader.get("device") if isinstance(reader, Mapping) else None
        if isinstance(device, str) and device_key(device) not in ("", "bench") and not is_phone(device):
            yield device
    camera = sections.get("camera", {}).get("device")
    if isinstance(camera, str) and _WIRED_CAMERA.fullmatch(camera):
        yield camera
    lights = sections.get("lights", {})
    if lights.get("enabled") and isinstance(lights.get("port"), str):
        yield lights["port"]
