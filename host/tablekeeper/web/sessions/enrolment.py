"""An enrolment on the page, and its lease of the pad."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.words import Text
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.arrivals import Arrival
from tablekeeper.table.leases import Lease
from tablekeeper.table.reader_feed import ReaderFeed
from tablekeeper.tags.enrolment import Enrolment
from tablekeeper.web.failures import Failure
from tablekeeper.web.sessions.borrowing import lease_of_reader

_log = logging.getLogger(__name__)


class EnrolmentSession:
    """Touches are handled on its own thread, since a sticker's test takes seconds and the loop cannot wait.

    A page reads `enrolment` without the lock, so that it need not wait either.
    """

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="enrolment")
        self._lock = threading.RLock()
        self._lease: Lease | None = None
        self._last_uids: tuple[str, ...] = ()
        self.enrolment: Enrolment | None = None
        # Where the owner came from, and returns to.
        self.deck_address = "/tags"
        self.hand = hosted.virtual.rig.hand if hosted.supervisor.always_simulated else None

    @property
    def book(self) -> TagBook:
        return self._hosted.virtual.rig.tags if self.hand else self._app.tags

    @property
    def pad(self) -> ReaderFeed | None:
        """Not the one of a virtual match beside the owner's real tags."""
        pad = self._hosted.devices.pad
        return pad if pad and pad.tags is self.book else None

    @property
    def is_listening(self) -> bool:
        return self._lease is not None and self._lease.holds

    @property
    def topic(self) -> str:
        """What the page's buttons are about. A tap that was meant for an earlier card is refused."""
        now = self.enrolment
        return f"{id(now)} {now.card} {now.unnamed} {now.offer and now.offer.uid}" if now else ""

    def start(self, enrolment: Enrolment, deck_address: str) -> None:
        with self._lock:
            self._require_pad()
            self.pause()
            self.enrolment = enrolment
            self.deck_address = deck_address
            self.listen()

    def listen(self) -> None:
        with self._lock:
            if self.enrolment is None or self.enrolment.finished:
                self.pause()
            elif self._lease and self._lease.holds:
                self._lease.note_use()
            else:
                lease = lease_of_reader(self._require_pad(), self._arrived, self._app.clock)
                self._lease = self._hosted.loop.lend(lease)

    def pause(self) -> None:
        if lease := self._lease:
            lease.end()

    def heard_from_the_page(self) -> None:
        if lease := self._lease:
            lease.renew()

    def act(self, topic: str, action: Callable[[Enrolment], None]) -> None:
        with self._lock:
            if self.enrolment is None or topic != self.topic:
                raise Failure(409, "stale", Text("The page had moved on, so nothing was done. Look again."))
            action(self.enrolment)
            if self.pad:
                self.listen()

    def _require_pad(self) -> ReaderFeed:
        if pad := self.pad:
            return pad
        raise Failure(409, "no_reader", Text("No reader is set up. Set one up on the page /setup first."))

    def _arrived(self, arrival: Arrival) -> None:
        self._thread.submit(self._take_turn, self._lease, arrival.uids)

    def _take_turn(self, lease: Lease | None, uids: tuple[str, ...]) -> None:
        try:
            with self._lock:
                if self.enrolment and lease and lease.holds and (pad := self.pad):
                    self._touched(self.enrolment, lease, pad, uids)
        except Exception:
            _log.exception("A page could not use a tag")

    def _touched(self, enrolment: Enrolment, lease: Lease, pad: ReaderFeed, uids: tuple[str, ...]) -> None:
        before = enrolment.news
        enrolment.touch_through(uids, pad.between_polls)
        refused = enrolment.news is not None and enrolment.news.kind == "refused"
        if enrolment.finished or (refused and self._seems_to_be_play(uids)):
            lease.end()
        elif not refused or enrolment.offer:
            lease.note_use()
        self._last_uids = uids
        if (panel := self._hosted.devices.panel) and not enrolment.is_the_same_phone(before):
            panel.sound("refused" if refused else "read")

    def _seems_to_be_play(self, uids: tuple[str, ...]) -> bool:
        """An enrolled card of the unfinished match's game, unless it has only just been enrolled."""
        game = self._hosted.loop.snapshot.game_in_play
        tag = self.book.find(uids[0])
        return game is not None and tag is not None and tag.game == game.name and uids != self._last_uids
