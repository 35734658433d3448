"""The IDs of a table's usual devices. Health, arrivals and leases are kept by ID.

A further reader takes an ID of its own, so that one reader's health never stands for another's.
"""

PAD = "reader"
PANEL = "panel"
LIGHTS = "lights"
CAMERA = "camera"
_SEAT_READER = "seat-"


def seat_reader(seat: int) -> str:
    return f"{_SEAT_READER}{seat}"


def seat_of(device: str) -> int | None:
    """None unless the device is a seat's reader."""
    return int(device.removeprefix(_SEAT_READER)) if device.startswith(_SEAT_READER) else None


def is_reader(device: str) -> bool:
    return device == PAD or seat_of(device) is not None
