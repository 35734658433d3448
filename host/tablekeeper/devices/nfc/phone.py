"""An Android phone as a reader. Its page reads tags with Web NFC, and posts each to the server.

Web NFC tells of a tag once, when it comes. It cannot say that one still lies there, or read one on demand.
"""

import math
import secrets
from collections import deque
from typing import NoReturn

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.driver import ReaderDriver
from tablekeeper.devices.nfc.interface import Reader, ReaderError, ReaderInfo, no_gain
from tablekeeper.devices.nfc.settings import ReaderSettings

PHONE = "phone"
# The page is heard from every second.
SILENT_AFTER_S = 4.0
MOST_TAGS_WAITING = 20
# A tag at the edge of the field is found again and again.
_SAME_TOUCH_S = 1.0
# Longer than a lost reader waits to be opened again.
_FRESH_S = 3.0
_NAP_S = 0.02
CANNOT_TEST = Text("A phone reads each sticker only once, so it cannot test one.")


class PhoneReader:
    """One thread delivers and one waits. It outlives the watch, which closes and opens a silent reader."""

    gain_db = None
    restarts = 0
    info = ReaderInfo(PHONE, "Web NFC", most_tags_at_once=1)

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._heard_s = -math.inf
        self._waiting: deque[tuple[str, float]] = deque()
        self._touches: deque[str] = deque(maxlen=MOST_TAGS_WAITING)
        self._latest = ("", -math.inf)
        # After a restart nobody knows which touches have counted, so one from another era is refused.
        self.era = secrets.token_hex(8)

    def heard(self) -> None:
        self._heard_s = self._clock.now_s()

    def deliver(self, uid: str, touch: str) -> bool:
        """False if too many wait. A `touch` that is sent again, for want of an answer, counts once."""
        if touch in self._touches:
            return True
        if len(self._waiting) >= MOST_TAGS_WAITING:
            return False
        self.heard()
        self._touches.append(touch)
        latest_uid, latest_s = self._latest
        self._latest = (uid, self._heard_s)
        if uid != latest_uid or self._heard_s - latest_s >= _SAME_TOUCH_S:
            self._waiting.append(self._latest)
        return True

    def open(self) -> "PhoneReader":
        if self._clock.now_s() - self._heard_s >= SILENT_AFTER_S:
            raise ReaderError(
                Text("The phone that reads cards is not connected."),
                Text("Wake it and open its reading page, or invite one on the page /setup."),
            )
        return self

    def wait_for_arrival(self, timeout_s: float) -> tuple[str, ...]:
        while self._waiting:
            uid, at_s = self._waiting.popleft()
            if self._clock.now_s() - at_s < _FRESH_S:
                return (uid,)
        self.open()
        self._clock.sleep(min(timeout_s, _NAP_S))
        return ()

    def set_gain(self, gain_db: int) -> None:
        raise no_gain()

    def poll(self) -> NoReturn:
        raise ReaderError(CANNOT_TEST, Text("Use another reader for this."))

    def read_once(self, uid: str) -> bool:
        self.poll()

    def tag_version(self, uid: str) -> None:
        """Web NFC sends a tag no command."""

    def count_bus_errors(self, total_bytes: int) -> None:
        """There is no bus."""

    def close(self) -> None:
        """The phone keeps its page."""


class PhoneDriver(ReaderDriver[None]):
    """It has no port: a phone is invited for its place. Only the server can open one, as a `PhoneReader`."""

    name = PHONE
    spelling = PHONE
    bus = "phone"
    title = Text("An Android phone")

    def parse(self, port: str) -> str | None:
        return None if port else ""

    def connect(self, port: str, settings: ReaderSettings) -> NoReturn:
        raise ReaderError(
            Text("A phone reads cards only for the running server."),
            Text("Enrol cards on the page /tags. To test stickers, use another reader."),
        )

    def start(self, link: None, name: str, settings: ReaderSettings, clock: Clock, simulated: bool) -> Reader:
        self.connect("", settings)
