"""Turns markers into the commands of one whole update."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil

from tablekeeper.devices.lights.markers import Marker
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper_firmware import protocol

# A verb, and the fields that follow its sequence number.
Command = tuple[str, ...]

_PATTERNS = {"steady": protocol.STEADY, "blink": protocol.BLINK, "pulse": protocol.PULSE}
_RUN_BYTES_PER_LINE = protocol.MAX_LINE_BYTES - len("#SHOW 65535 999 300 1500*01234567\n")


def update_commands(markers: Iterable[Marker], settings: LightSettings, still: bool) -> list[Command]:
    """With `still`, each LED shows its first marker, steady."""
    *parts, last = _split(map(protocol.encode_run, _runs(_looks_by_led(markers, settings, still))))
    return [
        *((protocol.PART, str(index), *part) for index, part in enumerate(parts)),
        (protocol.SHOW, str(len(parts)), *_strip_fields(settings), *last),
    ]


def self_test_command(settings: LightSettings) -> Command:
    return (protocol.TEST, *_strip_fields(settings))


def _strip_fields(settings: LightSettings) -> tuple[str, str]:
    return str(settings.led_count), str(settings.current_limit_ma)


def _looks_by_led(markers: Iterable[Marker], settings: LightSettings, still: bool) -> dict[int, list[int]]:
    most = 1 if still else protocol.MAX_LOOKS
    looks: dict[int, list[int]] = defaultdict(list)
    for marker in markers:
        # Rounded up, so that a dim colour keeps every channel.
        red, green, blue = (ceil(channel * settings.brightness) for channel in marker.colour)
        look = protocol.look(protocol.STEADY if still else _PATTERNS[marker.pattern], red, green, blue)
        for led in settings.leds(marker.place):
            if look not in looks[led] and len(looks[led]) < most:
                looks[led].append(look)
    return looks


def _runs(looks_by_led: dict[int, list[int]]) -> list[tuple[int, ...]]:
    runs: list[list[int]] = []
    for led, looks in sorted(looks_by_led.items()):
        if runs and runs[-1][0] + runs[-1][1] == led and runs[-1][2:] == looks:
            runs[-1][1] += 1
        else:
            runs.append([led, 1, *looks])
    return [tuple(run) for run in runs]


def _split(words: Iterable[str]) -> list[list[str]]:
    lines: list[list[str]] = [[]]
    used = 0
    for word in words:
        if used + 1 + len(word) > _RUN_BYTES_PER_LINE:
            lines.append([])
            used = 0
        lines[-1].append(word)
        used += 1 + len(word)
    return lines
