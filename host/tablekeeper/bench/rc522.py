"""An MFRC522 as seen from its SPI pins. It stands in for `spidev.SpiDev`."""

from dataclasses import dataclass
from typing import Literal

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import Field, Heard
from tablekeeper.bench.tag import Bits, with_crc
from tablekeeper.core.clock import Clock

CollPosOrigin = Literal["fifo byte", "cascade level", "first bit"]

COMMAND = 1
COM_IRQ = 4
DIV_IRQ = 5
ERROR = 6
FIFO = 9
LEVEL = 10
CONTROL = 12
FRAMING = 13
COLL = 14
MODE = 0x11
TX_MODE = 0x12
RX_MODE = 0x13
TX_CONTROL = 0x14
TX_ASK = 0x15
CRC_HIGH = 0x21
CRC_LOW = 0x22
RF_CFG = 0x26
T_MODE = 0x2A
T_PRESCALER = 0x2B
T_RELOAD_HIGH = 0x2C
T_RELOAD_LOW = 0x2D
VERSION = 0x37
_RESET_VALUES = {COMMAND: 0x20, COM_IRQ: 0x14, COLL: 0xA0, MODE: 0x3F, TX_CONTROL: 0x80, RF_CFG: 0x48}
_GAINS_DB = (18, 23, 18, 23, 33, 38, 43, 48)
_CRC_PRESETS = (0x0000, 0x6363, 0xA671, 0xFFFF)
_FASTEST_SPI_HZ = 10_000_000
_SYSTEM_CALL_S = 20e-6
_BIT_ON_AIR_S = 9 / 8 / 106_000
_ANSWER_DELAY_S = 90e-6


@dataclass
class ChipFaults:
    """`deaf` (hears no tag) and `hung` (finishes no command) last until a soft reset.

    `latched` is deafness that only a pulse on RST ends.
    """

    bus_reads: int | None = None
    byte_flip_rate: float = 0.0
    deaf: bool = False
    hung: bool = False
    latched: bool = False


