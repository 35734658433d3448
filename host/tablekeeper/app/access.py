"""Who may do what from another machine.

The pairing code makes a browser a table's screen. A table's joining code makes it a guest there. Every
code and token is derived from one stored key, so replacing that key locks everyone out.
"""

import base64
import hmac
import secrets
import sqlite3
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.records.database import Database, StorageError

# 50 bits: short enough to type, and out of reach at the rate of guessing allowed below.
CODE_LENGTH = 10
GUESSES_ALLOWED = 5
GUESS_WINDOW_S = 60
_HOLDER_LENGTH = 16
_ADDRESSES_REMEMBERED = 1000
_LOOK_ALIKES = str.maketrans("018", "OIB", "- ")


class Denied(TablekeeperError):
    def __init__(self, code: Literal["wrong_code", "too_many_guesses", "seat_taken"], text: Text) -> None:
        super().__init__(text)
        self.code = code


class Access:
    """The stored secrets, and the count of wrong guesses. Any thread may use it."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._wrong_guesses_s: OrderedDict[str, list[float]] = OrderedDict()
        self._guessing = threading.Lock()
        self._reading = threading.Lock()
        self.stored: dict[str, str] = {}
        self._unsaved_key: str | None = None
        self.pairing = Gate(self, "pair")
        self.refresh()

    def refresh(self) -> None:
        """`tablekeeper pair --reset` may have run since."""
        with self._reading:
            self.stored = {row["name"]: row["value"] for row in self._database.query("SELECT * FROM secrets")}

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        with self._database.transaction() as connection:
            yield connection
        self.refresh()

    def reset(self) -> None:
        with self.changing() as connection:
            connection.execute("DELETE FROM secrets")

    def ensure_key(self) -> None:
        if "key" not in self.stored:
            self._unsaved_key = self._unsaved_key or secrets.token_hex()
            with self.changing() as connection:
                connection.execute("INSERT OR IGNORE INTO secrets VALUES ('key', ?)", (self._unsaved_key,))
            self._unsaved_key = None

    def ensure_key_for_now(self) -> None:
        """On a full disk the key stays in memory, so that the pages still open, until it can be saved."""
        with suppress(StorageError):
            self.ensure_key()

    def sign(self, message: str) -> str:
        # A reset may have just removed the key. Then nothing must match.
        key = self.stored.get("key") or self._unsaved_key or secrets.token_hex()
        digest = hmac.digest(key.encode(), message.encode(errors="replace"), "sha256")
        return base64.b32encode(digest).decode()

    def gate_of(self, typed: str, gates: Sequence["Gate"], address: str) -> "Gate":
        """The one whose code was typed. However many there are, a wrong code is one wrong guess."""
        guess = unicodedata.normalize("NFKC", typed).upper().translate(_LOOK_ALIKES)
        found = next((gate for gate in gates if _same(guess, gate.code())), None)
        with self._guessing:
            now_s = self._clock.now_s()
            earlier = self._wrong_guesses_s.get(address, [])
            recent = [at_s for at_s in earlier if now_s - at_s < GUESS_WINDOW_S]
            if len(recent) >= GUESSES_ALLOWED:
                raise Denied("too_many_guesses", Text("Too many wrong codes. Wait a minute, then try again."))
            if found is None:
                self._wrong_guesses_s[address] = [*recent, now_s]
                if len(self._wrong_guesses_s) > _ADDRESSES_REMEMBERED:
                    self._wrong_guesses_s.popitem(last=False)
                raise Denied("wrong_code", Text("That code is wrong or out of date. Scan the current one."))
        return found


class Gate:
    """One code, and the tokens that it gives. Storing a new era changes the code and voids the tokens."""

    def __init__(self, access: Access, name: str) -> None:
        self._access = access
        self._name = name
        self.era_name = f"{name} era"

    def code(self) -> str:
        self._access.ensure_key_for_now()
        return self._access.sign(f"code {self._name} {self._era}")[:CODE_LENGTH]

    def admit(self, typed: str, address: str) -> str:
        """A new token for a browser that gave the right code."""
        self._access.gate_of(typed, [self], address)
        return self._token(secrets.token_hex(_HOLDER_LENGTH // 2))

    def holder(self, token: str | None) -> str | None:
        """The part of the token that tells browsers apart, if the token is valid."""
        holder = (token or "")[:_HOLDER_LENGTH]
        return holder if token and _same(token, self._token(holder)) else None

    @property
    def _era(self) -> str:
        return self._access.stored.get(self.era_name, "")

    def _token(self, holder: str) -> str:
        return holder + self._access.sign(f"token {self._name} {self._era} {holder}")[:32]


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))
