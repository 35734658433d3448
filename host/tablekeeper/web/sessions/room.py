"""The teaching or the check of a room, and its lease of the camera."""

import hashlib
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core import home
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.games import all_games
from tablekeeper.rooms.guide import Guide
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.table.leases import Lease
from tablekeeper.web.failures import Failure

# What loads OpenCV is imported where it is used.
if TYPE_CHECKING:
    from tablekeeper.rooms.draft import Draft


def piece_label(piece: str) -> object:
    parts = (game.camera for game in all_games().values() if game.camera)
    return next((part.piece_label(piece) for part in parts), piece)


class RoomSession:
    """The guide has the camera only while its page is open, and goes on when the page comes back."""

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._clock = app.clock
        self._hosted = hosted
        self._lock = threading.RLock()
        self._station: CameraStation | None = None
        self._guide: Guide | None = None
        self._lease: Lease | None = None

    @property
    def guide(self) -> Guide | None:
        """A check ends with the camera that it began on. A lesson goes on from its draft."""
        with self._lock:
            station = self._hosted.devices.camera
            if station is not self._station:
                self._station = station
                self._lead(None)
                if station and self._draft_path().exists():
                    self._resume(station)
            return self._guide

    def teach(self, draft: "Draft", station: CameraStation) -> None:
        with self._lock:
            self._refuse_during_a_lesson()
            self._teach(draft, station)
            self.heard_from_the_page()

    def check(self, station: CameraStation) -> None:
        from tablekeeper.rooms.recheck import Recheck

        with self._lock:
            self._refuse_during_a_lesson()
            referee = station.room.referee_for(station.room.profiles.load(()))
            self._lead(Recheck(referee, station.clock, piece_label))
            self.heard_from_the_page()

    def heard_from_the_page(self) -> None:
        with self._lock:
            guide = self.guide
            if self._lease and self._lease.holds:
                self._lease.renew()
            elif guide:
                lease = Lease(CAMERA, guide.see, self._clock, yields_to_play=False)
                self._lease = self._hosted.loop.lend(lease)

    def end(self) -> None:
        from tablekeeper.rooms.draft import DraftFolder

        with self._lock:
            self._lead(None)
            DraftFolder(self._draft_path()).delete()

    def _refuse_during_a_lesson(self) -> None:
        if (guide := self.guide) and guide.prompt.phase in ("showing", "learning", "failed"):
            text = Text("A lesson is under way. Finish it or stop it first, on the page Camera and room.")
            raise Failure(409, "lesson_under_way", text)

    def _resume(self, station: CameraStation) -> None:
        from tablekeeper.rooms.draft import DraftFolder

        if draft := DraftFolder(self._draft_path()).read():
            self._teach(draft, station)

    def _teach(self, draft: "Draft", station: CameraStation) -> None:
        from tablekeeper.rooms.draft import DraftFolder
        from tablekeeper.rooms.teaching_session import TeachingSession

        if self._hosted.supervisor.is_simulating:
            room = self._hosted.virtual.rig.room
            room.stock(draft.lesson.layout.pieces)
            room.pose_for("carpet" if draft.lesson.files else "empty")
        folder = DraftFolder(self._draft_path())
        self._lead(TeachingSession(draft, folder, station.room, station.clock, piece_label))

    def _lead(self, guide: Guide | None) -> None:
        self._guide = guide
        if self._lease:
            self._lease.end()

    def _draft_path(self) -> Path:
        """One for each table and room, and another for the bench's."""
        hosted = self._hosted
        room = "" if hosted.supervisor.is_simulating else hosted.settings.current.camera.room
        return (
            home.data_folder() / "lessons" / hashlib.sha256(f"{hosted.name}/{room}".encode()).hexdigest()[:16]
        )
