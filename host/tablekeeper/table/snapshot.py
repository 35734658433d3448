"""All that the outputs are drawn from, at one moment."""

from dataclasses import dataclass
from typing import Any, Literal

from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_call import Call
from tablekeeper.records.store import StoredMatch
from tablekeeper.table.pad_line import Question


@dataclass(frozen=True)
class Notice:
    """Shown to the whole table until the next event."""

    kind: Literal["refused", "undone", "corrected", "asked", "fault"]
    text: Text


@dataclass(frozen=True, eq=False)
class Snapshot:
    stored: StoredMatch | None = None
    pending: Any = None
    notice: Notice | None = None
    question: Question | None = None
    health: tuple[Health, ...] = ()
    camera: Call | None = None

    def has_working(self, device: str) -> bool:
        return any(health.device == device and health.ok for health in self.health)
