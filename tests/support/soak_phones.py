"""The soak's phones. Each checks everything that it is sent."""

import json
import re
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import httpx

# The header makes the server treat a client as another machine.
ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}
_FACE = re.compile(r"ball ×(\d), cube ×(\d), cone ×(\d), star ×(\d)")


class Phone(threading.Thread):
    """Scans one table's code, takes its seat there, and follows a table through every restart.

    With no seat, it is a neighbour who looks over at `watched`.
    """

    def __init__(self, soak, own, seat, watched=None):
        super().__init__(daemon=True)
        self.soak = soak
        self.own = own
        self.seat = seat
        self.watched = watched or own
        self.client = httpx.Client(base_url=soak.url, headers=ELSEWHERE, timeout=60, trust_env=False)
        self.html = ""
        self.seated_in = None
        self.start()

    def run(self):
        with self.client, self.soak.noting_failure():
            while not self.soak.over.wait(0.2):
                with suppress(httpx.TransportError):
                    self.client.get(f"/join/{self.own.join_code}")
                    self._follow()

    def _follow(self):
        with self.client.stream("GET", "/page/stream", params=self.watched.query) as stream:
            for line in stream.iter_lines():
                if found := re.search(r'data-match=\\"(\d+)\\" data-seq=\\"(\d+)', line):
                    self.html = json.loads(line.removeprefix("data: "))
                    self._check(found[1], int(found[2]))
                    self._sit_down(found[1])

    def _sit_down(self, match_id):
        if self.seat is not None and self.seated_in != match_id:
            self.client.post("/page/seats/take", params=self.own.query, json={"seat": self.seat})
            self.seated_in = match_id

    def _check(self, match_id, seq):
        table = self.watched
        table.note_confirmed(match_id, seq)
        table.shown_matches.add(match_id)
        others = (other for other in self.soak.tables if other is not table)
        self.soak.count("updates checked")
        self.soak.count("updates from another table", any(other.surname in self.html for other in others))
        if (hands := table.hands_at(match_id, seq)) is not None:
            shown = set(map("".join, _FACE.findall(self.html)))
            for seat, hand in enumerate(hands):
                self.soak.count(
                    "own hands shown" if seat == self.seat else "secrets shown", bool(hand & shown)
                )


def stalled_phone(url):
    """Asks for the stream and never reads it."""
    phone = socket.socket()
    phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    phone.connect(("127.0.0.1", urlsplit(url).port))
    phone.sendall(b"GET /page/stream HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.8\r\n\r\n")
    return phone
