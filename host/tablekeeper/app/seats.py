"""Which guest's phone has which seat at one table."""

import json
import secrets
import threading
from collections.abc import Sequence

from tablekeeper.app.access import Access, Denied, Gate
from tablekeeper.core.words import Text
from tablekeeper.records.store import MAIN_TABLE

_OF_THIS_TABLE = "instr(name, ?) = 1"


class Seats:
    def __init__(self, access: Access, table: str) -> None:
        self._access = access
        self._deciding = threading.RLock()
        # By seat's name, the guest who waits for the table's screen to agree.
        self._asking: dict[str, str] = {}
        # The main table's secrets were stored before there were others, and so bear no table's name.
        scope = "" if table == MAIN_TABLE else f"{json.dumps(table)} "
        self._prefix = f"{scope}seat "
        self.joining = Gate(access, f"{scope}join")

    def seat_of(self, guest: str | None, players: Sequence[str]) -> int | None:
        """`guest` is the holder of a token from `joining`."""
        holders = [self._access.stored.get(name) for name in self._names(players)] if guest else []
        return holders.index(guest) if guest in holders else None

    def taken(self, players: Sequence[str]) -> list[bool]:
        return [name in self._access.stored for name in self._names(players)]

    def take(self, guest: str, players: Sequence[str], seat: int) -> None:
        """Only the table's screen frees a seat, so that nobody can look at one hand after another."""
        with self._deciding:
            self._require_free(guest, players, seat)
            with self._access.changing() as connection:
                connection.execute(
                    f"DELETE FROM secrets WHERE {_OF_THIS_TABLE} AND value = ?", (self._prefix, guest)
                )
                connection.execute("INSERT INTO secrets VALUES (?, ?)", (self._names(players)[seat], guest))
            taken = self._names(players)[seat]
            self._asking = {
                name: asker for name, asker in self._asking.items() if name != taken and asker != guest
            }

    def ask(self, guest: str, players: Sequence[str], seat: int) -> None:
        """For a seat that has a secret to see. The first to ask keeps their place until they are answered."""
        with self._deciding:
            self._require_free(guest, players, seat)
            name = self._names(players)[seat]
            if self._asking.get(name, guest) != guest:
                raise _taken()
            self._asking = {other: asker for other, asker in self._asking.items() if asker != guest}
            self._asking[name] = guest

    def askers(self, players: Sequence[str]) -> list[str | None]:
        return [self._asking.get(name) for name in self._names(players)]

    def answer(self, guest: str, players: Sequence[str], seat: int, *, agreed: bool) -> None:
        """It names the guest, so that the answer cannot fall to someone who asked since."""
        with self._deciding:
            if self.askers(players)[seat] == guest:
                del self._asking[self._names(players)[seat]]
                if agreed:
                    self.take(guest, players, seat)

    def free(self, players: Sequence[str], seat: int) -> None:
        with self._access.changing() as connection:
            connection.execute("DELETE FROM secrets WHERE name = ?", (self._names(players)[seat],))

    def dismiss_guests(self) -> None:
        """Frees every seat and changes the joining code. Paired screens stay paired."""
        self._asking = {}
        with self._access.changing() as connection:
            connection.execute(f"DELETE FROM secrets WHERE {_OF_THIS_TABLE}", (self._prefix,))
            connection.execute(
                "INSERT OR REPLACE INTO secrets VALUES (?, ?)", (self.joining.era_name, secrets.token_hex())
            )

    def _require_free(self, guest: str, players: Sequence[str], seat: int) -> None:
        held = self.seat_of(guest, players)
        if held not in (None, seat) or (held is None and self.taken(players)[seat]):
            raise _taken()

    def _names(self, players: Sequence[str]) -> list[str]:
        """By player, not by number, so that a phone keeps its seat in a rematch."""
        return [
            self._prefix + json.dumps([name, players[:seat].count(name)]) for seat, name in enumerate(players)
        ]


def _taken() -> Denied:
    text = Text("That seat is taken, or you have one already. The table's screen can free a seat.")
    return Denied("seat_taken", text)
