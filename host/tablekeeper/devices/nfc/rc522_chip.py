"""The MFRC522 at the level of its registers: set-up, the field, and one frame out and back."""

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.interface import FIELD_OFF_S, FIELD_ON_S, ReaderError
from tablekeeper.devices.nfc.iso14443a import Frame, Reply
from tablekeeper.devices.nfc.spi import Registers

COMMAND = 0x01
COM_IRQ = 0x04
ERROR = 0x06
FIFO = 0x09
FIFO_LEVEL = 0x0A
CONTROL = 0x0C
BIT_FRAMING = 0x0D
COLL = 0x0E
MODE = 0x11
TX_MODE = 0x12
RX_MODE = 0x13
TX_CONTROL = 0x14
TX_ASK = 0x15
RF_CFG = 0x26
VERSION = 0x37
T_MODE = 0x2A
T_PRESCALER = 0x2B
T_RELOAD_HIGH = 0x2C
T_RELOAD_LOW = 0x2D

IDLE = 0x00
TRANSCEIVE = 0x0C
SOFT_RESET = 0x0F
ASLEEP = 0x10
ALL_IRQS = 0x7F
RX_IRQ = 0x20
ERROR_IRQ = 0x02
TIMER_IRQ = 0x01
OVERFLOW = 0x10
COLLISION = 0x08
PARITY = 0x02
PROTOCOL = 0x01
FLUSH = 0x80
START_SEND = 0x80
POSITION_NOT_VALID = 0x20
FIELD_OFF = 0x80
FIELD_ON = 0x83
FIFO_BYTES = 64
GAIN_CODES = {18: 0, 23: 1, 33: 4, 38: 5, 43: 6, 48: 7}

# The timer starts when a frame has been sent, and gives a tag 60 ticks of 25 µs to begin its answer.
# CRCs are made and checked by the host, so that they also cover the SPI wires.
_SET_UP = {T_MODE: 0x80, T_PRESCALER: 0xA9, T_RELOAD_HIGH: 0, T_RELOAD_LOW: 59, TX_ASK: 0x40}
_SET_UP |= {TX_MODE: 0, RX_MODE: 0}
# A clone may read anything in reserved bits.
_BITS_THAT_MATTER = {RF_CFG: 0x70, TX_ASK: 0x40, TX_MODE: 0xF0, RX_MODE: 0xF0}
_BYTE_ON_AIR_S = 9 / 106_000
_USUAL_ANSWER_S = 0.0001 + 5 * _BYTE_ON_AIR_S
# Waits are counted in looks, not in time, so that a stalled host does not blame the chip.
_LOOK_EVERY_S = 0.0006
_MOST_LOOKS = 60
_WAKE_LOOK_EVERY_S = 0.001
_MOST_WAKE_LOOKS = 200
_MOST_SILENT_LOOKS = 60


class ChipStuck(Exception):
    """The chip has finished neither receiving nor timing out."""


