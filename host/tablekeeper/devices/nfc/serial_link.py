"""A PN532's serial line, through pyserial, and the USB adapters that may have one."""

from contextlib import suppress
from pathlib import Path

from tablekeeper.core.words import Text
from tablekeeper.devices import serial_ports
from tablekeeper.devices.nfc.interface import ReaderError

BY_SOCKET = Path("/dev/serial/by-path")
# CH340, CH343, CH9102, CP210x, FT232R, FT231X and PL2303.
_ADAPTER_IDS = {
    (0x1A86, 0x7523),
    (0x1A86, 0x55D3),
    (0x1A86, 0x55D4),
    (0x10C4, 0xEA60),
    (0x0403, 0x6001),
    (0x0403, 0x6015),
    (0x067B, 0x2303),
}


class SerialLink:
    def __init__(self, port: str) -> None:
        self._name = port
        if_missing = Text(
            "Plug the reader into the socket that it was set up on, or find it again on /setup."
        )
        self._port = serial_ports.open_serial(port, ReaderError, if_missing)

    def write(self, message: bytes) -> None:
        try:
            self._port.write(message)
        except OSError as error:
            raise self._lost() from error

    def read(self, timeout_ms: int) -> bytes | None:
        try:
            # Setting it costs system calls, even to the same value.
            if self._port.timeout != timeout_ms / 1000:
                self._port.timeout = timeout_ms / 1000
            first = self._port.read(1)
            return first + self._port.read(self._port.in_waiting) if first else None
        except OSError as error:
            raise self._lost() from error

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    def _lost(self) -> ReaderError:
        return ReaderError(
            Text("The serial port {port} has gone.", port=self._name),
            Text("Plug the reader back into the same USB socket."),
        )


def adapter_ports() -> list[str]:
    """Named by their USB sockets where the system can: the number in ttyUSB0 changes with a replug,
    and the cheap adapters have no serial number."""
    sockets = {link.resolve(): str(link) for link in sorted(BY_SOCKET.glob("*"), reverse=True)}
    adapters = [port.device for port in serial_ports.system_ports() if (port.vid, port.pid) in _ADAPTER_IDS]
    return sorted(sockets.get(Path(device), device) for device in adapters)
