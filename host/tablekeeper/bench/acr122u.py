"""An ACR122U as seen from libusb: a pyusb back end, beneath the real pyusb."""

import errno
import os
import struct
from array import array
from collections import deque
from collections.abc import Iterator
from types import SimpleNamespace

import usb.backend
import usb.core

from tablekeeper.bench.field import Field
from tablekeeper.bench.pn532_radio import Pn532Radio
from tablekeeper.core.clock import Clock

_BULK_OUT = 0x02
_BULK_IN = 0x82
_ROUND_TRIP_S = 0.002
_OK = b"\x90\x00"
_FAILED = b"\x63\x00"


class _Descriptor(SimpleNamespace):
    def __getattr__(self, name: str) -> int:
        return 0


def _usb_error(number: int) -> Exception:
    kind = usb.core.USBTimeoutError if number == errno.ETIMEDOUT else usb.core.USBError
    error: Exception = kind(os.strerror(number), -1, number)
    return error


class BenchAcr122u(usb.backend.IBackend):  # type: ignore[misc]
    """`forced_replies` are whole CCID messages, given in place of the next answers to a poll."""

    def __init__(self, field: Field, clock: Clock) -> None:
        self.permitted = True
        self.held_by_pcscd = False
        self.lists_two_tags = True
        self.forced_replies: deque[bytes] = deque()
        self.received: list[bytes] = []
        self._field = field
        self._clock = clock
        self._plugs = 0
        self.plug_in()

    def plug_in(self) -> None:
        self._plugs += 1
        self._plugged_in = self.held_by_kernel = True
        self.claimed = False
        self._power_up()

    def unplug(self) -> None:
        self._plugged_in = False

    def _power_up(self) -> None:
        self.hung = False
        self.unread: deque[bytes] = deque()
        self._radio = Pn532Radio(self._field, self._clock)

    def _require(self, handle: int) -> None:
        if not self._plugged_in or handle != self._plugs:
            raise _usb_error(errno.ENODEV)

    def enumerate_devices(self) -> Iterator[int]:
        return iter([self._plugs] if self._plugged_in else [])

    def get_device_descriptor(self, dev: int) -> _Descriptor:
        return _Descriptor(idVendor=0x072F, idProduct=0x2200, bNumConfigurations=1)

    def get_configuration_descriptor(self, dev: int, config: int) -> _Descriptor:
        return _Descriptor(bNumInterfaces=1, bConfigurationValue=1)

    def get_interface_descriptor(self, dev: int, intf: int, alt: int, config: int) -> _Descriptor:
        if intf or alt:
            raise IndexError(intf)
        return _Descriptor(bNumEndpoints=3, bInterfaceClass=0x0B)

    def get_endpoint_descriptor(self, dev: int, ep: int, intf: int, alt: int, config: int) -> _Descriptor:
        address, attributes = ((0x81, 3), (_BULK_OUT, 2), (_BULK_IN, 2))[ep]
        return _Descriptor(bEndpointAddress=address, bmAttributes=attributes, wMaxPacketSize=64)

    def open_device(self, dev: int) -> int:
        self._require(dev)
        if not self.permitted:
            raise _usb_error(errno.EACCES)
        return dev

    def close_device(self, dev_handle: int) -> None:
        """Always succeeds, as libusb's does."""

    def get_configuration(self, dev_handle: int) -> int:
        self._require(dev_handle)
        return 1

    def is_kernel_driver_active(self, dev_handle: int, intf: int) -> bool:
        return self.held_by_kernel

    def detach_kernel_driver(self, dev_handle: int, intf: int) -> None:
        self.held_by_kernel = False

    def claim_interface(self, dev_handle: int, intf: int) -> None:
        self._require(dev_handle)
        if self.held_by_kernel or self.held_by_pcscd or self.claimed:
            raise _usb_error(errno.EBUSY)
        self.claimed = True

    def release_interface(self, dev_handle: int, intf: int) -> None:
        self._require(dev_handle)
        self.claimed = False

    def reset_device(self, dev_handle: int) -> None:
        self._require(dev_handle)
        self._power_up()

    def bulk_write(self, dev_handle: int, ep: int, intf: int, data: "array[int]", timeout: int) -> int:
        self._require(dev_handle)
        message = bytes(data)
        self.received.append(message)
        well_formed = ep == _BULK_OUT and message[1:5] == struct.pack("<I", len(message) - 10)
        if well_formed and not self.hung and (reply := self._reply_to(message)):
            self.unread.append(reply)
        return len(message)

    def bulk_read(self, dev_handle: int, ep: int, intf: int, buff: "array[int]", timeout: int) -> int:
        self._require(dev_handle)
        if ep != _BULK_IN or not self.unread:
            self._clock.sleep(timeout / 1000)
            raise _usb_error(errno.ETIMEDOUT)
        self._clock.sleep(_ROUND_TRIP_S)
        reply = self.unread.popleft()
        buff[: len(reply)] = array("B", reply)
        return len(reply)

    def _reply_to(self, message: bytes) -> bytes | None:
        apdu = message[10:]
        if apdu[5:7] == b"\xd4\x4a" and self.forced_replies:
            return self.forced_replies.popleft()
        data = b"\x3b\x00" if message[0] == 0x62 else self._answer_apdu(apdu)
        return None if self.hung else struct.pack("<BIxBxBx", 0x80, len(data), message[6], 0x81) + data

    def _answer_apdu(self, apdu: bytes) -> bytes:
        if apdu[:3] == b"\xff\x00\x48":
            return b"ACR122U216"
        if apdu[:3] in (b"\xff\x00\x51", b"\xff\x00\x52"):
            return b"\x90" + apdu[3:4]
        if apdu[:6] != bytes([0xFF, 0, 0, 0, len(apdu) - 5, 0xD4]):
            return _FAILED
        answer = self._answer_pn532(apdu[6], apdu[7:])
        return _FAILED if answer is None else bytes([0xD5, apdu[6] + 1]) + answer + _OK

    def _answer_pn532(self, code: int, arguments: bytes) -> bytes | None:
        if code == 0x4A and arguments[0] == 2 and not self.lists_two_tags:
            return None
        answer = self._radio.answer(code, arguments)
        self.hung = self._radio.waits_for_a_tag
        return answer
