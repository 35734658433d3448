"""PN532s on USB adapters, each a real serial port that the search for readers finds."""

from contextlib import ExitStack, closing, contextmanager

from tablekeeper.bench.led_board import usb_port
from tablekeeper.bench.pad import BenchPad
from tablekeeper.bench.pn532 import BenchPn532
from tablekeeper.bench.pn532_terminal import Pn532Terminal
from tablekeeper.core.clock import SystemClock
from tablekeeper.devices.nfc.phone import PhoneDriver
from tablekeeper.devices.nfc.pn532 import Pn532Driver


def listed(*readers, within=""):
    return "".join(f'[[{within}readers]]\ndevice = "{device}"\nseat = {seat}\n' for device, seat in readers)


@contextmanager
def plugged_in_mats(folder, count):
    mats = [BenchPad(SystemClock()) for _ in range(count)]
    with ExitStack() as opened:
        for number, mat in enumerate(mats):
            terminal = Pn532Terminal(BenchPn532(mat.field, mat.clock), folder / f"ttyUSB{number}")
            mat.terminal = opened.enter_context(closing(terminal))
            mat.name = f"pn532:{terminal.port}"
        yield mats


def list_only(mats, monkeypatch):
    """The search finds these while they are plugged in, and no reader of this machine's."""

    def ports():
        plugged_in = (mat.terminal.port for mat in mats if mat.terminal.port.exists())
        return [usb_port(str(port), 0x1A86, 0x7523) for port in plugged_in]

    monkeypatch.setattr("tablekeeper.devices.serial_ports.system_ports", ports)
    monkeypatch.setattr("tablekeeper.devices.nfc.readers.DRIVERS", (Pn532Driver(), PhoneDriver()))
