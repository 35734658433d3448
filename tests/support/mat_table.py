"""A table with a PN532 at each seat: the real driver over simulated chips, on the bench's clocks.

Each reader has a clock of its own, as real ones poll at the same time. The one that is furthest
behind goes next.
"""

import heapq
import math

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.field import AirFaults
from tablekeeper.bench.mat import BenchMat
from tablekeeper.games.values import Press
from tablekeeper.records.connections import IN_MEMORY
from tablekeeper.records.database import Database
from tablekeeper.records.parsing import parse_event, parse_header
from tablekeeper.records.store import MatchStore, Source
from tablekeeper.records.tag_book import Tag, TagBook
from tablekeeper.table.arrivals import Arrival
from tablekeeper.table.device_ids import PAD, seat_reader
from tablekeeper.table.reader_feed import ReaderFeed
from tablekeeper.table.table import Table
from tests.support.bench_table import UIDS


class KnownTags(TagBook):
    """Spares a long benchmark the query for a tag that it has met."""

    def __init__(self, database):
        super().__init__(database)
        self._known = {uid: Tag(uid, "xactika", card) for card, uid in UIDS.items()}

    def find(self, uid):
        return self._known.get(uid) or super().find(uid)


class MatTable:
    def __init__(self, readers, seed=0, frame_fault_rate=0.0):
        self.database = Database(IN_MEMORY)
        self.tags = KnownTags(self.database)
        self.mats = [
            BenchMat(BenchClock(), seed * 10 + seat, AirFaults(frame_fault_rate)) for seat in range(readers)
        ]
        self.now_s = 0.0
        self.sounds = []
        # Each view of the mats that the table has been shown.
        self.shown = set()
        self.power_on()

    def power_on(self):
        self.table = Table(MatchStore(self.database))
        self.table.use_seat_readers(frozenset(range(len(self.mats))))
        self.polls = [self.feed(seat, mat.chip.open_reader).watch.step for seat, mat in enumerate(self.mats)]
        self.wait(0.6)

    def close(self):
        self.database.close()

    def feed(self, seat, opener):
        table = self.table
        clock = self.mats[seat].clock
        return ReaderFeed(
            seat_reader(seat), opener, clock, self.tags, table.tags_arrived, table.report, self._polled
        )

    def _polled(self, poll):
        self.table.mat_polled(poll)
        self.shown.add(self.table.snapshot.mats)

    def start(self, header, *events):
        self.table.start(parse_header(header))
        self.send(*events)

    def send(self, *events):
        for fields in events:
            stored = self.table.snapshot.stored
            self.table.submit(stored.id, parse_event(stored.match.game, fields), Source("http"))

    def press(self, button):
        self.table.sense(Press(button), Source("panel"))

    def touch_pad(self, card):
        self.table.tags_arrived(Arrival((UIDS[card],), Source("reader"), self.tags, PAD))

    def lay(self, seat, cards, after_s=0.0, for_s=math.inf, answer_rate=1.0):
        """One card, or several at once, timed from now. A UID may stand for a card."""
        from_s = self.now_s + after_s
        for card in cards.split():
            self.mats[seat].lay(UIDS.get(card, card), from_s, from_s + for_s, answer_rate)

    def clear(self, *seats):
        for seat in seats or range(len(self.mats)):
            self.mats[seat].clear()

    def wait(self, duration_s):
        self.now_s += duration_s
        behind = sorted((mat.clock.now_s(), seat) for seat, mat in enumerate(self.mats))
        while behind[0][0] < self.now_s:
            seat = behind[0][1]
            self.polls[seat]()
            heapq.heapreplace(behind, (self.mats[seat].clock.now_s(), seat))
        self.sounds += [cue.sound for cue in self.table.take_cues()]

    @property
    def match(self):
        return self.table.snapshot.stored.match

    @property
    def view(self):
        return self.table.snapshot.mats

    @property
    def laid(self):
        return " ".join(f"{seat}:{card}" for card, seat in self.match.state.round.owners.items())
