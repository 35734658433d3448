"""What is wired to what."""

from gpiozero.pins.pi import PiBoardInfo

from hardware.wiring.diagram import Part, Wire
from tablekeeper.devices import pins

# A Pi 4. The Pi 5 has the same header.
_HEADER = {pin.number: pin.name for pin in PiBoardInfo.from_revision(0xC03111).headers["J8"].pins.values()}
# The header pins of GP0 to GP15. The gaps are grounds.
_PICO_GP_PINS = (1, 2, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 16, 17, 19, 20)
_DATA = f"GP{pins.PICO_LED_DATA_GP}"

PI = Part("Pi", "name and pin number", _HEADER)
PICO = Part(
    "Pico",
    "USB to the Pi",
    {**{pin: f"GP{gp}" for gp, pin in enumerate(_PICO_GP_PINS)}, 38: "GND", 40: "VBUS"},
)
SHIFTER = Part(
    "Shifter",
    "74AHCT125",
    {1: "1OE", 2: "1A", 3: "1Y", 7: "GND", 14: "VCC"},
    "100 nF from 14 to 7\nAlso to GND: 4, 5, 9, 10, 12, 13",
)


def _gpio(number: int) -> str:
    return f"GPIO{number}"


def _resistor(name: str) -> Part:
    return Part(name, "330 Ω", ["in", "out"])


def reader() -> list[Wire]:
    labels = ["SDA", "SCK", "MOSI", "MISO", "IRQ", "GND", "RST", "3.3V"]
    rc522 = Part("Reader", "RC522", labels, "Never 5 V\nWires under 30 cm\nIRQ stays free")
    signals = {"SDA": ("ce0", "YE"), "SCK": ("sclk", "GN"), "MOSI": ("mosi", "BU"), "MISO": ("miso", "VT")}
    return [
        *(
            Wire(PI, _gpio(pins.SPI_GPIO[name]), colour, rc522, pin)
            for pin, (name, colour) in signals.items()
        ),
        Wire(PI, 25, "BK", rc522, "GND"),
        Wire(PI, 1, "OG", rc522, "RST"),
        Wire(PI, 17, "RD", rc522, "3.3V"),
    ]


def seat_reader() -> list[Wire]:
    adapter = Part("Adapter", "USB serial, in the hub", ["GND", "5V", "RXD", "TXD"], "Its signals at 3.3 V")
    pn532 = Part("Seat reader", "PN532", ["GND", "VCC", "TXD (SDA)", "RXD (SCL)"], "Both switches off: HSU")
    return [
        Wire(adapter, "GND", "BK", pn532, "GND"),
        Wire(adapter, "5V", "RD", pn532, "VCC"),
        Wire(adapter, "RXD", "YE", pn532, "TXD (SDA)"),
        Wire(adapter, "TXD", "GN", pn532, "RXD (SCL)"),
    ]


def panel() -> list[Wire]:
    notes = "Each button: one leg to its wire,\nthe other to the common wire"
    buttons = Part("Buttons", "momentary, normally open", [*pins.BUTTON_GPIO, "common"], notes)
    resistor = _resistor("Resistor")
    buzzer = Part("Buzzer", "passive piezo", ["+", "−"])
    colours = ("BN", "OG", "YE", "GN", "BU", "VT", "GY")
    return [
        *(
            Wire(PI, _gpio(gpio), colour, buttons, name)
            for (name, gpio), colour in zip(pins.BUTTON_GPIO.items(), colours, strict=True)
        ),
        Wire(PI, 39, "BK", buttons, "common"),
        Wire(PI, _gpio(pins.BUZZER_GPIO), "WH", resistor, "in"),
        Wire(resistor, "out", "WH", buzzer, "+"),
        Wire(PI, 34, "BK", buzzer, "−"),
    ]


def jig() -> list[Wire]:
    start = Part("Start button", "momentary, normally open", ["one leg", "other leg"])
    wires = [
        Wire(PI, 9, "BK", start, "one leg"),
        Wire(PI, _gpio(pins.JIG_GPIO["start"]), "BU", start, "other leg"),
    ]
    for name, colour, kind, ground in (("pass", "GN", "green LED", 14), ("fail", "OG", "red LED", 20)):
        resistor = _resistor(f"{name.title()} resistor")
        lamp = Part(f"{name.title()} lamp", kind, ["long leg", "short leg"])
        wires += [
            Wire(PI, _gpio(pins.JIG_GPIO[name]), colour, resistor, "in"),
            Wire(resistor, "out", colour, lamp, "long leg"),
            Wire(PI, ground, "BK", lamp, "short leg"),
        ]
    return wires


def lights_data() -> list[Wire]:
    resistor = _resistor("Resistor")
    ring = Part("Ring", "24 WS2812B", ["DIN", "DOUT"])
    strip = Part("Strip", "WS2812B", ["DIN"])
    return [
        Wire(PICO, _DATA, "YE", SHIFTER._replace(notes=None), "1A"),
        Wire(SHIFTER._replace(notes=None), "1Y", "GN", resistor, "in"),
        Wire(resistor, "out", "GN", ring, "DIN"),
        Wire(ring, "DOUT", "GN", strip, "DIN"),
    ]


def _rails(capacitor: str) -> tuple[Part, list[Wire]]:
    rails = Part("Rails", "on the perfboard", ["5V", "GND"], f"{capacitor} across them,\nits stripe to GND")
    wires = [
        Wire(rails, "GND", "BK", SHIFTER, "1OE"),
        Wire(rails, "GND", "BK", SHIFTER, "GND"),
        Wire(rails, "5V", "RD", SHIFTER, "VCC"),
    ]
    for leds in (Part("Ring", "24 WS2812B", ["5V", "GND"]), Part("Strip", "WS2812B", ["5V", "GND"])):
        wires += [Wire(rails, "5V", "RD", leds, "5V"), Wire(rails, "GND", "BK", leds, "GND")]
    return rails, wires


def lights_usb_power() -> list[Wire]:
    # A larger capacitor's inrush could trip the USB port.
    rails, loads = _rails("100 µF")
    fuse = Part("Fuse", "resettable, holds 0.5 A", ["in", "out"])
    return [
        Wire(PICO, "VBUS", "RD", fuse, "in"),
        Wire(fuse, "out", "RD", rails, "5V"),
        Wire(PICO, "GND", "BK", rails, "GND"),
        *loads,
    ]


def lights_own_power() -> list[Wire]:
    rails, loads = _rails("1000 µF")
    supply = Part("Supply", "5 V, 3 A", ["+", "−"])
    fuse = Part("Fuse", "2 A", ["in", "out"])
    return [
        Wire(supply, "+", "RD", fuse, "in"),
        Wire(fuse, "out", "RD", rails, "5V"),
        Wire(supply, "−", "BK", rails, "GND"),
        Wire(PICO._replace(notes="VBUS stays free"), "GND", "BK", rails, "GND"),
        *loads,
    ]


def circuits() -> dict[str, list[Wire]]:
    drawn = (reader, seat_reader, panel, jig, lights_data, lights_usb_power, lights_own_power)
    return {circuit.__name__.replace("_", "-"): circuit() for circuit in drawn}
