"""Holds the diagrams, the manual and the default settings to tablekeeper.devices.pins."""

import math
import re

import pytest
from wireviz import wireviz

from hardware import ROOT
from hardware.parts import seat_mat
from hardware.wiring.circuits import circuits
from hardware.wiring.diagram import source, stamp, svg
from tablekeeper.devices import pins
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.jig.settings import JigSettings
from tablekeeper_firmware.protocol import MAX_CURRENT_MA
from tests.support.programs import require_program

RC522_SIGNALS = {"SDA": "ce0", "SCK": "sclk", "MOSI": "mosi", "MISO": "miso"}
RC522_GPIO = {label: pins.SPI_GPIO[name] for label, name in RC522_SIGNALS.items()}
GPIO = {**RC522_GPIO, **pins.BUTTON_GPIO, "buzzer": pins.BUZZER_GPIO, **pins.JIG_GPIO}
# Where each signal ends in the diagrams, past any resistor.
ENDS = {
    **{label: ("reader", f"Reader:{label}") for label in RC522_GPIO},
    **{name: ("panel", f"Buttons:{name}") for name in pins.BUTTON_GPIO},
    "buzzer": ("panel", "Buzzer:+"),
    "start": ("jig", "Start button:other leg"),
    "pass": ("jig", "Pass lamp:long leg"),
    "fail": ("jig", "Fail lamp:long leg"),
}


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def drawn(name):
    """Each wire as WireViz understood it: its two ends, such as "Pi:24:GPIO8" and "Reader:SDA"."""
    harness = wireviz.parse(source(circuits()[name]), return_types="harness")

    def end(part, pin):
        connector = harness.connectors[part]
        label = f":{connector.pinlabels[connector.pins.index(pin)]}" if connector.pinlabels else ""
        return f"{part}:{pin}{label}"

    wires = [wire for cable in harness.cables.values() for wire in cable.connections]
    return [(end(wire.from_name, wire.from_pin), end(wire.to_name, wire.to_pin)) for wire in wires]


def origin(name, end):
    """Follows a wire back, through resistors and fuses."""
    (start,) = [left for left, right in drawn(name) if right == end]
    return origin(name, start.removesuffix("out") + "in") if start.endswith(":out") else start


def test_no_pin_has_two_jobs():
    taken = [*pins.SPI_GPIO.values(), *pins.BUTTON_GPIO.values(), pins.BUZZER_GPIO, *pins.JIG_GPIO.values()]
    assert len(taken) == len(set(taken))
    header = [left for name in circuits() for left, _ in drawn(name) if left.startswith("Pi:")]
    assert len(header) == len(set(header)), "each header pin takes one jumper wire"


def test_the_default_settings_use_the_pins():
    jig = JigSettings()
    assert PanelSettings().pins.model_dump() == {**pins.BUTTON_GPIO, "buzzer": pins.BUZZER_GPIO}
    assert {"start": jig.start_gpio, "pass": jig.pass_gpio, "fail": jig.fail_gpio} == pins.JIG_GPIO


def test_the_diagrams_and_the_building_page_use_the_pins():
    rows = re.findall(r"^\| `(\w+)`[^|]*\| GPIO (\d+) \| (\d+) \|", read("docs/building.md"), re.MULTILINE)
    assert {name: int(gpio) for name, gpio, _ in rows} == GPIO
    for name, gpio, header_pin in rows:
        assert origin(*ENDS[name]) == f"Pi:{header_pin}:GPIO{gpio}"


def test_the_other_pages_use_the_pins():
    rows = re.findall(r"^\| (\w+) \| GPIO (\d+)", read("docs/readers.md"), re.MULTILINE)
    assert {label: int(gpio) for label, gpio in rows} == RC522_GPIO
    manual = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    settings = re.findall(r"\b(start|pass|fail)_gpio = (\d+)", manual)
    assert {(name, int(gpio)) for name, gpio in settings} == set(pins.JIG_GPIO.items())
    assert set(re.findall(r"\bGP(\d+)\b", manual)) == {str(pins.PICO_LED_DATA_GP)}


def test_the_reader_gets_3_3_volts_and_everything_a_ground():
    assert [origin("reader", f"Reader:{pin}")[-3:] for pin in ("3.3V", "RST", "GND")] == ["3V3", "3V3", "GND"]
    grounded = {
        "panel": ["Buttons:common", "Buzzer:−"],
        "jig": ["Start button:one leg", "Pass lamp:short leg", "Fail lamp:short leg"],
    }
    assert {origin(name, end)[-3:] for name, ends in grounded.items() for end in ends} == {"GND"}


def test_the_data_reaches_the_ring_first_through_the_shifter():
    assert origin("lights-data", "Shifter:2:1A").endswith(f":GP{pins.PICO_LED_DATA_GP}")
    assert origin("lights-data", "Ring:DIN") == "Shifter:3:1Y"
    assert origin("lights-data", "Strip:DIN") == "Ring:DOUT"
    assert LightSettings().leds("ring") == list(range(24))


@pytest.mark.parametrize(
    ("name", "supply"), [("lights-usb-power", "Pico:40:VBUS"), ("lights-own-power", "Supply:+")]
)
def test_the_lights_have_one_fused_supply_and_the_picos_ground(name, supply):
    wires = drawn(name)
    assert [left for left, right in wires if right == "Rails:5V"] == ["Fuse:out"]
    assert origin(name, "Rails:5V") == supply
    assert ("Pico:38:GND", "Rails:GND") in wires


def test_the_power_budget_adds_up_and_follows_the_limits():
    budget = read("docs/building.md").partition("## Power budget")[2].partition("\n## ")[0]
    rows = {name: (int(a), int(b)) for name, a, b in re.findall(r"\| (.+?) \| (\d+) \| (\d+) \|", budget)}
    total = rows.pop("**from the Pi's USB ports**")
    assert total == tuple(map(sum, zip(*rows.values(), strict=True)))
    assert rows["LEDs"] == (LightSettings().current_limit_ma, 0)
    assert f"current_limit_ma = {MAX_CURRENT_MA}" in budget


def test_a_seats_signals_cross_and_its_power_is_5_volts():
    ends = {right.partition(":")[2]: left.partition(":")[2] for left, right in drawn("seat-reader")}
    assert ends == {"GND": "GND", "VCC": "5V", "TXD (SDA)": "RXD", "RXD (SCL)": "TXD"}


def test_the_seats_budget_and_spacing_follow_from_one_seats():
    section = read("docs/building.md").partition("## A reader at each seat")[2].partition("\n## ")[0]
    each_ma = int(re.search(r"allowed (\d+) mA", section)[1])
    rows = [tuple(map(int, row)) for row in re.findall(r"\| (\d+) \| (\d+) \| (\d+) \| (\d+) \|", section)]
    assert f"at least {seat_mat.SPACING_MM // 10} cm apart" in section
    assert rows[-1][0] == 10
    for seats, total_ma, supply_a, circle_cm in rows:
        assert total_ma == seats * each_ma <= 800 * supply_a
        assert circle_cm == math.ceil(round(seat_mat.ring_radius_mm(seats) / 5, 6))


def test_the_drawings_are_current():
    require_program("dot", "sudo apt install graphviz")
    assert {path.stem for path in (ROOT / "hardware/diagrams").iterdir()} == set(circuits())
    for name, wires in circuits().items():
        saved = read(f"hardware/diagrams/{name}.svg")
        words = re.compile(r"<text[^>]*>([^<]*)")
        assert saved.endswith(stamp(wires)), f"{name} is stale. Run: python -m hardware"
        assert sorted(words.findall(saved)) == sorted(words.findall(svg(wires)))
