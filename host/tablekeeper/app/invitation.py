"""The right of one phone to act as one of a table's devices, and as nothing else."""

import json
import secrets
import threading

from tablekeeper.app.access import Access, Gate

_ACCEPTING = threading.Lock()


class Invitation:
    """A code works once. Accepting it starts a new era, which also ends the last phone's right."""

    def __init__(self, access: Access, table: str, device: str) -> None:
        self._access = access
        self._gate = Gate(access, f"{json.dumps(table)} lend {device}")

    def code(self) -> str:
        return self._gate.code()

    def accept(self, typed: str, address: str) -> str:
        """The phone's token. Raises Denied."""
        with _ACCEPTING:
            self._access.refresh()
            self._access.gate_of(typed, [self._gate], address)
            with self._access.changing() as connection:
                era = (self._gate.era_name, secrets.token_hex(8))
                connection.execute("INSERT OR REPLACE INTO secrets VALUES (?, ?)", era)
            return self._gate.admit(self._gate.code(), address)

    def is_held_by(self, token: str | None) -> bool:
        return self._gate.holder(token) is not None
