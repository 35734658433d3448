"""The RC522 as a reader: polls, and keeps the chip alive between them."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc import iso14443a
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import Inventory, Reader, ReaderInfo
from tablekeeper.devices.nfc.rc522_chip import ChipStuck, Rc522Chip, no_answer, noisy_bus, stuck
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.spi import Registers, SpiRegisters, open_spidev

NXP_VERSIONS = (0x90, 0x91, 0x92)
NO_CHIP_VERSIONS = (0x00, 0xFF)
_START_TRIES = 3
_ECHO_BYTES = 64
_MOST_ECHO_ERRORS = 3
_RECENT_CHECKS = 100
_MOST_GARBLED_CHECKS = 10
# A chip can go deaf with every register in order, which looks like an empty pad. So silence earns a reset:
# once before a resting tag would count as lifted, and then each second, or less often if waking is slow.
_FIRST_RESET_AFTER_POLLS = 16
_RESET_EVERY_POLLS = 80
_POLLS_PER_WAKE_UP_LOOK = 16
# The first poll after that reset can miss a tag like any other.
_POLLS_TO_RULE_OUT_DEAFNESS = _FIRST_RESET_AFTER_POLLS + 3
# A tag that is merely weak all but never misses this often in a row and then answers as often in a row.
_TELLING_RUN_OF_READS = 8

Result = TypeVar("Result")


class Rc522Reader:
    def __init__(
        self, registers: Registers, clock: Clock, name: str, gain_db: int, simulated: bool = False
    ) -> None:
        self._chip = Rc522Chip(registers, clock, gain_db)
        self._name = name
        self._garbled: deque[bool] = deque(maxlen=_RECENT_CHECKS)
        self._silent_polls = 0
        self._missed_reads = 0
        self._last_uids: tuple[str, ...] = ()
        self.restarts = 0
        try:
            self._start()
            if self._chip.count_echo_errors(_ECHO_BYTES) > _MOST_ECHO_ERRORS:
                raise noisy_bus(name)
            self.info = _describe(name, self._chip.version(), simulated)
        except DeviceError:
            self.close()
            raise

    @property
    def gain_db(self) -> int:
        return self._chip.gain_db

    def set_gain(self, gain_db: int) -> None:
        self._chip.set_gain(gain_db)
        self._missed_reads = 0

    def poll(self) -> Inventory:
        self._missed_reads = 0
        reset_every = max(_RESET_EVERY_POLLS, _POLLS_PER_WAKE_UP_LOOK * self._chip.wake_up_looks)
        reset_due = self._silent_polls % reset_every == _FIRST_RESET_AFTER_POLLS
        if reset_due:
            self._start()
        found = self._in_fresh_field(iso14443a.take_inventory)
        if reset_due and set(found.uids) & set(self._last_uids):
            self.restarts += 1  # The tag was there all along, so the chip was deaf.
        self._silent_polls = 0 if found.uids else self._silent_polls + 1
        if found.uids or reset_due:
            self._last_uids = found.uids
        return replace(found, may_be_deaf=0 < self._silent_polls < _POLLS_TO_RULE_OUT_DEAFNESS)

    def read_once(self, uid: str) -> bool:
        answered = self._select(uid)
        self._missed_reads = 0 if answered else self._missed_reads + 1
        if self._missed_reads == _TELLING_RUN_OF_READS:
            self._start()
            if all(self._select(uid) for _ in range(_TELLING_RUN_OF_READS)):
                self.restarts += 1  # The reset cured it, so the chip was deaf.
        return answered

    def tag_version(self, uid: str) -> bytes | None:
        def ask(exchange: iso14443a.Exchange) -> bytes | None:
            return iso14443a.read_version(exchange) if iso14443a.select_tag(exchange, uid) else None

        return self._in_fresh_field(ask)

    def count_bus_errors(self, total_bytes: int) -> int:
        return self._chip.count_echo_errors(total_bytes)

    def close(self) -> None:
        self._chip.close()

    def _select(self, uid: str) -> bool:
        return self._in_fresh_field(lambda exchange: iso14443a.select_tag(exchange, uid))

    def _in_fresh_field(self, talk: Callable[[iso14443a.Exchange], Result]) -> Result:
        for _ in range(_START_TRIES):
            self._check_set_up()
            self._chip.cycle_field()
            try:
                return talk(self._chip.exchange)
            except ChipStuck:
                self._restart()
        raise stuck(self._name)

    def _check_set_up(self) -> None:
        """A chip that was reset reads wrong the same way twice; a bad wire does not."""
        wrong = self._chip.wrong_set_up()
        garbled = bool(wrong) and self._chip.wrong_set_up() != wrong
        self._garbled.append(garbled)
        if garbled and sum(self._garbled) >= _MOST_GARBLED_CHECKS:
            raise noisy_bus(self._name)
        if wrong and not garbled:
            self._restart()

    def _restart(self) -> None:
        self._start()
        self.restarts += 1

    def _start(self) -> None:
        for _ in range(_START_TRIES):
            self._chip.start()
            version = self._chip.version()
            if version not in NO_CHIP_VERSIONS and not self._chip.wrong_set_up():
                return
        raise no_answer(self._name, version) if version in NO_CHIP_VERSIONS else noisy_bus(self._name)


def _describe(name: str, version: int, simulated: bool) -> ReaderInfo:
    warning = Text(
        "Its chip (version {version:02X}) is a clone. Most work; if cards are missed, test it with: "
        "tablekeeper jig pad",
        version=version,
    )
    model = f"MFRC522 ({version:02X})"
    return ReaderInfo(name, model, simulated, warning=None if version in NXP_VERSIONS else warning)


class Rc522Driver(ReaderDriver[Registers]):
    """Its port is `BUS.DEVICE` on SPI."""

    name = "rc522"
    spelling = "rc522:0.0"
    bus = "spi"
    title = Text("RC522 on the Pi's pins")

    def parse(self, port: str) -> str | None:
        found = re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})", port or "0.0")
        return f"{int(found[1])}.{int(found[2])}" if found else None

    def connect(self, port: str, settings: ReaderSettings) -> Registers:
        bus, device = map(int, port.split("."))
        registers = SpiRegisters(open_spidev(bus, device, settings.spi_hz))
        if settings.reset_gpio is None:
            return registers
        # Here, since a reader with no reset pin needs no GPIO library.
        from tablekeeper.devices.nfc.reset_pin import RegistersWithResetPin

        return RegistersWithResetPin(registers, settings.reset_gpio)

    def start(
        self, link: Registers, name: str, settings: ReaderSettings, clock: Clock, simulated: bool
    ) -> Reader:
        return Rc522Reader(link, clock, name, settings.gain_db, simulated)

    def discover(self) -> list[str]:
        # Whatever is at another address may be no reader, and must not be sent a reset.
        return ["0.0"]

    def advise(self, port: str) -> tuple[Path, str]:
        return Path(f"spidev{port}"), "spi"
