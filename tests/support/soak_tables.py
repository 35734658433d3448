"""The soak's four tables. Each plays match after match on its own thread, through every restart."""

import random
import threading
import time
from contextlib import suppress

import httpx

from tablekeeper.app.bench_rig import LONGEST_TOUCH_S
from tablekeeper.games.values import Card, Undo
from tablekeeper.records import parsing
from tablekeeper.records.match import Match
from tests.support import camera, packen_wirs, xactika

# A late second read of these cards changes nothing, so they can be sent again if the pad stays silent.
BY_PAD = ("play", "load")
MATS = 4


class Over(Exception):
    """The evening has ended."""


class SoakTable(threading.Thread):
    """A subclass gives each match's header and script, and makes its entries."""

    name_of_table = ""
    is_virtual = False
    plugs = ()

    def __init__(self, soak, seed):
        super().__init__(daemon=True)
        self.soak = soak
        self.draw = random.Random(f"{seed}/{self.name_of_table}")
        self.query = {"table": self.name_of_table}
        # In every player's name here, and nowhere else.
        self.surname = f"of-{self.name_of_table}"
        self.client = httpx.Client(base_url=soak.url, params=self.query, timeout=60, trust_env=False)
        self.join_code = None
        self.phones = []
        self.match_id = None
        # By match: what was to be entered, if that is known, and each result that the server gave.
        self.scripts = {}
        self.results = {}
        self.finished = 0
        self.shown_matches = set()
        self.unplugged = set()
        self._confirmed = {}
        self._confirming = threading.Lock()

    def run(self):
        with self.client, self.soak.noting_failure(), suppress(Over):
            while True:
                self._play()

    def note_confirmed(self, match_id, seq):
        """It has been acknowledged, or shown on a phone."""
        with self._confirming:
            self._confirmed[match_id] = max(seq, self._confirmed.get(match_id, 0))

    def hands_at(self, match_id, seq):
        """By seat, the cards that only that seat may see."""

    def result(self):
        confirmed = self._confirmed.get(self.match_id, 0)
        result = self.client.get(f"/api/matches/{self.match_id}").raise_for_status().json()
        self.soak.count("events lost", max(confirmed - result["seq"], 0))
        return self._noted(result)

    def post(self, path, **fields):
        return self.client.post(path, json=fields).raise_for_status().json()

    def send(self, event, seq, client=None, way="HTTP"):
        fields = {**parsing.event_as_json(event), "after": seq}
        answer = (client or self.client).post(f"/api/matches/{self.match_id}/events", json=fields)
        # A card that was given up on may have been read after all.
        if answer.json().get("code") != "stale":
            assert answer.status_code == 200, (self.name_of_table, fields, answer.text)
            self._noted(answer.json())
            self.soak.count(f"events by {way}")

    def moves_on(self, seq, within_s):
        give_up_s = time.monotonic() + within_s
        while self.result()["seq"] == seq:
            if self.soak.over.wait(0.05) or time.monotonic() > give_up_s:
                return False
        return True

    def plug(self, device, plugged_in):
        self.post("/page/virtual/plug", device=device, plugged_in=plugged_in)

    def _noted(self, result):
        self.note_confirmed(self.match_id, result["seq"])
        self.results[self.match_id].append(result)
        return result

    def _play(self):
        header, steps = self.next_match()
        header["players"] = [f"{name} {self.surname}" for name in header["players"]]
        self.match_id = self._until_done(self._start, header)
        self.scripts[self.match_id] = steps and [event for event, _ in steps]
        self.results[self.match_id] = []
        while not self._until_done(self._step, steps):
            pass
        self.finished += 1

    def _until_done(self, work, argument):
        while not self.soak.over.is_set():
            with suppress(httpx.TransportError):
                return work(argument)
            self.soak.over.wait(0.2)
        raise Over

    def _start(self, header):
        """A kill may hide that a match has been started."""
        if self._on_the_table() == self.match_id:
            fields = {key: header[key] for key in ("game", "players", "options")}
            self.post("/page/start", **fields, mode="virtual" if self.is_virtual else "real", sure=True)
        return self._on_the_table()

    def _on_the_table(self):
        tables = self.client.get("/api/tables").json()
        return next(table["match"] for table in tables if table["name"] == self.name_of_table)

    def _step(self, steps):
        result = self.result()
        if result["finished"] and (steps is None or result["seq"] >= len(steps)):
            return True
        self._meddle()
        self.enter(result["seq"], *(steps[result["seq"]] if steps else ()))
        return False

    def _meddle(self):
        for device in self.plugs:
            is_out = device in self.unplugged
            if self.draw.random() < (0.3 if is_out else 0.03):
                self.plug(device, plugged_in=is_out)
                self.unplugged ^= {device}
                self.soak.count(f"unpluggings at the table {self.name_of_table}", not is_out)


def _events(header, lines):
    game = parsing.parse_header(header).game
    return [parsing.parse_event(game, line) for line in lines]


