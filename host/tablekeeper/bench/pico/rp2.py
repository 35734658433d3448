"""Stands in for MicroPython's `rp2`: a PIO assembler, state machines, and DMA that takes its real time.

It knows only what the firmware uses, and raises on anything else, and on whatever would hang or tear a frame.
"""

from time import uptime_us  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tablekeeper.bench.pico.machine import Pin

PIO0_TX_FIFO_0 = 0x50200010
UNPACED = 0x3F
# The FIFO's four words and the shift register's one: what DMA has delivered and the pin has yet to send.
WORDS_AHEAD = 5

# Each is called with the state machine, the start in microseconds and the bytes, when a transfer begins.
listeners: "list[Callable[[StateMachine, int, bytes], None]]" = []
state_machines: "dict[int, StateMachine]" = {}


class PIO:
    OUT_LOW = 2
    SHIFT_LEFT = 0
    SHIFT_RIGHT = 1


class Program:
    """Encodes instructions as section 3.4 of the RP2040 datasheet does."""

    def __init__(self, out_init: int, out_shiftdir: int, autopull: bool, pull_thresh: int) -> None:
        self.opcodes: list[int] = []
        self.out_init = out_init
        self.out_shiftdir = out_shiftdir
        self.autopull = autopull
        self.pull_thresh = pull_thresh

    def out(self, destination: int, bits: int) -> "Program":
        self.opcodes.append(0x6000 | destination << 5 | bits % 32)
        return self

    def mov(self, destination: int, source: int) -> "Program":
        self.opcodes.append(0xA000 | destination << 5 | source)
        return self

    def delay(self, cycles: int) -> "Program":
        if not 0 <= cycles <= 31:
            raise ValueError("delay too large")
        self.opcodes[-1] |= cycles << 8
        return self

    def assemble(self, source: "Callable[[], None]") -> "Program":
        # As on the Pico, the source sees the assembler's names and none of its own module's.
        names = source.__globals__
        saved = dict(names)
        names.clear()
        names.update(pins=0, x=1, y=2, null=3, invert=lambda operand: operand | 8, out=self.out, mov=self.mov)
        try:
            source()
        finally:
            names.clear()
            names.update(saved)
        return self


def asm_pio(
    *, out_init: int, out_shiftdir: int = PIO.SHIFT_LEFT, autopull: bool = False, pull_thresh: int = 32
) -> "Callable[[Callable[[], None]], Program]":
    return Program(out_init, out_shiftdir, autopull, pull_thresh).assemble


class StateMachine:
    def __init__(self, number: int, program: Program, *, freq: int, out_base: "Pin") -> None:
        self.program = program
        self.freq = freq
        self.out_base = out_base
        self.running = False
        state_machines[number] = self

    def active(self, value: int) -> None:
        self.running = bool(value)

    def duration_us(self, words: int) -> int:
        """For a program that sends one bit each time round."""
        cycles_per_bit = sum(1 + (opcode >> 8 & 31) for opcode in self.program.opcodes)
        return words * self.program.pull_thresh * cycles_per_bit * 1_000_000 // self.freq


class DMA:
    def __init__(self) -> None:
        self._busy_until_us = 0
        self._closed = False

    def pack_ctrl(self, *, size: int = 2, inc_write: bool = True, treq_sel: int = UNPACED) -> int:
        return 1 | size << 2 | 1 << 4 | inc_write << 5 | treq_sel << 15

    def config(self, *, read: bytearray, write: int, count: int, ctrl: int, trigger: bool = False) -> None:
        if self.active():
            raise RuntimeError("DMA was restarted in mid-frame")
        number = (write - PIO0_TX_FIFO_0) // 4
        if number not in state_machines or not state_machines[number].running:
            raise RuntimeError("DMA writes to no running state machine")
        if ctrl != self.pack_ctrl(size=0, inc_write=False, treq_sel=number) or not 0 < count <= len(read):
            raise RuntimeError("DMA must move bytes to one address, paced by that FIFO")
        if trigger:
            machine = state_machines[number]
            start_us = uptime_us()
            self._busy_until_us = start_us + machine.duration_us(max(0, count - WORDS_AHEAD))
            for listener in listeners:
                listener(machine, start_us, bytes(read[:count]))

    def active(self) -> bool:
        if self._closed:
            raise ValueError("channel closed")
        return bool(uptime_us() < self._busy_until_us)

    def close(self) -> None:
        self._closed = True
