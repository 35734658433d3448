"""A table with the real reader driver over the simulated chip, on the bench's clock."""

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.core.words import Translator
from tablekeeper.games.values import Press
from tablekeeper.games.xactika.deck import DECK
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.parsing import parse_event, parse_header
from tablekeeper.records.store import MatchStore, Source
from tablekeeper.records.tag_book import Tag, TagBook
from tablekeeper.table.device_ids import PAD
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.reader_feed import ReaderFeed
from tablekeeper.table.table import Table

*_ENROLLED, STRANGER = roll_of_uids(len(DECK) + 1)
UIDS = dict(zip(DECK, _ENROLLED, strict=True))


class BenchTable:
    def __init__(self):
        self.pad = BenchPad(BenchClock())
        self.database = Database(database_path())
        self.tags = TagBook(self.database)
        for card, uid in UIDS.items():
            self.tags.save(Tag(uid, "xactika", card))
        self.sounds = []
        self._power_on()

    def _power_on(self):
        self.loop = TableLoop(Table(MatchStore(self.database)))
        self.loop.listen(lambda _, cues: self.sounds.extend(cue.sound for cue in cues))
        self._feed = ReaderFeed(
            PAD,
            self.pad.open_reader,
            self.pad.clock,
            self.tags,
            on_arrival=lambda arrival: self.loop.post(lambda table: table.tags_arrived(arrival)),
            on_health=lambda health: self.loop.post(lambda table: table.report(health)),
        )
        self.wait(0.3)

    def restart(self):
        self.loop.close()
        self._power_on()

    def close(self):
        self.loop.close()
        self.database.close()

    def do(self, work):
        return self.loop.call(work).result()

    def start(self, header, *events):
        self.do(lambda table: table.start(parse_header(header)))
        self.send(*events)
        self.sounds.clear()

    def send(self, *events):
        for fields in events:
            stored = self.loop.snapshot.stored
            event = parse_event(stored.match.game, fields)
            self.loop.call(lambda table, e=event, s=stored: table.submit(s.id, e, Source("http"))).result()

    def press(self, *buttons):
        for button in buttons:
            self.do(lambda table, button=button: table.sense(Press(button), Source("panel")))

    def wait(self, duration_s):
        until_s = self.pad.clock.now_s() + duration_s
        while self.pad.clock.now_s() < until_s:
            self._feed.watch.step()
        self.do(lambda table: None)

    def slide(self, cards):
        """One after another. "1111+2222" is two at once; a UID may stand for a card."""
        for touch in cards.split():
            for card in touch.split("+"):
                self.pad.slide(UIDS.get(card, card), 0.15)
            self.wait(0.8)

    @property
    def round(self):
        return self.loop.snapshot.stored.match.state.round

    @property
    def notice(self):
        notice = self.loop.snapshot.notice
        return notice and Translator("en").say(notice.text)

    @property
    def question(self):
        return self.loop.snapshot.question
