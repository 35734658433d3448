"""Which guest's phone has which seat at one table.

A seat belongs to its match, and is still held when that match is resumed. The table also remembers each
phone's last name, so that a new match, which has no secret yet, seats the same phones without a tap.
"""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Sequence

from tablekeeper.app.access import Access, Denied, Gate
from tablekeeper.core.names import name_key
from tablekeeper.core.words import Text
from tablekeeper.records.store import StoredMatch
from tablekeeper.records.tables import MAIN_TABLE

_BEGINS_WITH = "instr(name, ?) = 1"
_UUID_LENGTH = 36


class Seats:
    def __init__(self, access: Access, table: str) -> None:
        self._access = access
        self._deciding = threading.RLock()
        # By seat's secret, the guest who waits for the table's screen to agree.
        self._asking: dict[str, str] = {}
        # The main table's secrets were stored before there were others, and so bear no table's name.
        scope = "" if table == MAIN_TABLE else f"{json.dumps(table)} "
        self._by_match = f"{scope}match "
        self._by_name = f"{scope}seat "
        self.joining = Gate(access, f"{scope}join")

    def seat_of(self, guest: str | None, stored: StoredMatch) -> int | None:
        """`guest` is the holder of a token from `joining`."""
        holders = [self._access.stored.get(name) for name in self._secrets(stored)] if guest else []
        return holders.index(guest) if guest in holders else None

    def taken(self, stored: StoredMatch) -> list[bool]:
        return [name in self._access.stored for name in self._secrets(stored)]

    def take(self, guest: str, stored: StoredMatch, seat: int) -> None:
        """Only the table's screen frees a seat, so that nobody can look at one hand after another."""
        taken = self._secrets(stored)[seat]
        with self._deciding:
            self._require_free(guest, stored, seat)
            with self._access.changing() as connection:
                _store(connection, taken, guest)
                self._remember(connection, guest, stored.match.header.players, seat)
            self._asking = {
                name: asker for name, asker in self._asking.items() if name != taken and asker != guest
            }

    def ask(self, guest: str, stored: StoredMatch, seat: int) -> None:
        """For a seat that has a secret to see. The first to ask keeps their place until they are answered."""
        with self._deciding:
            self._require_free(guest, stored, seat)
            name = self._secrets(stored)[seat]
            if self._asking.get(name, guest) != guest:
                raise _taken()
            self._asking = {other: asker for other, asker in self._asking.items() if asker != guest}
            self._asking[name] = guest

    def askers(self, stored: StoredMatch) -> list[str | None]:
        return [self._asking.get(name) for name in self._secrets(stored)]

    def answer(self, guest: str, stored: StoredMatch, seat: int, *, agreed: bool) -> None:
        """It names the guest, so that the answer cannot fall to someone who asked since."""
        with self._deciding:
            if self.askers(stored)[seat] == guest:
                del self._asking[self._secrets(stored)[seat]]
                if agreed:
                    self.take(guest, stored, seat)

    def free(self, stored: StoredMatch, seat: int) -> None:
        name = self._secrets(stored)[seat]
        with self._deciding, self._access.changing() as connection:
            self._forget(connection, self._access.stored.get(name))
            connection.execute("DELETE FROM secrets WHERE name = ?", (name,))

    def carry_over(self, stored: StoredMatch) -> None:
        """Gives a match that has not begun the phones that last had its players' names."""
        with self._deciding:
            if stored.match.seq or any(self.taken(stored)):
                return
            remembered = self._remembered()
            players = stored.match.header.players
            guests = {
                name: remembered[identity]
                for seat, name in enumerate(self._secrets(stored))
                if (identity := _identity(players, seat)) in remembered
            }
            if guests:
                with self._access.changing() as connection:
                    self._drop_finished_matches(connection)
                    for name, guest in guests.items():
                        _store(connection, name, guest)

    def goes_by(self, guest: str | None, names: Iterable[str]) -> bool:
        """Whether the phone last sat under one of these names."""
        keys = set(map(name_key, names))
        return any(key in keys and holder == guest for (key, _), holder in self._remembered().items())

    def dismiss_guests(self) -> None:
        """Frees every seat and changes the joining code. Paired screens stay paired."""
        self._asking = {}
        with self._access.changing() as connection:
            for prefix in (self._by_match, self._by_name):
                connection.execute(f"DELETE FROM secrets WHERE {_BEGINS_WITH}", (prefix,))
            _store(connection, self.joining.era_name, secrets.token_hex())

    def _require_free(self, guest: str, stored: StoredMatch, seat: int) -> None:
        held = self.seat_of(guest, stored)
        if held not in (None, seat) or (held is None and self.taken(stored)[seat]):
            raise _taken()

    def _secrets(self, stored: StoredMatch) -> list[str]:
        """By seat, the name under which its guest is stored."""
        return [f"{self._by_match}{stored.uuid} {seat}" for seat in range(len(stored.match.header.players))]

    def _remember(
        self, connection: sqlite3.Connection, guest: str, players: Sequence[str], seat: int
    ) -> None:
        identity = _identity(players, seat)
        self._forget(connection, guest)
        self._forget(connection, self._remembered().get(identity))
        _store(connection, self._by_name + json.dumps(identity), guest)

    def _forget(self, connection: sqlite3.Connection, guest: str | None) -> None:
        connection.execute(f"DELETE FROM secrets WHERE {_BEGINS_WITH} AND value = ?", (self._by_name, guest))

    def _remembered(self) -> dict[tuple[str, int], str]:
        remembered = {}
        for name, guest in self._access.stored.items():
            if name.startswith(self._by_name):
                # Release 0.1.0 stored the name as it was typed.
                player, namesakes_before = json.loads(name.removeprefix(self._by_name))
                remembered[name_key(player), namesakes_before] = guest
        return remembered

    def _drop_finished_matches(self, connection: sqlite3.Connection) -> None:
        """The secrets are read at each request from a phone, so they must not grow with the years."""
        connection.execute(
            f"DELETE FROM secrets WHERE {_BEGINS_WITH} AND NOT EXISTS (SELECT 1 FROM matches"
            " WHERE uuid = substr(name, ?, ?)"
            " AND CASE WHEN json_valid(result) THEN NOT json_extract(result, '$.finished') END)",
            (self._by_match, len(self._by_match) + 1, _UUID_LENGTH),
        )


def _identity(players: Sequence[str], seat: int) -> tuple[str, int]:
    """The name's key, and how many namesakes sit before it, as they may in a stored match."""
    keys = [name_key(player) for player in players]
    return keys[seat], keys[:seat].count(keys[seat])


def _store(connection: sqlite3.Connection, name: str, value: str) -> None:
    connection.execute("INSERT OR REPLACE INTO secrets VALUES (?, ?)", (name, value))


def _taken() -> Denied:
    text = Text("That seat is taken, or you have one already. The table's screen can free a seat.")
    return Denied("seat_taken", text)
