"""The server's one enrolment, and its hold on the pad."""

import threading
from collections.abc import Callable

from tablekeeper.bench.hand import BenchHand
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.readers import Reader
from tablekeeper.records.tag_book import TagBook
from tablekeeper.table.reading import PadFeed
from tablekeeper.tags.enrolment import Enrolment
from tablekeeper.web.failures import Failure
from tablekeeper.web.loans import PadLoan, game_in_play
from tablekeeper.web.services import Services


class EnrolmentDesk:
    """A page reads `enrolment` without the lock, so that it need not wait for a sticker's test."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._lock = threading.RLock()
        self._loan: PadLoan | None = None
        self._last_uids: tuple[str, ...] = ()
        self.enrolment: Enrolment | None = None
        # Where the owner came from, and returns to.
        self.deck_address = "/tags"
        self.hand = BenchHand(services.virtual.rig.pad) if services.virtual.always_open else None

    @property
    def book(self) -> TagBook:
        return self._services.virtual.rig.tags if self.hand else self._services.tags

    @property
    def pad(self) -> PadFeed | None:
        """Not the one of a virtual match beside the owner's real tags."""
        pad = self._services.devices.pad
        return pad if pad and pad.tags is self.book else None

    @property
    def is_listening(self) -> bool:
        return self._loan is not None and self._loan.holds

    @property
    def topic(self) -> str:
        """What the page's buttons are about. A tap that was meant for an earlier card is refused."""
        now = self.enrolment
        return f"{id(now)} {now.card} {now.unnamed} {now.offer and now.offer.uid}" if now else ""

    def start(self, enrolment: Enrolment, deck_address: str) -> None:
        with self._lock:
            self._require_pad()
            self.pause()
            self.enrolment, self.deck_address = enrolment, deck_address
            self.listen()

    def listen(self) -> None:
        with self._lock:
            if self.enrolment is None or self.enrolment.finished:
                self.pause()
            elif self._loan and self._loan.holds:
                self._loan.was_used()
            else:
                self.pause()
                self._loan = PadLoan(self._services, self._require_pad(), self._touched)

    def pause(self) -> None:
        if loan := self._loan:
            loan.end()

    def heard_from_the_page(self) -> None:
        if loan := self._loan:
            loan.heard_from_the_page()

    def act(self, topic: str, action: Callable[[Enrolment], None]) -> None:
        with self._lock:
            if self.enrolment is None or topic != self.topic:
                raise Failure(409, "stale", Text("The page had moved on, so nothing was done. Look again."))
            action(self.enrolment)
            if self.pad:
                self.listen()

    def _require_pad(self) -> PadFeed:
        if pad := self.pad:
            return pad
        raise Failure(409, "no_reader", Text("No reader is set up. Set one up on the page /setup first."))

    def _touched(self, uids: tuple[str, ...], reader: Reader) -> None:
        with self._lock:
            enrolment, loan = self.enrolment, self._loan
            if enrolment is None or loan is None:
                return
            before = enrolment.news
            enrolment.touch(uids, reader)
            refused = enrolment.news is not None and enrolment.news.kind == "refused"
            if enrolment.finished or (refused and self._seems_to_be_play(uids)):
                loan.end()
            elif not refused or enrolment.offer:
                loan.was_used()
            self._last_uids = uids
            is_the_same_phone = enrolment.is_the_same_phone(before)
        if (panel := self._services.devices.panel) and not is_the_same_phone:
            panel.sound("refused" if refused else "read")

    def _seems_to_be_play(self, uids: tuple[str, ...]) -> bool:
        """An enrolled card of the unfinished match's game, unless it has only just been enrolled."""
        game, tag = game_in_play(self._services), self.book.find(uids[0])
        return game is not None and tag is not None and tag.game == game.name and uids != self._last_uids