class BenchRc522:
    def __init__(self, field: Field, clock: Clock) -> None:
        self.faults = ChipFaults()
        self.version = 0x92
        self.coll_pos_origin: CollPosOrigin = "fifo byte"
        self.collided_bit_reads = 1
        self.wake_up_s = 0.0
        # Some boards read 00 until they are awake, in place of the bit that says so.
        self.is_silent_asleep = False
        self.transfers = 0
        self.max_speed_hz = 125_000_000
        self.mode = 0
        self._field = field
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        """As after a dip in the supply."""
        self._registers = [_RESET_VALUES.get(register, 0) for register in range(64)]
        self._fifo = bytearray()
        self._due: tuple[float, Heard | None] | None = None
        self._sent_uid_bits = 0
        self._awake_s = self._clock.now_s() + self.wake_up_s
        self.faults.deaf = self.faults.hung = False
        self._field.switch(False)

    def pulse_rst(self) -> None:
        self.faults.latched = False
        self.reset()

    def open(self, bus: int, device: int) -> None:
        self.max_speed_hz = 125_000_000

    def close(self) -> None:
        """The chip does not notice."""

    def xfer2(self, values: list[int], /) -> list[int]:
        self.transfers += 1
        if isinstance(self._clock, BenchClock):
            self._clock.sleep(_SYSTEM_CALL_S + 8 * len(values) / self.max_speed_hz)
        if self.faults.bus_reads is not None:
            return [self.faults.bus_reads] * len(values)
        if self.max_speed_hz > _FASTEST_SPI_HZ or self.mode != 0:
            return [0] * len(values)
        if self.faults.byte_flip_rate:
            return self._garble(self._transfer(self._garble(values)))
        return self._transfer(values)

    def _garble(self, values: list[int]) -> list[int]:
        draw = self._field.random
        rate = self.faults.byte_flip_rate
        return [value ^ 1 << draw.randrange(8) if draw.random() < rate else value for value in values]

    def _transfer(self, values: list[int]) -> list[int]:
        now_s = self._clock.now_s()
        if now_s < self._awake_s:
            asleep = 0 if self.is_silent_asleep else 0x30
            return [0] + [asleep if address == 0x80 | COMMAND << 1 else 0 for address in values[:-1]]
        if self._due and now_s >= self._due[0]:
            self._finish(self._due[1])
        if values[0] & 0x80:
            return [0] + [self._read(address >> 1 & 0x3F) for address in values[:-1]]
        for value in values[1:]:
            self._write(values[0] >> 1 & 0x3F, value)
        return [0] * len(values)

    def _read(self, register: int) -> int:
        if register == FIFO:
            return self._fifo.pop(0) if self._fifo else 0
        if register == LEVEL:
            return len(self._fifo)
        return self.version if register == VERSION else self._registers[register]

    def _write(self, register: int, value: int) -> None:
        registers = self._registers
        if register == FIFO:
            self._push(value)
        elif register in (COM_IRQ, DIV_IRQ):
            marked = value & 0x7F
            registers[register] = registers[register] & ~marked | (marked if value & 0x80 else 0)
        elif register == LEVEL:
            if value & 0x80:
                self._fifo.clear()
                registers[ERROR] &= ~0x10
        elif register == COLL:
            registers[COLL] = registers[COLL] & 0x7F | value & 0x80
        elif register not in (ERROR, CONTROL):
            registers[register] = value
            self._act_on(register, value)

    def _push(self, value: int) -> None:
        if len(self._fifo) < 64:
            self._fifo.append(value)
        else:
            self._registers[ERROR] |= 0x10

    def _act_on(self, register: int, value: int) -> None:
        if register == TX_CONTROL:
            self._field.switch(value & 0x03 != 0)
        elif register == FRAMING and value & 0x80 and self._registers[COMMAND] & 0x0F == 0x0C:
            self._transmit()
        elif register == COMMAND:
            self._due = None
            if value & 0x0F == 0x0F:
                self.reset()
            elif value & 0x0F == 0x03:
                self._registers[CRC_LOW], self._registers[CRC_HIGH] = self._with_crc(self._drain())[-2:]
                self._registers[DIV_IRQ] |= 0x04

    def _drain(self) -> bytes:
        data = bytes(self._fifo)
        self._fifo = bytearray()
        return data

    def _with_crc(self, data: bytes) -> bytes:
        return with_crc(data, _CRC_PRESETS[self._registers[MODE] & 0x03])

    def _transmit(self) -> None:
        registers = self._registers
        if self.faults.hung or not self._fifo:
            return
        data = self._with_crc(self._drain()) if registers[TX_MODE] & 0x80 else self._drain()
        length = 8 * len(data) - -registers[FRAMING] % 8
        frame = Bits(Bits.of(data).value & (1 << length) - 1, length)
        self._sent_uid_bits = max(0, length - 16) if data[0] in (0x93, 0x95, 0x97) else 0
        registers[ERROR] &= 0x10
        registers[COM_IRQ] |= 0x40
        modulated = registers[TX_ASK] & 0x40
        heard = self._field.send(frame, _GAINS_DB[registers[RF_CFG] >> 4 & 7]) if modulated else None
        sent_s = self._clock.now_s() + length * _BIT_ON_AIR_S
        if heard and not (self.faults.deaf or self.faults.latched) and not registers[COMMAND] & 0x20:
            self._due = sent_s + _ANSWER_DELAY_S + heard.bits.length * _BIT_ON_AIR_S, heard
        elif registers[T_MODE] & 0x80:
            prescaler = (registers[T_MODE] & 0x0F) << 8 | registers[T_PRESCALER]
            reload = registers[T_RELOAD_HIGH] << 8 | registers[T_RELOAD_LOW]
            self._due = sent_s + (2 * prescaler + 1) * (reload + 1) / 13.56e6, None

    def _finish(self, heard: Heard | None) -> None:
        registers = self._registers
        self._due = None
        if heard is None:
            registers[COM_IRQ] |= 0x01
            return
        align = registers[FRAMING] >> 4 & 7
        value = heard.bits.value
        registers[COLL] = registers[COLL] & 0x80 | 0x20
        if heard.collided_bit is not None:
            value = self._collide(value, heard.collided_bit, align)
        data = Bits(value << align, heard.bits.length + align).to_bytes()
        if registers[RX_MODE] & 0x80:
            registers[ERROR] |= 0 if self._with_crc(data[:-2]) == data else 0x04
            data = data[:-2]
        for byte in data:
            self._push(byte)
        registers[CONTROL] = (heard.bits.length + align) % 8
        registers[ERROR] |= 0x02 if heard.parity_error else 0
        registers[COM_IRQ] |= 0x22 if registers[ERROR] else 0x20

    def _collide(self, value: int, bit: int, align: int) -> int:
        origins = {"fifo byte": align, "cascade level": self._sent_uid_bits, "first bit": 0}
        position = origins[self.coll_pos_origin] + bit + 1
        keeps_later_bits = self._registers[COLL] & 0x80
        self._registers[COLL] = keeps_later_bits | (position & 0x1F if position <= 32 else 0x20)
        self._registers[ERROR] |= 0x0A
        kept = value & ~(1 << bit) if keeps_later_bits else value & (1 << bit) - 1
        return kept | self.collided_bit_reads << bit
