"""How the reader and the USB bus are doing."""

from collections.abc import Callable
from contextlib import closing

from tablekeeper.core.errors import DeviceError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import Reader, ReaderError
from tablekeeper.devices.nfc.usb_link import ACR122U_ID, list_usb_devices

_CHECK_POLLS = 20
_KNOWN_USB_DEVICES = {
    ACR122U_ID: "ACR122U",
    (0x2E8A, 0x0005): "Pico (MicroPython)",
    (0x2E8A, 0x0003): "Pico (BOOTSEL)",
    (0x2E8A, 0x000F): "Pico 2 (BOOTSEL)",
}


def reader_health(reader: Reader) -> Health:
    info = reader.info
    if info.simulated:
        detail = Text("The simulated reader is ready.")
    else:
        detail = Text("The reader {name} is ready: {model}.", name=info.name, model=info.model)
    if info.warning:
        detail = Text("{state} {remark}", state=detail, remark=info.warning)
    if not reader.restarts:
        return Health("reader", ok=True, detail=detail, simulated=info.simulated)
    remark = Text("It stopped reading and was restarted (restarts: {count}).", count=reader.restarts)
    return Health(
        "reader",
        ok=True,
        detail=Text("{state} {remark}", state=detail, remark=remark),
        fix=Text("If this keeps happening, check the reader's power supply and wires."),
        simulated=info.simulated,
    )


def check_reader(open_reader: Callable[[], Reader]) -> Health:
    try:
        with closing(open_reader()) as reader:
            for _ in range(_CHECK_POLLS):
                reader.poll()
            return reader_health(reader)
    except DeviceError as error:
        return failed_health("reader", error)


def check_usb() -> Health:
    """Lists what is plugged in, without opening anything."""
    try:
        ids = [(device.idVendor, device.idProduct) for device in list_usb_devices()]
    except DeviceError as error:
        return failed_health("usb", error)
    known = [_KNOWN_USB_DEVICES[usb_id] for usb_id in ids if usb_id in _KNOWN_USB_DEVICES]
    if known:
        detail = Text("USB works. Plugged in: {devices}.", devices=known)
    else:
        detail = Text("USB works. No ACR122U or Pico is plugged in.")
    return Health("usb", ok=True, detail=detail)


def failed_health(device: str, error: DeviceError, simulated: bool = False) -> Health:
    if isinstance(error, ReaderError):
        return Health(device, ok=False, detail=error.cause, fix=error.fix, simulated=simulated)
    return Health(device, ok=False, detail=error.text, simulated=simulated)
