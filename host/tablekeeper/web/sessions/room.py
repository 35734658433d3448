"""The teaching or the check of a room, and its lease of the camera."""

import threading

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.rooms.guide import Guide
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.table.leases import Lease


class RoomSession:
    """The guide has the camera only while its page is open, and goes on when the page comes back."""

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._clock = app.clock
        self._hosted = hosted
        self._lock = threading.RLock()
        self._begun: tuple[Guide, CameraStation] | None = None
        self._lease: Lease | None = None

    @property
    def guide(self) -> Guide | None:
        """It ends with the camera that it began on."""
        begun = self._begun
        return begun[0] if begun and begun[1] is self._hosted.devices.camera else None

    def begin(self, guide: Guide, station: CameraStation) -> None:
        with self._lock:
            self.end()
            self._begun = guide, station
            self.heard_from_the_page()

    def heard_from_the_page(self) -> None:
        with self._lock:
            if self._lease and self._lease.holds:
                self._lease.renew()
            elif guide := self.guide:
                self._lease = self._hosted.loop.lend(
                    Lease(CAMERA, guide.see, self._clock, yields_to_play=False)
                )

    def end(self) -> None:
        with self._lock:
            self._begun = None
            if self._lease:
                self._lease.end()
