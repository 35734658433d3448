"""The ACR122U's two bulk endpoints, through pyusb."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import usb.core
import usb.util

from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import ReaderError

ACR122U_ID = (0x072F, 0x2200)
_WRITE_TIMEOUT_MS = 1000
_LONGEST_MESSAGE_BYTES = 320
_USE_PCSC = Text("On Windows and macOS, choose the reader pcsc instead, which needs no libusb.")


def list_usb_devices() -> list[Any]:
    with _explained():
        return list(usb.core.find(find_all=True))


class PyusbLink:
    def __init__(self) -> None:
        found = [device for device in list_usb_devices() if (device.idVendor, device.idProduct) == ACR122U_ID]
        if not found:
            raise ReaderError(Text("No ACR122U is plugged in."), Text("Plug it in, or try another USB port."))
        self._device = found[0]
        try:
            self._claim()
        except DeviceError:
            self.close()
            raise

    def write(self, message: bytes) -> None:
        with _explained():
            self._device.write(self._out, message, _WRITE_TIMEOUT_MS)

    def read(self, timeout_ms: int) -> bytes | None:
        with _explained(), suppress(usb.core.USBTimeoutError):
            return bytes(self._device.read(self._in, _LONGEST_MESSAGE_BYTES, timeout_ms))
        return None

    def reset(self) -> None:
        with _explained():
            self._device.reset()
        self._claim()

    def close(self) -> None:
        with suppress(usb.core.USBError):
            usb.util.dispose_resources(self._device)

    def _claim(self) -> None:
        with _explained():
            # Linux binds pn533_usb to it. Other systems have no such call.
            with suppress(NotImplementedError):
                if self._device.is_kernel_driver_active(0):
                    self._device.detach_kernel_driver(0)
            interface = self._configuration()[0, 0]
            usb.util.claim_interface(self._device, interface)
        bulk = {
            usb.util.endpoint_direction(endpoint.bEndpointAddress): endpoint.bEndpointAddress
            for endpoint in interface
            if usb.util.endpoint_type(endpoint.bmAttributes) == usb.util.ENDPOINT_TYPE_BULK
        }
        self._out = bulk.get(usb.util.ENDPOINT_OUT, 0x02)
        self._in = bulk.get(usb.util.ENDPOINT_IN, 0x82)

    def _configuration(self) -> Any:
        """Setting the configuration again half resets a device, so it is set only where there is none."""
        try:
            return self._device.get_active_configuration()
        except usb.core.USBError:
            self._device.set_configuration()
            return self._device.get_active_configuration()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except usb.core.NoBackendError as error:
        raise ReaderError(
            Text("USB needs libusb, which is not installed."),
            _on_linux(Text("Run: sudo apt install libusb-1.0-0")),
        ) from error
    except NotImplementedError as error:
        raise ReaderError(
            Text("libusb cannot use the ACR122U's present driver."),
            _USE_PCSC,
        ) from error
    except usb.core.USBError as error:
        raise _usb_error(error) from error


def _on_linux(fix: Text) -> Text:
    """Elsewhere the system keeps the reader for its smart card service."""
    return fix if sys.platform == "linux" else _USE_PCSC


def _usb_error(error: OSError) -> ReaderError:
    if error.errno in (errno.EACCES, errno.EPERM):
        return ReaderError(
            Text("You have no permission to use the ACR122U."),
            _on_linux(
                Text(
                    "Copy hardware/udev/60-tablekeeper-acr122u.rules to /etc/udev/rules.d/, "
                    "then plug the reader in again."
                )
            ),
        )
    if error.errno == errno.EBUSY:
        return ReaderError(
            Text("The ACR122U is busy: another program holds it."),
            _on_linux(
                Text(
                    "Close any other tablekeeper. Then choose the reader pcsc instead, "
                    "or run: sudo systemctl stop pcscd.socket pcscd"
                )
            ),
        )
    return ReaderError(
        Text("The USB connection failed: {reason}.", reason=error.strerror),
        Text("Unplug the reader, and plug it in again."),
    )
