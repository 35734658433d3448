"""The PN532's frames on a serial line: bytes in, frames out. No device or clock here.

A frame is `00 00 FF LEN LCS DATA DCS 00`, where LEN + LCS and DATA + DCS each add up to zero.
"""

from enum import Enum, auto

ACK = bytes.fromhex("0000ff00ff00")
NACK = bytes.fromhex("0000ffff0000")
_START_CODE = b"\x00\xff"
_ACK_LENGTHS = b"\x00\xff"
_HEADER_BYTES = 4


class Signal(Enum):
    ACK = auto()
    DAMAGED = auto()


def encode(data: bytes) -> bytes:
    return bytes([0, *_START_CODE, len(data), -len(data) & 0xFF, *data, -sum(data) & 0xFF, 0])


class FrameDecoder:
    """Skips noise, and never holds more than one unfinished frame."""

    def __init__(self) -> None:
        self._held = b""

    def feed(self, received: bytes) -> list[bytes | Signal]:
        frames: list[bytes | Signal] = []
        rest = self._held + received
        while (start := rest.find(_START_CODE)) >= 0:
            rest = rest[start:]
            frame, used = _first_frame(rest)
            if not used:
                self._held = rest
                return frames
            if frame is not None:
                frames.append(frame)
            rest = rest[used:]
        # It may be the first half of a start code.
        self._held = rest[-1:]
        return frames


def _first_frame(data: bytes) -> tuple[bytes | Signal | None, int]:
    """The frame at this start code, and how many bytes to pass over: 0 while it is unfinished."""
    if len(data) < _HEADER_BYTES:
        return None, 0
    lengths = data[len(_START_CODE) : _HEADER_BYTES]
    if lengths == _ACK_LENGTHS:
        # Its last two bytes stay, as they are a true start code if the first two were noise.
        return Signal.ACK, len(_START_CODE)
    if sum(lengths) != 0x100:
        return None, len(_START_CODE)
    end = _HEADER_BYTES + lengths[0] + 1
    if len(data) < end:
        return None, 0
    if sum(data[_HEADER_BYTES:end]) & 0xFF:
        # A whole frame may begin inside one that was cut short.
        return Signal.DAMAGED, len(_START_CODE)
    return data[_HEADER_BYTES : end - 1], end
