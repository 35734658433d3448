"""A run of the jig on the table's own reader."""

import logging
import threading
from pathlib import Path

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text, Translator
from tablekeeper.devices.nfc.interface import Reader
from tablekeeper.jig import store
from tablekeeper.jig.limits import Limits
from tablekeeper.jig.operator import Request
from tablekeeper.jig.results import Outcome, Run, TagResult
from tablekeeper.jig.station import Station
from tablekeeper.table.leases import Lease
from tablekeeper.table.reader_feed import ReaderFeed
from tablekeeper.web.failures import Failure
from tablekeeper.web.sessions.borrowing import lease_of_reader

_log = logging.getLogger(__name__)


class _Paused(Exception):
    """The lease has ended, so the reader goes back to the match."""


class JigSession:
    """The page is the jig's operator. The whole run is one errand on the reader's thread, so that no poll of
    the table's falls between the reads that it times. Each result is saved as it comes.
    """

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._busy = threading.Lock()
        self._pressed = threading.Event()
        self._lease: Lease | None = None
        self.folder: Path | None = None
        self.run: Run | None = None
        self.request: Request | None = None
        self.latest: TagResult | None = None
        self.problem: Text | None = None

    @property
    def is_running(self) -> bool:
        return self._busy.locked()

    def start(self, wanted: int | None, translator: Translator) -> None:
        """With no number, it goes on with the run that was paused."""
        if (pad := self._hosted.devices.pad) is None:
            raise Failure(409, "no_reader", Text("No reader is set up. Set one up on the page /setup first."))
        if not self._busy.acquire(blocking=False):
            raise Failure(409, "busy", Text("The last step is still running. Wait for it, then try again."))
        self.problem = None
        self._lease = self._hosted.loop.lend(lease_of_reader(pad, lambda _: None, self._app.clock))
        threading.Thread(target=self._borrow, args=(pad, wanted, translator), name="jig", daemon=True).start()

    def pause(self) -> None:
        if self._lease:
            self._lease.end()

    def heard_from_the_page(self) -> None:
        if self._lease:
            self._lease.renew()

    def report_silence(self) -> None:
        self._pressed.set()

    # As the jig's `Operator`

    def ask(self, request: Request) -> None:
        self._pressed.clear()
        self.request = request

    def pressed_start(self) -> bool:
        if not (self._lease and self._lease.holds):
            raise _Paused
        pressed = self._pressed.is_set()
        if pressed:
            self._pressed.clear()
        return pressed

    def show(self, outcome: Outcome | None) -> None:
        self.request = None
        if self._lease:
            self._lease.note_use()
        if outcome and (panel := self._hosted.devices.panel):
            panel.sound("read" if outcome == "pass" else "refused")

    def _borrow(self, pad: ReaderFeed, wanted: int | None, translator: Translator) -> None:
        try:
            pad.between_polls(lambda reader: self._test(pad, reader, wanted, translator))
        except _Paused:
            pass
        except TablekeeperError as error:
            self.problem = error.text
        except Exception as error:
            _log.exception("The jig failed")
            self.problem = Text("The check broke off: {reason}.", reason=error)
        finally:
            self.pause()
            self._busy.release()

    def _test(self, pad: ReaderFeed, reader: Reader, wanted: int | None, translator: Translator) -> None:
        pad.watch.settle_again()
        names = {tag.uid: tag.card for tag in pad.tags.all() if tag.card}
        settings = self._app.settings.current.jig
        if reader.info.simulated:
            settings = settings.model_copy(update={"reference_uid": None})
        station = Station(lambda: reader, self._app.clock, self, settings, card_names=names)
        run = station.new_run("deck", wanted or 0, Limits())
        if wanted is None:
            self.folder, unfinished = store.unfinished_deck(like=run)
            run = station.resume(unfinished)
        else:
            self.folder = store.new_folder("deck")
        self.run = run
        self.latest = None
        for so_far, result in station.test_tags(run):
            store.save_run(self.folder, so_far)
            self.run = so_far
            self.latest = result
        store.save_report(self.folder, self.run, translator)
