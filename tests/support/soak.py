"""An evening at four tables of one server, with phones watching, while plugs are pulled and it is killed."""

import random
import re
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tablekeeper.app.access import Access
from tablekeeper.app.seats import Seats
from tablekeeper.bench.pad import roll_of_uids
from tablekeeper.core import home
from tablekeeper.core.clock import SystemClock
from tablekeeper.games.xactika.deck import DECK
from tablekeeper.records import transcript
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.match import Match
from tablekeeper.records.store import MatchStore
from tablekeeper.records.tag_book import Tag, TagBook
from tests.support.mats import listed, plugged_in_mats
from tests.support.server import server_process
from tests.support.soak_phones import Phone, stalled_phone
from tests.support.soak_tables import MATS, CameraTable, HandsTable, MatsTable, PadTable

FAULTS = (
    "events lost",
    "logs that differ",
    "results that differ",
    "updates from another table",
    "entries from another table taken",
    "secrets shown",
)


class Soak:
    """Each table has `phones` of them. At three tables, one of those watches the table with the hands."""

    def __init__(self, seed, phones):
        self.draw = random.Random(seed)
        self.counts = Counter(dict.fromkeys(FAULTS, 0))
        self.over = threading.Event()
        self.uids = dict(zip(DECK, roll_of_uids(len(DECK)), strict=True))
        self._failures = []
        self._counting = threading.Lock()
        self._opened = ExitStack()
        self._running = self._opened.enter_context(ExitStack())
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        self.tables = [kind(self, seed) for kind in (PadTable, MatsTable, CameraTable, HandsTable)]
        self._set_up()
        self._start_server()
        hands = self.tables[-1]
        for table in self.tables:
            seated = phones - (table is not hands)
            table.phones = [Phone(self, table, seat) for seat in range(seated)]
            table.phones += [Phone(self, table, None, hands) for _ in range(seated, phones)]
        for table in self.tables:
            table.start()

    def count(self, name, amount=1):
        with self._counting:
            self.counts[name] += amount

    @contextmanager
    def noting_failure(self):
        try:
            yield
        except Exception as error:
            self._failures.append(error)

    def play_for(self, duration_s):
        end_s = time.monotonic() + duration_s
        self.play_until(lambda: time.monotonic() >= end_s, duration_s + 1)

    def play_until(self, condition, patience_s):
        give_up_s = time.monotonic() + patience_s
        while not condition():
            if self._failures:
                raise self._failures[0]
            assert self.server.process.poll() is None, "the server died by itself"
            assert time.monotonic() < give_up_s, ("still not true", self.counts)
            time.sleep(0.05)

    def kill(self):
        self.server.process.kill()
        self.count("kills")
        self._start_server()

    def rss_mb(self):
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024

    def close(self):
        self.over.set()
        for table in self.tables:
            table.join()
        self._opened.close()

    def audit(self):
        """After a last kill: each stored log against its script, and against every result that was given."""
        with closing(Database(database_path())) as database:
            store = MatchStore(database)
            for table in self.tables:
                self.count(f"matches finished at the table {table.name_of_table}", table.finished)
                strays = table.shown_matches & {
                    each for other in self.tables if other is not table for each in other.scripts
                }
                self.count("updates from another table", len(strays))
                self.count("phones that followed", sum(bool(phone.html) for phone in table.phones))
                for match_id in table.scripts:
                    self._audit_match(store, table, match_id)
        return self.counts

    def _audit_match(self, store, table, match_id):
        summary = store.summary(match_id)
        entries = store.entries(summary)
        events = [entry.event for entry in entries]
        self.count("verdicts by the camera", sum("camera" in entry.source for entry in entries))
        if script := table.scripts[match_id]:
            is_cut_short = match_id == table.match_id
            self.count("logs that differ", events != (script[: len(events)] if is_cut_short else script))
        export = transcript.parse_transcript(transcript.format_transcript(summary.header, events), match_id)
        self.count("logs that differ", bool(transcript.replay(export)[1]))
        match = Match.begin(summary.header)
        by_seq = [match.result(seq=0)]
        for event in events:
            match = match.after(event)
            by_seq.append(match.result(seq=match.seq))
        given = table.results[match_id]
        self.count("results that differ", sum([result] != by_seq[result["seq"] :][:1] for result in given))

    def _set_up(self):
        folder = home.data_folder()
        folder.mkdir(exist_ok=True)
        self.mats = self._opened.enter_context(plugged_in_mats(folder, MATS))
        seats = listed(*((mat.name, seat) for seat, mat in enumerate(self.mats)), within="tables.mats.")
        home.settings_path().write_text(f"{seats}[tables.camera.camera]\ncountdown_s = 2\n[tables.hands]\n")
        with closing(Database(database_path())) as database:
            TagBook(database).change(
                forget=[], save=[Tag(uid, "xactika", card) for card, uid in self.uids.items()]
            )
            access = Access(database, SystemClock())
            for table in self.tables:
                table.join_code = Seats(access, table.name_of_table).joining.code()

    def _start_server(self):
        self._running.close()
        self.server = self._running.enter_context(server_process("--port", str(self._port)))
        self._running.enter_context(stalled_phone(self.url))
