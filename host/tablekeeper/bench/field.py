"""The air between a reader and its tags: power, range, piles, collisions and lost frames.

The decibel figures are plausible, not measured: they give the jig something to find.
"""

import math
import random
import threading
from dataclasses import dataclass

from tablekeeper.bench.tag import BenchTag, Bits
from tablekeeper.core.clock import Clock

_POWER_UP_S = 0.004
_POWER_DOWN_S = 0.004
_LOSS_DB_PER_MM = 1.2


@dataclass
class AirFaults:
    """`frame_fault_rate` applies to each frame in each direction: half are lost, half have a bit flipped.
    `loss_db` weakens every tag, as metal under the pad does. Gain over `noisy_above_db` lets noise in."""

    frame_fault_rate: float = 0.0
    silent_from_pile: int | None = None
    loss_db: float = 0.0
    noisy_above_db: int = 48


@dataclass(frozen=True)
class Heard:
    """`collided_bit` counts the answer's bits from 0."""

    bits: Bits
    collided_bit: int | None = None
    parity_error: bool = False


class Field:
    def __init__(self, clock: Clock, seed: int = 0, faults: AirFaults | None = None) -> None:
        self.faults = faults or AirFaults()
        self.random = random.Random(seed)
        self._clock = clock
        self._lock = threading.Lock()
        self._tags: list[BenchTag] = []
        self._awake: dict[BenchTag, bool] = {}
        self._on = False
        self._switched_s = -math.inf

    def add(self, tag: BenchTag) -> None:
        with self._lock:
            self._tags.append(tag)

    def remove(self, tag: BenchTag) -> None:
        with self._lock:
            self._tags = [other for other in self._tags if other is not tag]
            self._awake.pop(tag, None)

    def in_range(self) -> list[BenchTag]:
        now_s = self._clock.now_s()
        with self._lock:
            self._tags = [tag for tag in self._tags if now_s < tag.leaves_s]
            return [tag for tag in self._tags if tag.arrives_s <= now_s]

    def switch(self, on: bool) -> None:
        if on == self._on:
            return
        now_s = self._clock.now_s()
        if on and now_s - self._switched_s >= _POWER_DOWN_S:
            self._awake = {}
        self._on = on
        self._switched_s = now_s

    def send(self, frame: Bits, gain_db: int) -> Heard | None:
        tags = self.powered_tags(gain_db)
        if not tags:
            return None
        lost, damaged = self._draw_fault()
        if lost:
            return None
        answers = [answer for tag in tags if (answer := tag.hear(None if damaged else frame))]
        if not answers:
            return None
        lost, damaged = self._draw_fault(extra_rate=0.03 * max(0, gain_db - self.faults.noisy_above_db))
        if lost:
            return None
        heard = _overlay(answers)
        return self._damage(heard) if damaged else heard

    def carries(self, frames: int) -> bool:
        """Whether so many frames in a row all get through, for a chip that checks them itself."""
        rate = self.faults.frame_fault_rate
        return not rate or self.random.random() < (1 - rate) ** frames

    def powered_tags(self, gain_db: int) -> list[BenchTag]:
        tags = self.in_range()
        if not self._on or len(tags) >= (self.faults.silent_from_pile or math.inf):
            return []
        ready_s = self._clock.now_s() - _POWER_UP_S
        return [
            tag
            for tag in tags
            if max(tag.arrives_s, self._switched_s) <= ready_s and self._is_awake(tag, gain_db)
        ]

    def _is_awake(self, tag: BenchTag, gain_db: int) -> bool:
        """Drawn once each time the tag gets power."""
        awake = self._awake.get(tag)
        if awake is None:
            tag.lose_power()
            if tag.changes_uid:
                tag.uid = b"\x08" + self.random.randbytes(3)
            margin_db = tag.strength_db + gain_db - 33 - self.faults.loss_db - _LOSS_DB_PER_MM * tag.height_mm
            in_reach = min(1.0, max(0.0, 0.5 + margin_db / 8))
            awake = self._awake[tag] = self.random.random() < tag.answer_rate * in_reach
        return awake

    def _draw_fault(self, extra_rate: float = 0.0) -> tuple[bool, bool]:
        rate = self.faults.frame_fault_rate + extra_rate
        draw = self.random.random()
        return draw < rate / 2, rate / 2 <= draw < rate

    def _damage(self, heard: Heard) -> Heard:
        """Half the time parity misses it, which leaves it to the driver's own checks."""
        value, length = heard.bits
        flipped = Bits(value ^ 1 << self.random.randrange(length), length)
        return Heard(flipped, heard.collided_bit, parity_error=self.random.random() < 0.5)


def _overlay(answers: list[Bits]) -> Heard:
    ones = zeros = 0
    for value, length in answers:
        ones |= value
        zeros |= ~value & (1 << length) - 1
    clashes = ones & zeros
    first_clash = (clashes & -clashes).bit_length() - 1 if clashes else None
    return Heard(Bits(ones, max(answer.length for answer in answers)), first_clash)
