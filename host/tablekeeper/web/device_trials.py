"""The set-up page's tests of the pad and the buttons. What they sense never reaches a match."""

from functools import partial

from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.devices.nfc.uid import is_random_uid
from tablekeeper.devices.panel import Panel
from tablekeeper.devices.pins import BUTTON_GPIO
from tablekeeper.table.reading import PadFeed
from tablekeeper.web.loans import ButtonLoan, PadLoan
from tablekeeper.web.services import Services

BUTTONS = tuple(BUTTON_GPIO)


class TagTrial(PadLoan):
    """Waits for one tag."""

    def __init__(self, services: Services, pad: PadFeed) -> None:
        self.result: Text | None = None
        super().__init__(services, pad, self._touched)

    def _touched(self, uids: tuple[str, ...], _: Reader) -> None:
        if any(map(is_random_uid, uids)):
            self.result = Text(
                "The pad reads, but that was a phone or a bank card. Cards need NTAG stickers."
            )
        else:
            self.result = Text("The pad read {uids}.", uids=uids)
        self.end()


class ButtonTrial(ButtonLoan):
    """Waits until each button has been pressed."""

    def __init__(self, services: Services, panel: Panel) -> None:
        self.pressed: frozenset[str] = frozenset()
        self._beep = partial(panel.sound, "read")
        super().__init__(services, self._note)

    def _note(self, button: str) -> None:
        # OK that is held too long arrives as an undo.
        self.pressed |= {"ok" if button == "undo" else button}
        self._beep()
        if self.pressed.issuperset(BUTTONS):
            self.end()
