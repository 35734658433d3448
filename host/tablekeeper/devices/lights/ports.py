"""Finds Picos among the serial ports, and explains why there is none."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from serial.tools.list_ports_common import ListPortInfo

from tablekeeper.core.errors import DeviceFault
from tablekeeper.core.words import Text
from tablekeeper.devices.serial_ports import open_serial

ListPorts = Callable[[], Sequence[ListPortInfo]]

RASPBERRY_PI_VID = 0x2E8A
MICROPYTHON_PID = 0x0005
# The boot ROMs of the RP2040 and the RP2350.
BOOTSEL_IDS = {("2e8a", "0003"), ("2e8a", "000f")}
# A Pico that runs the C SDK (RP2040, RP2350), Arduino, or CircuitPython (Pico, Pico W).
OTHER_FIRMWARE_IDS = {
    (0x2E8A, 0x000A),
    (0x2E8A, 0x0009),
    (0x2E8A, 0x00C0),
    (0x239A, 0x80F4),
    (0x239A, 0x8120),
}
USB_DEVICES = Path("/sys/bus/usb/devices")


class SerialPort(Protocol):
    """What the link needs of pyserial."""

    timeout: float | None

    @property
    def in_waiting(self) -> int: ...

    @property
    def out_waiting(self) -> int: ...

    def read(self, size: int) -> bytes: ...

    def write(self, data: bytes, /) -> object: ...

    def reset_output_buffer(self) -> None: ...

    def close(self) -> None: ...


OpenPort = Callable[[str], SerialPort]


class LinkError(DeviceFault):
    """The LED board cannot be reached."""


def is_micropython_pico(port: ListPortInfo) -> bool:
    return (port.vid, port.pid) == (RASPBERRY_PI_VID, MICROPYTHON_PID)


def candidates(chosen: str | None, ports: ListPorts) -> list[str]:
    """The chosen port, or else every Pico with MicroPython. Raises if there is none."""
    if chosen:
        return [chosen]
    listed = ports()
    found = sorted(port.device for port in listed if is_micropython_pico(port))
    if not found:
        raise _no_pico(listed)
    return found


def open_port(name: str) -> SerialPort:
    if_missing = Text("Plug the Pico in, or leave the port out so that the Pico is found by itself.")
    return open_serial(name, LinkError, if_missing)


def install_micropython() -> Text:
    return Text(
        "Hold the Pico's BOOTSEL button while plugging it in. Copy the .uf2 file for your board from "
        "https://micropython.org/download/ to the drive that appears (RPI-RP2 or RP2350). "
        "Then run: tablekeeper firmware flash"
    )


def _no_pico(listed: Sequence[ListPortInfo]) -> LinkError:
    if any(_usb_id(device) in BOOTSEL_IDS for device in USB_DEVICES.glob("*")):
        return LinkError(Text("The Pico is in BOOTSEL mode, waiting for MicroPython."), install_micropython())
    if any((port.vid, port.pid) in OTHER_FIRMWARE_IDS for port in listed):
        return LinkError(Text("The Pico runs something other than MicroPython."), install_micropython())
    return LinkError(
        Text("No Pico with MicroPython is plugged in."),
        Text(
            "Plug it in with a USB cable that carries data. A new Pico needs MicroPython first. {steps}",
            steps=install_micropython(),
        ),
    )


def _usb_id(device: Path) -> tuple[str, str] | None:
    try:
        return (device / "idVendor").read_text().strip(), (device / "idProduct").read_text().strip()
    except OSError:
        return None
