"""One command to a PN532 and its answer, over a line that may lose, split or garble either.

The chip acknowledges a command, and then answers it. A command that was not acknowledged is sent again. An
answer that came damaged or not at all is asked for with a NACK, which does not run the command twice.
"""

from dataclasses import dataclass

from tablekeeper.devices.nfc.interface import ByteLink
from tablekeeper.devices.nfc.pn532_commands import FROM_CHIP, SAM_CONFIGURATION, TO_CHIP
from tablekeeper.devices.nfc.pn532_frames import ACK, NACK, FrameDecoder, Signal, encode

# The zeros give its oscillator time to start.
_WAKE_UP = b"\x55\x55" + bytes(14)
_NORMAL_MODE = b"\x01\x14\x00"
_TRIES = 4
_LOOK_MS = 60
_LOOKS_FOR_AN_ANSWER = 3
# On a Pi's USB, the first answer can take a second.
_WAKING_LOOK_MS = 400
# A line that never falls silent must not hold the thread for ever.
_MOST_READS = 200


class NoAnswer(Exception):
    """The chip is asleep, stuck or gone."""


@dataclass(frozen=True)
class Heard:
    answer: bytes | None
    # The chip seems to have run the command.
    was_taken: bool


class Pn532Line:
    def __init__(self, link: ByteLink) -> None:
        self._link = link

    def wake(self) -> None:
        """A chip that has just had power hears nothing else, and sleeps again without SAMConfiguration."""
        for _ in range(_TRIES):
            # It ends a poll that an earlier program left waiting for a tag.
            self._link.write(ACK)
            self._link.write(_WAKE_UP + _frame(SAM_CONFIGURATION, _NORMAL_MODE))
            if self._listen(SAM_CONFIGURATION, _WAKING_LOOK_MS, looks=1).answer is not None:
                return
        raise NoAnswer

    def command(self, code: int, arguments: bytes = b"") -> bytes:
        was_taken = False
        for _ in range(_TRIES):
            self._link.write(NACK if was_taken else _frame(code, arguments))
            heard = self._listen(code, _LOOK_MS, _LOOKS_FOR_AN_ANSWER)
            if heard.answer is not None:
                return heard.answer
            was_taken = heard.was_taken
        raise NoAnswer

    def command_once(self, code: int, arguments: bytes) -> bytes | None:
        """With no second try to hide a bad line."""
        self._link.write(_frame(code, arguments))
        return self._listen(code, _LOOK_MS, _LOOKS_FOR_AN_ANSWER).answer

    def _listen(self, code: int, look_ms: int, looks: int) -> Heard:
        """A late answer to another command is passed over. Only an acknowledged one gets all its looks."""
        decoder = FrameDecoder()
        acknowledged = False
        damaged = False
        silent_looks = 0
        for _ in range(_MOST_READS):
            received = self._link.read(look_ms)
            for frame in decoder.feed(received or b""):
                if isinstance(frame, bytes) and frame[:2] == bytes([FROM_CHIP, code + 1]):
                    return Heard(frame[2:], was_taken=True)
                acknowledged |= frame is Signal.ACK
                damaged |= frame is Signal.DAMAGED
            silent_looks = 0 if received else silent_looks + 1
            if silent_looks >= (looks if acknowledged else 1) or (damaged and acknowledged):
                break
        return Heard(None, was_taken=acknowledged or damaged)


def _frame(code: int, arguments: bytes) -> bytes:
    return encode(bytes([TO_CHIP, code]) + arguments)
