"""The wire protocol, for the Pico and the host alike. docs/firmware.md describes it."""

from binascii import crc32

VERSION = 1

MAX_LINE_BYTES = 240  # Two lines fit the Pico's 512-byte input ring.
MAX_LEDS = 300
MAX_LOOKS = 6
MAX_CURRENT_MA = 1500
IDLE_MA_PER_LED = 1
SEQUENCE_MODULUS = 65536

BEACON_MS = 250
SILENCE_MS = 5000

# Host to board. Each is followed by a sequence number.
HELLO = "HELLO"
PART = "PART"
SHOW = "SHOW"
TEST = "TEST"
PING = "PING"
BYE = "BYE"

# Board to host.
BEACON = "TABLEKEEPER"
OK = "OK"
NO = "NO"
BAD = "BAD"

WAITING = "waiting"
LINKED = "linked"

STEADY = 0
BLINK = 1
PULSE = 2
_PATTERN_LETTERS = "sbp"

# A line that reaches MicroPython's prompt by mistake is a comment there.
_START = ord("#")
_END = ord("\n")
_RETURN = ord("\r")
_CRC_BYTES = 9


def encode_line(words: list[str]) -> bytes:
    body = " ".join(words).encode()
    return b"#" + body + _crc_suffix(body) + b"\n"


def _crc_suffix(body: bytes) -> bytes:
    return f"*{crc32(body):08x}".encode()


class LineReader:
    """Bytes in, lines out, in fixed memory."""

    def __init__(self) -> None:
        self._buffer = bytearray(MAX_LINE_BYTES - 2)
        self._length = -1  # No line has begun.

    def feed(self, byte: int) -> list[str] | None:
        """The words of the line that this byte ends; no words if it is damaged; else `None`."""
        if byte == _START:
            self._length = 0
        elif self._length < 0 or byte == _RETURN:
            pass
        elif byte == _END:
            line = bytes(self._buffer[: self._length])
            self._length = -1
            body = line[:-_CRC_BYTES]
            return body.decode().split() if line[-_CRC_BYTES:] == _crc_suffix(body) else []
        elif 32 <= byte < 127 and self._length < len(self._buffer):
            self._buffer[self._length] = byte
            self._length += 1
        else:
            self._length = -1
            return []
        return None


def look(pattern: int, red: int, green: int, blue: int) -> int:
    """A pattern and a colour, packed into an integer small enough to need no heap on the Pico."""
    return pattern << 24 | red << 16 | green << 8 | blue


def encode_run(run: tuple[int, ...]) -> str:
    """A run is (first LED, number of LEDs, look, ...). Its looks take turns."""
    looks = [f"{_PATTERN_LETTERS[each >> 24]}{each & 0xFFFFFF:06x}" for each in run[2:]]
    return f"{run[0]},{run[1]}," + ",".join(looks)


def decode_run(word: str) -> tuple[int, ...]:
    fields = word.split(",")
    if not 2 < len(fields) <= 2 + MAX_LOOKS:
        raise ValueError
    run = [decode_number(fields[0], 0, MAX_LEDS - 1), decode_number(fields[1], 1, MAX_LEDS)]
    for field in fields[2:]:
        if len(field) != 7 or field[1:].strip("0123456789abcdef"):
            raise ValueError
        run.append(_PATTERN_LETTERS.index(field[0]) << 24 | int(field[1:], 16))
    return tuple(run)


def decode_number(word: str, least: int, most: int) -> int:
    if not (word.isdigit() and least <= int(word) <= most):
        raise ValueError
    return int(word)
