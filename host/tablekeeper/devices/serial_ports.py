"""Lists and opens serial ports, for the LED board and the PN532 alike."""

import errno
from collections.abc import Sequence

import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from tablekeeper.core.errors import DeviceFault
from tablekeeper.core.words import Text

BAUD = 115200
WRITE_TIMEOUT_S = 1.0


def system_ports() -> Sequence[ListPortInfo]:
    try:
        return list_ports.comports()
    except (OSError, TypeError, ValueError):
        return []  # pyserial fails so when a device is unplugged while it reads the device's details.


def open_serial(name: str, fault: type[DeviceFault], if_missing: Text) -> serial.Serial:
    """Raises `fault`. `if_missing` is the fix for a port that is not there."""
    try:
        # Exclusive, so that serve, doctor and mpremote never talk over each other.
        return serial.Serial(name, BAUD, timeout=0, write_timeout=WRITE_TIMEOUT_S, exclusive=True)
    except Exception as error:  # Besides its own error, pyserial lets termios.error and ValueError through.
        raise fault(*_cause_and_fix(name, error, if_missing)) from error


def _cause_and_fix(name: str, error: Exception, if_missing: Text) -> tuple[Text, Text]:
    code = getattr(error, "errno", None)
    if code == errno.EACCES:
        return (
            Text("This user may not open {port}.", port=name),
            Text("Run sudo usermod -aG dialout $USER, then log in again."),
        )
    # Windows denies access to a port that is open, and there pyserial keeps the cause only in its message.
    if code in (errno.EAGAIN, errno.EBUSY) or "PermissionError(" in str(error):
        return (
            Text("Another program is using {port}.", port=name),
            Text("Stop it first. It may be tablekeeper serve, Thonny or mpremote."),
        )
    return Text("There is no serial port at {port}.", port=name), if_missing
