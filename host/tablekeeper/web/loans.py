"""Devices lent to a page. A loan ends by itself, so that a forgotten page cannot keep them."""

import threading
import time
from collections.abc import Callable

from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.games.protocol import AnyGame
from tablekeeper.table.reading import PadFeed
from tablekeeper.web.services import Services

PAGE_SILENCE_S = 4.0
IDLE_BESIDE_A_MATCH_S = 60.0
IDLE_S = 600.0
_LOOK_EVERY_S = 0.1


class Loan:
    """It ends when the page falls silent, when nothing useful happens, or when the match moves on."""

    def __init__(self, services: Services, give_back: Callable[[], None]) -> None:
        self._services = services
        self._give_back = give_back
        self._play = _state_of_play(services)
        self._heard_s = self._used_s = time.monotonic()
        self._ending = threading.Lock()
        self._ended = threading.Event()
        threading.Thread(target=self._watch, name="loan", daemon=True).start()

    @property
    def holds(self) -> bool:
        now_s = time.monotonic()
        patience_s = IDLE_BESIDE_A_MATCH_S if game_in_play(self._services) else IDLE_S
        is_wanted = now_s - self._heard_s < PAGE_SILENCE_S and now_s - self._used_s < patience_s
        return is_wanted and not self._ended.is_set() and self._play == _state_of_play(self._services)

    def heard_from_the_page(self) -> None:
        if self.holds:
            self._heard_s = time.monotonic()

    def was_used(self) -> None:
        self._used_s = time.monotonic()

    def end(self) -> None:
        with self._ending:
            if not self._ended.is_set():
                self._ended.set()
                self._give_back()

    def _watch(self) -> None:
        while self.holds:
            self._ended.wait(_LOOK_EVERY_S)
        self.end()


class PadLoan(Loan):
    """`on_tags` runs on the reader's thread, with the reader to itself."""

    def __init__(
        self, services: Services, pad: PadFeed, on_tags: Callable[[tuple[str, ...], Reader], None]
    ) -> None:
        self._pad = pad
        self._on_tags = on_tags
        self._is_ready = False
        pad.lend(self._intercept)
        super().__init__(services, self._return_the_pad)
        self._is_ready = True

    @property
    def holds(self) -> bool:
        return self._services.devices.pad is self._pad and super().holds

    def _intercept(self, uids: tuple[str, ...], reader: Reader) -> bool:
        if not (self._is_ready and self.holds):
            return False
        self._on_tags(uids, reader)
        return True

    def _return_the_pad(self) -> None:
        # A pad that has been stopped has nothing more to tell the table.
        if self._services.devices.pad is self._pad:
            self._pad.take_back(self._intercept)


class ButtonLoan(Loan):
    """`on_press` runs on the panel's thread. With no panel, the loan only keeps time."""

    def __init__(
        self, services: Services, on_press: Callable[[str], None], on_end: Callable[[], None] = lambda: None
    ) -> None:
        self._panel = services.devices.panel
        self._on_press = on_press
        self._on_end = on_end
        self._is_ready = False
        if self._panel:
            self._panel.intercepts.insert(0, self._intercept)
            services.devices.show_panel_health()
        super().__init__(services, self._return_the_buttons)
        self._is_ready = True

    @property
    def holds(self) -> bool:
        return self._services.devices.panel is self._panel and super().holds

    def _intercept(self, button: str) -> bool:
        if not (self._is_ready and self.holds):
            return False
        self.was_used()
        self._on_press(button)
        return True

    def _return_the_buttons(self) -> None:
        if self._panel:
            self._panel.intercepts.remove(self._intercept)
            self._services.devices.show_panel_health()
        self._on_end()


def game_in_play(services: Services) -> AnyGame | None:
    stored = services.loop.snapshot.stored
    return stored.match.game if stored and not stored.match.outcome.finished else None


def _state_of_play(services: Services) -> tuple[object, ...]:
    snapshot = services.loop.snapshot
    return (snapshot.stored.id, snapshot.stored.match.seq, snapshot.pending) if snapshot.stored else ()
