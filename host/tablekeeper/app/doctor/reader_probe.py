"""Checks the reader and, for a report, records its traffic."""

from collections.abc import Callable
from typing import Any

from tablekeeper.app.doctor.report import RECORDED_POLLS
from tablekeeper.core.clock import Clock
from tablekeeper.core.health import Health
from tablekeeper.devices.nfc.checks import check_reader
from tablekeeper.devices.nfc.readers import Reader, reader_opener
from tablekeeper.devices.nfc.recording import record_traffic
from tablekeeper.devices.nfc.settings import ReaderSettings
from tablekeeper.devices.nfc.spi import Registers

SimulatedReader = tuple[Callable[[], Reader], Callable[[], Registers]]


class ReaderProbe:
    """`traffic` stays None unless it is wanted, and the reader was free to be tried."""

    def __init__(
        self, settings: ReaderSettings, clock: Clock, records: bool, simulated: SimulatedReader | None = None
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._records = records
        self._simulated = simulated
        self.traffic: dict[str, Any] | None = None

    def __call__(self) -> Health:
        simulated = self._simulated
        # The recording comes first, since opening the reader may cure the fault that is to be recorded.
        if self._records:
            registers = simulated[1]() if simulated else None
            self.traffic = record_traffic(self._settings, self._clock, RECORDED_POLLS, registers)
        return check_reader(simulated[0] if simulated else reader_opener(self._settings, self._clock))
