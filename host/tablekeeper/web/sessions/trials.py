"""The set-up page's tests of the pad and the buttons. What they sense never reaches a match."""

from collections.abc import Callable

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.devices.pins import BUTTON_GPIO
from tablekeeper.table.arrivals import Arrival
from tablekeeper.table.reader_feed import ReaderFeed
from tablekeeper.web.sessions.borrowing import lease_of_buttons, lease_of_reader

BUTTONS = tuple(BUTTON_GPIO)


class TagTrial:
    """Waits for one tag."""

    def __init__(self, pad: ReaderFeed, clock: Clock) -> None:
        self.result: Text | None = None
        self.lease = lease_of_reader(pad, self._touched, clock)

    def _touched(self, arrival: Arrival) -> None:
        if any(map(is_random_uid, arrival.uids)):
            self.result = Text(
                "The pad reads, but that was a phone or a bank card. Cards need NTAG stickers."
            )
        else:
            self.result = Text("The pad read {uids}.", uids=arrival.uids)
        self.lease.end()


class ButtonTrial:
    """Waits until each button has been pressed."""

    def __init__(self, beep: Callable[[], None], clock: Clock) -> None:
        self.pressed: frozenset[str] = frozenset()
        self._beep = beep
        self.lease = lease_of_buttons(self._note, clock)

    def _note(self, button: str) -> None:
        # OK that is held too long arrives as an undo.
        self.pressed |= {"ok" if button == "undo" else button}
        self._beep()
        if self.pressed.issuperset(BUTTONS):
            self.lease.end()
