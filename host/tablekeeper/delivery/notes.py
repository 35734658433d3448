"""What the camera has seen of a delivery. It is kept on disk, so that a restart forgets no topple."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from tablekeeper.core import files, home
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.delivery.neighbours import Pose
from tablekeeper.games.camera import CameraPart
from tablekeeper.games.values import Event, Undo
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import Header

_KEPT_DELIVERIES = 50
_LIMIT_BYTES = 16 * files.MEGABYTE
_log = logging.getLogger(__name__)

# Why only the table may end this delivery.
Doubt = Literal["toppled", "gone", "glimpsed", "stack", "undone", "stopped", "unwatched"]


class Notes(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1] = 1
    doubt: Doubt | None = None
    # The pieces that fell or went, and the picture that showed it.
    culprits: tuple[str, ...] = ()
    evidence: bytes | None = None
    # Carried pieces that were seen away from their spots; in the box; and standing on the carpet.
    away: frozenset[str] = frozenset()
    arrived: frozenset[str] = frozenset()
    landed: frozenset[str] = frozenset()
    # How the earlier pieces stood before the load came in.
    neighbours: dict[str, Pose] = {}
    # When the camera could last tell.
    carpet_is_straight: bool = False


class NoteFile:
    def __init__(self, match_uuid: str, delivery: str) -> None:
        name = hashlib.sha256(f"{match_uuid}/{delivery}".encode()).hexdigest()[:32]
        self._path = home.data_folder() / "carries" / f"{name}.json"

    def read(self) -> Notes:
        try:
            if not self._path.exists():
                return Notes()
            return Notes.model_validate_json(files.read_bytes(self._path, _LIMIT_BYTES))
        except (OSError, TablekeeperError, ValidationError):
            return Notes(doubt="unwatched")

    def write(self, notes: Notes) -> None:
        try:
            files.write_atomically(self._path, notes.model_dump_json().encode())
        except TablekeeperError as error:
            _log.error("%s", error)
            # Older notes would hide a topple. With none, a tidy room is not paid for.
            with suppress(OSError):
                self._path.unlink()
            return
        with suppress(OSError):
            others = sorted(
                set(self._path.parent.glob("*.json")) - {self._path}, key=lambda p: p.stat().st_mtime
            )
            for path in others[:-_KEPT_DELIVERIES]:
                path.unlink()


def was_undone(header: Header, log: Sequence[Event], part: CameraPart, delivery: str) -> bool:
    """Whether a verdict on this delivery was ever given, and so, as it is open again, taken back."""
    if not any(isinstance(event, Undo) for event in log):
        return False
    match = Match.begin(header)
    for event in log:
        request = part.request(match.state) if part.verdict_in(event) is not None else None
        if request and request.key == delivery:
            return True
        match = match.after(event)
    return False
