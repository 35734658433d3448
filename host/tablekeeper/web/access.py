"""Who may do what from another machine.

The pairing code makes a browser the table's screen. The joining code makes it a guest, who may take one
free seat. Both are derived from one stored secret, so replacing that secret locks everyone out.
"""

import base64
import hmac
import json
import secrets
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Sequence
from typing import Literal

from tablekeeper.core.clock import Clock
from tablekeeper.core.words import Text
from tablekeeper.records.database import Database
from tablekeeper.web.failures import Failure

Purpose = Literal["pair", "join"]

# 50 bits: short enough to type, and out of reach at the rate of guessing allowed below.
CODE_LENGTH = 10
GUESSES_ALLOWED = 5
GUESS_WINDOW_S = 60
_ADDRESSES_REMEMBERED = 1000
_LOOK_ALIKES = str.maketrans("018", "OIB", "- ")


class Access:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._wrong_guesses_s: OrderedDict[str, list[float]] = OrderedDict()
        self._stored: dict[str, str] = {}
        # Requests come on many threads. Reading has a lock of its own, since a write may wait for long.
        self._reading, self._deciding = threading.Lock(), threading.Lock()
        self.refresh()

    def refresh(self) -> None:
        """`tablekeeper pair --reset` may have run since."""
        with self._reading:
            self._stored = {
                row["name"]: row["value"] for row in self._database.query("SELECT * FROM secrets")
            }

    def reset(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM secrets")
        self.refresh()

    def code(self, purpose: Purpose) -> str:
        if "key" not in self._stored:
            with self._database.transaction() as connection:
                connection.execute("INSERT OR IGNORE INTO secrets VALUES ('key', ?)", (secrets.token_hex(),))
            self.refresh()
        return self._sign(f"code {purpose} {self._era(purpose)}")[:CODE_LENGTH]

    def admit(self, purpose: Purpose, code: str, address: str) -> str:
        """A new token for a browser that gave the right code."""
        with self._deciding:
            self._check_guess(purpose, code, address)
        return self._token(purpose, secrets.token_hex(8))

    def _check_guess(self, purpose: Purpose, code: str, address: str) -> None:
        now_s = self._clock.now_s()
        recent = [at_s for at_s in self._wrong_guesses_s.get(address, []) if now_s - at_s < GUESS_WINDOW_S]
        if len(recent) >= GUESSES_ALLOWED:
            raise Failure(
                429, "too_many_guesses", Text("Too many wrong codes. Wait a minute, then try again.")
            )
        typed = unicodedata.normalize("NFKC", code).upper().translate(_LOOK_ALIKES)
        if not _same(typed, self.code(purpose)):
            self._wrong_guesses_s[address] = [*recent, now_s]
            if len(self._wrong_guesses_s) > _ADDRESSES_REMEMBERED:
                self._wrong_guesses_s.popitem(last=False)
            raise Failure(403, "wrong_code", Text("That code is wrong or out of date. Scan the current one."))

    def is_valid(self, purpose: Purpose, token: str | None) -> bool:
        return "key" in self._stored and token is not None and _same(token, self._token(purpose, token[:16]))

    def seat_of(self, token: str | None, players: Sequence[str]) -> int | None:
        if token is None or not self.is_valid("join", token):
            return None
        holders = [self._stored.get(name) for name in _seat_names(players)]
        return holders.index(token[:16]) if token[:16] in holders else None

    def taken(self, players: Sequence[str]) -> list[bool]:
        return [name in self._stored for name in _seat_names(players)]

    def take(self, token: str, players: Sequence[str], seat: int) -> None:
        """Only the table's screen frees a seat, so that nobody can look at one hand after another."""
        with self._deciding:
            self._take_if_free(token, players, seat)

    def _take_if_free(self, token: str, players: Sequence[str], seat: int) -> None:
        held = self.seat_of(token, players)
        if held not in (None, seat) or (held is None and self.taken(players)[seat]):
            text = Text("That seat is taken, or you have one already. The table's screen can free a seat.")
            raise Failure(409, "seat_taken", text)
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM secrets WHERE name LIKE 'seat %' AND value = ?", (token[:16],))
            connection.execute("INSERT INTO secrets VALUES (?, ?)", (_seat_names(players)[seat], token[:16]))
        self.refresh()

    def free(self, players: Sequence[str], seat: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM secrets WHERE name = ?", (_seat_names(players)[seat],))
        self.refresh()

    def dismiss_guests(self) -> None:
        """Frees every seat and changes the joining code. Paired screens stay paired."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM secrets WHERE name LIKE 'seat %'")
            connection.execute(
                "INSERT OR REPLACE INTO secrets VALUES ('join era', ?)", (secrets.token_hex(),)
            )
        self.refresh()

    def _era(self, purpose: Purpose) -> str:
        return self._stored.get(f"{purpose} era", "")

    def _token(self, purpose: Purpose, holder: str) -> str:
        return holder + self._sign(f"token {purpose} {self._era(purpose)} {holder}")[:32]

    def _sign(self, message: str) -> str:
        # A reset may have just removed the key. Then nothing must match.
        key = self._stored.get("key") or secrets.token_hex()
        digest = hmac.digest(key.encode(), message.encode(errors="replace"), "sha256")
        return base64.b32encode(digest).decode()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


def _seat_names(players: Sequence[str]) -> list[str]:
    """By player, not by number, so that a phone keeps its seat in a rematch."""
    return [f"seat {json.dumps([name, players[:seat].count(name)])}" for seat, name in enumerate(players)]
