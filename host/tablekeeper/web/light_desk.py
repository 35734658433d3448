"""Runs a layout guide on the real lights and buttons, for as long as its page stays open."""

import threading

from pydantic import ValidationError

from tablekeeper.app.settings_file import save_section
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text
from tablekeeper.devices.lights import LightSettings
from tablekeeper.devices.lights.guide import Guide
from tablekeeper.web.loans import ButtonLoan
from tablekeeper.web.services import Services

_MOVES = {"up": 1, "down": -1, "far_up": 5, "far_down": -5}


class LightDesk:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._devices = services.devices
        self._lock = threading.RLock()
        self._loan: ButtonLoan | None = None
        self.guide: Guide | None = None
        self.problem: Text | None = None
        self.saved = False

    def begin(self, guide: Guide) -> None:
        with self._lock:
            self.end()
            self._show(guide)
            self._loan = ButtonLoan(self._services, self.press, on_end=lambda: self._show(None))

    def attend(self) -> None:
        if self._loan:
            self._loan.heard_from_the_page()

    def press(self, button: str) -> None:
        """A button of the panel, or its twin on the page."""
        with self._lock:
            guide, loan = self.guide, self._loan
            if not (guide and loan and loan.holds):
                return
            loan.was_used()
            self.problem = None
            if button in _MOVES:
                self._show(guide.moved(_MOVES[button]))
            elif button == "undo":
                self._show(guide.stepped_back())
            elif button == "ok":
                self._confirm(guide.confirmed())

    def end(self) -> None:
        with self._lock:
            if self._loan:
                self._loan.end()
            self._show(None)
            self.problem, self.saved = None, False

    def _confirm(self, guide: Guide) -> None:
        if not guide.is_done:
            self._show(guide)
            return
        try:
            settings = save_section(
                "lights", LightSettings, {"layout": guide.build(guide.answers).as_settings()}
            )
        except (ValidationError, TablekeeperError) as error:
            reason = explain(error) if isinstance(error, ValidationError) else error.text
            self.problem = Text("That layout was not saved: {reason}", reason=reason)
            return
        if self._devices.lights:
            self._devices.lights.configure(settings)
        self.end()
        self.saved = True

    def _show(self, guide: Guide | None) -> None:
        self.guide = guide
        if self._devices.lights:
            self._devices.lights.point_at([guide.led] if guide else None)
