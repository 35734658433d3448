"""Parts and the wires between them, drawn by WireViz."""

import hashlib
import json
from typing import Any, NamedTuple

from wireviz import wireviz


class Part(NamedTuple):
    name: str
    kind: str
    # Each pin's label, by its number. A part whose pins have no numbers lists only the labels.
    pins: dict[int, str] | list[str]
    notes: str | None = None


class Wire(NamedTuple):
    """From a pin of the part on the left to one of the part on the right, by number or by label."""

    left: Part
    left_pin: int | str
    colour: str
    right: Part
    right_pin: int | str


def source(wires: list[Wire]) -> dict[str, Any]:
    """WireViz's input, with a bundle for each pair of parts."""
    parts = {part.name: part for wire in wires for part in (wire.left, wire.right)}
    bundles: dict[tuple[str, str], list[Wire]] = {}
    for wire in wires:
        bundles.setdefault((wire.left.name, wire.right.name), []).append(wire)
    cables = {}
    connections = []
    for number, ((left, right), bundle) in enumerate(bundles.items(), 1):
        colours = [wire.colour for wire in bundle]
        cables[f"W{number}"] = {
            "category": "bundle",
            "colors": colours,
            "show_name": False,
            "show_wirecount": False,
        }
        connections.append(
            [
                {left: [wire.left_pin for wire in bundle]},
                {f"W{number}": list(range(1, len(bundle) + 1))},
                {right: [wire.right_pin for wire in bundle]},
            ]
        )
    return {
        "options": {"color_mode": "full"},
        "tweak": {"override": {"graph": {"ranksep": "0.7", "pad": "0.2"}}},
        "connectors": {name: _connector(part, wires) for name, part in parts.items()},
        "cables": cables,
        "connections": connections,
    }


def _connector(part: Part, wires: list[Wire]) -> dict[str, Any]:
    connector = {
        "type": _padded(part.kind),
        "notes": part.notes and _padded(part.notes),
        "show_pincount": False,
        "bgcolor_title": "#e4ebf3",
    }
    if isinstance(part.pins, list):
        return {**connector, "pins": list(part.pins)}
    # Only the pins in use, in the wires' order, so that no wires cross.
    numbers = {label: number for number, label in part.pins.items()}
    ends = (end for wire in wires for end in ((wire.left, wire.left_pin), (wire.right, wire.right_pin)))
    used = {pin if isinstance(pin, int) else numbers[pin]: None for owner, pin in ends if owner == part}
    return {**connector, "pins": list(used), "pinlabels": [part.pins[number] for number in used]}


def _padded(text: str) -> str:
    """Browsers set text a little wider than Graphviz expects."""
    return "\n".join(f"{line}\N{NO-BREAK SPACE}\N{NO-BREAK SPACE}" for line in text.splitlines())


def stamp(wires: list[Wire]) -> str:
    """Graphviz's layout differs between versions and fonts, so a drawing carries its source's digest."""
    return f"<!-- source {hashlib.sha256(json.dumps(source(wires)).encode()).hexdigest()} -->\n"


def svg(wires: list[Wire]) -> str:
    return str(wireviz.parse(source(wires), return_types="svg")) + stamp(wires)