class PadTable(SoakTable):
    """Both games, as the virtual people play them, with a few undos."""

    name_of_table = "main"
    is_virtual = True
    plugs = ("reader", "lights", "camera")

    def next_match(self):
        draw = self.draw
        if draw.random() < 0.5:
            header = xactika.header(
                draw.randint(2, 10), rounds=1, variant=draw.choice(["high", "low", "bid"])
            )
        else:
            header = packen_wirs.header(draw.randint(2, 5))
        return header, list(self._steps(Match.begin(parsing.parse_header(header))))

    def enter(self, seq, event, card):
        if card and "reader" not in self.unplugged and "simulated reader is ready" in self.phones[0].html:
            self.post("/page/virtual/touch", cards=[card])
            if self.moves_on(seq, LONGEST_TOUCH_S + 1):
                self.soak.count("events by the pad")
                return
        self.send(event, seq)

    def _steps(self, match):
        """Each event, and the card that makes it, if one does."""
        game = match.game
        pending = game.idle
        seed = str(self.draw.random())
        while not match.outcome.finished:
            sensed = game.act(match.state, pending, seed)
            reaction = game.react(match.state, pending, sensed)
            pending = reaction.pending
            for event in reaction.events:
                match = match.after(event)
                # After a card, the table would add what goes without saying, and the script spells that out.
                by_pad = isinstance(sensed, Card) and event.do in BY_PAD and not game.follow_up(match.state)
                yield event, sensed.name if by_pad else None
                if self.draw.random() < 0.03 and not match.outcome.finished:
                    yield from [(Undo(), None), (event, None)]


class HandsTable(SoakTable):
    """Xactika with scanned hands. Each phone makes its own moves, and a neighbour's tries to as well."""

    name_of_table = "hands"

    def next_match(self):
        seats = self.draw.randint(2, len(self.phones))
        header = xactika.header(seats, rounds=1, variant="bid")
        lines, _ = xactika.honest_match(self.draw.random(), seats, 1, "bid", scanned=True)
        match = Match.begin(parsing.parse_header(header))
        steps = []
        for event in _events(header, lines):
            steps.append((event, match.game.actor(match.state, event) if event.do != "deal" else None))
            match = match.after(event)
        return header, steps

    def hands_at(self, match_id, seq):
        if script := self.scripts.get(match_id):
            dealt = [event.card for event in script if event.do == "deal"]
            played = {event.card for event in script[:seq] if event.do == "play"}
            seats = len(dealt) // 8
            return [set(dealt[seat::seats]) - played for seat in range(seats)]
        return None

    def enter(self, seq, event, seat):
        # Once there is a secret, a phone would need the table's consent to sit down.
        if seq == 0 and any(phone.seated_in != self.match_id for phone in self.phones):
            self.soak.over.wait(0.05)
        elif seat is None or event.do == "start_round":
            self.send(event, seq)
        else:
            stranger = self.draw.choice([table for table in self.soak.tables if table is not self]).phones[0]
            fields = {**parsing.event_as_json(event), "after": seq}
            answer = stranger.client.post(f"/api/matches/{self.match_id}/events", json=fields)
            self.soak.count(
                "entries from another table " + ("refused" if answer.status_code == 403 else "taken")
            )
            self.send(event, seq, self.phones[seat].client, "a phone")
        self.soak.over.wait(0.02 if event.do == "deal" else 0.1)


class MatsTable(SoakTable):
    """A PN532 at each seat, on real serial ports of this process, so the cards lie on through a kill."""

    name_of_table = "mats"
    plugs = (0,)
    _last_uid = None

    def next_match(self):
        seats = self.draw.randint(2, MATS)
        header = xactika.header(seats, rounds=1)
        lines, _ = xactika.honest_match(self.draw.random(), seats, 1)
        called = laid = Match.begin(parsing.parse_header(header))
        game = laid.game
        steps = []
        for event in _events(header, lines):
            seat = game.actor(called.state, event)
            called = called.after(event)
            if event.do == "call":
                last_call = event
                continue
            entry = _events(header, xactika.lays(f"{seat}:{event.card}"))[0] if event.do == "play" else event
            steps.append((entry, seat if event.do == "play" else None))
            laid = laid.after(entry)
        return header, steps if laid.outcome.finished else [*steps, (last_call, None)]

    def plug(self, device, plugged_in):
        terminal = self.soak.mats[device].terminal
        (terminal.plug_in if plugged_in else terminal.unplug)()

    def enter(self, seq, event, seat):
        if seat is None or seat in self.unplugged:
            self.send(event, seq)
            return
        mat = self.soak.mats[seat]
        for uid in mat.present():
            mat.lift(uid)
        # As a person would, whose card has not counted since it lay there when the reader came back.
        self.soak.over.wait(0.7 if self.soak.uids[event.card] == self._last_uid else 0.3)
        self._last_uid = self.soak.uids[event.card]
        mat.place(self._last_uid)
        if self.moves_on(seq, 3):
            self.soak.count("events by the mats")
        elif self.draw.random() < 0.3:
            self.send(event, seq)


class CameraTable(SoakTable):
    """The virtual people carry furniture, and the referee pays. Its log cannot be known beforehand."""

    name_of_table = "camera"
    is_virtual = True
    _playing = None

    def next_match(self):
        return camera.header(["sofa"], ["chair"]), None

    def enter(self, seq):
        if (playing := (self.soak.server, self.match_id)) != self._playing:
            self.post("/page/virtual/play", pause_s=0.3)
            self._playing = playing
        self.soak.over.wait(0.2)
