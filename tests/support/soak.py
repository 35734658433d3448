"""Matches on the bench, with phones watching, while plugs are pulled and the server is killed."""

import random
import re
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from tablekeeper.app.access import Access
from tablekeeper.app.bench_rig import LONGEST_TOUCH_S
from tablekeeper.app.seats import Seats
from tablekeeper.core.clock import SystemClock
from tablekeeper.games.values import Card, Undo
from tablekeeper.records import parsing, transcript
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.match import Match
from tablekeeper.records.store import MatchStore
from tablekeeper.records.tables import MAIN_TABLE
from tests.support import packen_wirs, xactika
from tests.support.server import server_process

PHONES = 10
# A late second read of these cards changes nothing, so they can be sent again if the pad stays silent.
BY_PAD = ("play", "load")


class Phone(threading.Thread):
    """Joins, takes its seat if the match has it, and follows the stream through every restart."""

    def __init__(self, soak, seat):
        super().__init__(daemon=True)
        self.soak = soak
        self.seat = seat
        self.shown = {}
        self.html = ""
        self.start()

    def run(self):
        # The header makes the server treat it as another machine.
        with httpx.Client(headers={"X-Forwarded-For": "192.0.2.7"}, timeout=30, trust_env=False) as client:
            while not self.soak.over.wait(0.1):
                with suppress(httpx.TransportError):
                    self.follow(client, self.soak.server.url)

    def follow(self, client, url):
        client.get(f"{url}/join/{self.soak.join_code}")
        with client.stream("GET", f"{url}/page/stream") as stream:
            for line in stream.iter_lines():
                if found := re.search(r'data-match=\\"(\d+)\\" data-seq=\\"(\d+)', line):
                    if found[1] not in self.shown:
                        client.post(f"{url}/page/seats/take", json={"seat": self.seat})
                    self.shown[found[1]] = int(found[2])
                    self.html = line


def stalled_phone(url):
    """Asks for the stream and never reads it."""
    phone = socket.socket()
    phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    phone.connect(("127.0.0.1", urlsplit(url).port))
    phone.sendall(b"GET /page/stream HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.8\r\n\r\n")
    return phone


def random_header(draw):
    if draw.random() < 0.5:
        return xactika.header(draw.randint(2, 10), rounds=1, variant=draw.choice(["high", "low", "bid"]))
    return packen_wirs.header(draw.randint(2, 5))


def script(header, draw):
    """What the virtual people do, with a few undos: each event, and the card that makes it, if one does."""
    match = Match.begin(parsing.parse_header(header))
    game = match.game
    pending = match.game.idle
    seed = str(draw.random())
    while not match.outcome.finished:
        sensed = game.act(match.state, pending, seed)
        reaction = game.react(match.state, pending, sensed)
        pending = reaction.pending
        for event in reaction.events:
            match = match.after(event)
            # After a card, the table would add what goes without saying, and the script spells that out.
            by_pad = isinstance(sensed, Card) and event.do in BY_PAD and not game.follow_up(match.state)
            yield event, sensed.name if by_pad else None
            if draw.random() < 0.03:
                yield from [(Undo(), None), (event, None)]


class Soak:
    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.counts = Counter()
        self.over = threading.Event()
        self.sent = {}
        self.results = {}
        self.rss_mb = []
        with closing(Database(database_path())) as database:
            self.join_code = Seats(Access(database, SystemClock()), MAIN_TABLE).joining.code()
        self._running = ExitStack()
        self._start_server()
        self.phones = [Phone(self, seat) for seat in range(PHONES - 1)]

    def _start_server(self):
        self._running.close()
        self.server = self._running.enter_context(server_process("--bench"))
        self._running.enter_context(stalled_phone(self.server.url))
        self.unplugged = set()
        self.doomed = False

    def close(self):
        self.over.set()
        self._running.close()

    def play(self, kills):
        header = random_header(self.draw)
        steps = list(script(header, self.draw))
        match_id = str(len(self.sent) + 1)
        self.sent[match_id] = [event for event, _ in steps]
        kill_at = sorted(self.draw.randrange(len(steps)) for _ in range(kills))
        self.server.start(header)
        seq = 0
        while seq < len(steps) or kill_at or self.doomed:
            if kill_at and kill_at[0] <= seq and not self.doomed:
                del kill_at[0]
                self.doomed = True
                threading.Timer(self.draw.uniform(0, 0.05), self.server.process.kill).start()
            try:
                seq = self._step(match_id, seq, *steps[seq]) if seq < len(steps) else self._seq(match_id)
            except httpx.TransportError:
                seq = self._recover(match_id, seq)
        self.results[match_id] = self.server.result(match_id)
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        self.rss_mb.append(int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024)

    def _seq(self, match_id):
        return self.server.result(match_id)["seq"]

    def _step(self, match_id, seq, event, card):
        # Seeded by the step, since a kill decides how often a step is tried.
        self._meddle(random.Random(f"{match_id}/{seq}"))
        if card and "reader" not in self.unplugged and "simulated reader is ready" in self.phones[0].html:
            self.server.client.post("/page/virtual/touch", json={"cards": [card]})
            give_up_s = time.monotonic() + LONGEST_TOUCH_S + 1
            while time.monotonic() < give_up_s:
                if self._seq(match_id) > seq:
                    self.counts["events by the pad"] += 1
                    return seq + 1
                time.sleep(0.01)
        self.counts["events by HTTP"] += 1
        return self.server.send(match_id, {**parsing.event_as_json(event), "after": seq})["seq"]

    def _meddle(self, draw):
        for device in ("reader", "lights", "camera"):
            is_out = device in self.unplugged
            if draw.random() < (0.2 if is_out else 0.02):
                plug = {"device": device, "plugged_in": is_out}
                self.server.client.post("/page/virtual/plug", json=plug).raise_for_status()
                self.unplugged ^= {device}
                self.counts[f"{device} unplugged"] += not is_out

    def _recover(self, match_id, acknowledged):
        assert self.doomed, "the server died by itself"
        self.counts["kills"] += 1
        self._start_server()
        stored = self._seq(match_id)
        shown = max(phone.shown.get(match_id, 0) for phone in self.phones)
        self.counts["events lost"] += max(max(acknowledged, shown) - stored, 0)
        return stored

    def audit(self):
        """Each stored log against what was sent, and each live result against the replay of its export."""
        with closing(Database(database_path())) as database:
            store = MatchStore(database)
            for match_id, sent in self.sent.items():
                summary = store.summary(match_id)
                events = [entry.event for entry in store.entries(summary)]
                export = transcript.format_transcript(summary.header, events)
                replayed, refused = transcript.replay(transcript.parse_transcript(export, match_id))
                self.counts["logs that differ"] += events != sent
                same = replayed.result(seq=replayed.seq) == self.results[match_id] and not refused
                self.counts["results that differ"] += not (same and replayed.outcome.finished)
        self.counts["matches"] = len(self.sent)
        self.counts["phones that followed"] = sum(bool(phone.shown) for phone in self.phones)
        return self.counts
