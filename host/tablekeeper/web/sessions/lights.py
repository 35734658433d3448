"""Runs a layout guide on the real lights and buttons."""

from pydantic import ValidationError

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text
from tablekeeper.devices.lights.guide import Guide
from tablekeeper.table import leases
from tablekeeper.table.device_ids import PANEL
from tablekeeper.table.leases import Lease
from tablekeeper.table.table import Table
from tablekeeper.web.sessions.borrowing import lease_of_buttons

_MOVES = {"up": 1, "down": -1, "far_up": 5, "far_down": -5}


class LightSession:
    """Its methods run on the table's loop, as the buttons' presses do.

    When the lease ends, the lights and buttons go back to the match, but the guide keeps its answers.
    """

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._lease: Lease | None = None
        self._heard_s = app.clock.now_s()
        self.guide: Guide | None = None
        self.problem: Text | None = None
        self.saved = False

    def begin(self, table: Table, guide: Guide) -> None:
        self.end()
        self.guide = guide
        self._borrow(table)

    def attend(self, table: Table) -> None:
        """The page is open. One that has been hidden takes up its guide again."""
        has_been_away = self._app.clock.now_s() - self._heard_s >= leases.PAGE_SILENCE_S
        self._heard_s = self._app.clock.now_s()
        if self._lease and self._lease.holds:
            self._lease.renew()
        elif self.guide and has_been_away and PANEL not in table.snapshot.leases:
            self._borrow(table)

    def tap(self, table: Table, button: str) -> None:
        """A button's twin on the page, which also takes the guide up again."""
        if self.guide and not (self._lease and self._lease.holds):
            self._borrow(table)
        if self._lease:
            self._lease.note_use()
        self._press(button)

    def end(self) -> None:
        if self._lease:
            self._lease.end()
        self._show(None)
        self.problem = None
        self.saved = False

    def _borrow(self, table: Table) -> None:
        self._lease = lease_of_buttons(self._press, self._app.clock, on_end=lambda: self._point_at(None))
        table.lend(self._lease)
        self._point_at(self.guide)

    def _press(self, button: str) -> None:
        if (guide := self.guide) is None:
            return
        self.problem = None
        if button in _MOVES:
            self._show(guide.moved(_MOVES[button]))
        elif button == "undo":
            self._show(guide.stepped_back())
        elif button == "ok":
            self._confirm(guide.confirmed())

    def _confirm(self, guide: Guide) -> None:
        if not guide.is_done:
            self._show(guide)
            return
        try:
            settings = self._hosted.settings.save(
                "lights", {"layout": guide.build(guide.answers).as_settings()}
            )
        except (ValidationError, TablekeeperError) as error:
            reason = explain(error) if isinstance(error, ValidationError) else error.text
            self.problem = Text("That layout was not saved: {reason}", reason=reason)
            return
        if lights := self._hosted.devices.lights:
            lights.configure(settings.lights)
        self.end()
        self.saved = True

    def _show(self, guide: Guide | None) -> None:
        self.guide = guide
        self._point_at(guide)

    def _point_at(self, guide: Guide | None) -> None:
        if lights := self._hosted.devices.lights:
            lights.point_at([guide.led] if guide else None)