class Rc522Chip:
    def __init__(self, registers: Registers, clock: Clock, gain_db: int) -> None:
        self._registers = registers
        self._clock = clock
        self.gain_db = gain_db
        self.wake_up_looks = 0

    def version(self) -> int:
        return self._registers.read([VERSION])[0]

    def start(self) -> None:
        """Resets the chip and sets it up. The field stays off."""
        self._registers.write(COMMAND, SOFT_RESET)
        for looks in range(1, _MOST_WAKE_LOOKS):
            self.wake_up_looks = looks
            self._clock.sleep(_WAKE_LOOK_EVERY_S)
            if self._is_awake(looks):
                break
        for register, value in (self._wanted_set_up() | {MODE: 0x3D, COLL: 0}).items():
            self._registers.write(register, value)

    def set_gain(self, gain_db: int) -> None:
        self.gain_db = gain_db
        self._registers.write(RF_CFG, self._wanted_set_up()[RF_CFG])

    def wrong_set_up(self) -> dict[int, int]:
        """The registers that do not read as they were set, with what they do read."""
        wanted = self._wanted_set_up()
        found = zip(wanted, self._registers.read(list(wanted)), strict=True)
        return {
            register: value
            for register, value in found
            if (value ^ wanted[register]) & _BITS_THAT_MATTER.get(register, 0xFF)
        }

    def count_echo_errors(self, total_bytes: int) -> int:
        self._registers.write(COMMAND, IDLE)
        wrong = 0
        for start in range(0, total_bytes, FIFO_BYTES // 2):
            end = min(total_bytes, start + FIFO_BYTES // 2)
            pattern = [(0x55 + 0x6B * index) & 0xFF for index in range(start, end)]
            self._registers.write(FIFO_LEVEL, FLUSH)
            self._registers.write(FIFO, *pattern)
            echo = self._registers.read([FIFO] * len(pattern))
            wrong += sum(sent != read for sent, read in zip(pattern, echo, strict=True))
        return wrong

    def cycle_field(self) -> None:
        """Afterwards every tag in range is idle, also one that was halted."""
        self._registers.write(TX_CONTROL, FIELD_OFF)
        self._clock.sleep(FIELD_OFF_S)
        self._registers.write(TX_CONTROL, FIELD_ON)
        self._clock.sleep(FIELD_ON_S)

    def exchange(self, frame: Frame) -> Reply | None:
        self._send(frame)
        self._clock.sleep(len(frame.data) * _BYTE_ON_AIR_S + _USUAL_ANSWER_S)
        for _ in range(_MOST_LOOKS):
            irq, error, level, coll = self._registers.read([COM_IRQ, ERROR, FIFO_LEVEL, COLL])
            if irq & RX_IRQ:
                return self._receive(error, level & 0x7F, coll)
            if irq & TIMER_IRQ:
                return None
            self._clock.sleep(_LOOK_EVERY_S)
        if irq & ERROR_IRQ:
            return Reply(b"", damaged=True)
        raise ChipStuck

    def close(self) -> None:
        try:
            self._registers.write(TX_CONTROL, FIELD_OFF)
        except DeviceError:
            pass  # A lost chip has no field to turn off.
        finally:
            self._registers.close()

    def _is_awake(self, looks: int) -> bool:
        command = self._registers.read([COMMAND])[0]
        if command == 0:
            # Some boards read 00 everywhere for up to 50 ms, as a loose wire does for ever.
            return looks >= _MOST_SILENT_LOOKS or self.version() != 0
        return not command & ASLEEP

    def _wanted_set_up(self) -> dict[int, int]:
        return _SET_UP | {RF_CFG: GAIN_CODES[self.gain_db] << 4 | 0x08}

    def _send(self, frame: Frame) -> None:
        write = self._registers.write
        framing = frame.rx_align << 4 | frame.last_bits
        write(COMMAND, IDLE)
        write(COM_IRQ, ALL_IRQS)
        write(FIFO_LEVEL, FLUSH)
        write(FIFO, *frame.data)
        write(BIT_FRAMING, framing)
        write(COMMAND, TRANSCEIVE)
        write(BIT_FRAMING, START_SEND | framing)

    def _receive(self, error: int, level: int, coll: int) -> Reply:
        if level > FIFO_BYTES or error & OVERFLOW:
            return Reply(b"", damaged=True)
        data = self._registers.read([FIFO] * level) if level else b""
        # A collision spoils the parity too, so it is looked at first.
        if error & COLLISION:
            return Reply(data, collision_at=0 if coll & POSITION_NOT_VALID else coll & 0x1F or 32)
        return Reply(data, damaged=bool(error & (PARITY | PROTOCOL)))


def no_answer(name: str, version: int) -> ReaderError:
    return ReaderError(
        Text("The reader {name} does not answer: its bus reads {value:02X}.", name=name, value=version),
        Text("Check the wiring: 3.3 V, GND, SDA, SCK, MOSI, MISO, and RST to 3.3 V."),
    )


def noisy_bus(name: str) -> ReaderError:
    return ReaderError(
        Text("The bus to the reader {name} garbles bits.", name=name),
        Text("Check the wiring: reseat the wires, keep them under 30 cm, or lower spi_hz under [reader]."),
    )


def stuck(name: str) -> ReaderError:
    return ReaderError(
        Text("The reader {name} hangs, and a reset does not help.", name=name),
        Text("Check its 3.3 V supply and wiring, then turn the power off and on."),
    )
