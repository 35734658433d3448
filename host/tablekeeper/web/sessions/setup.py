"""What the set-up page does with the devices: find them, save them, try them, and report on them."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tablekeeper.app.assembly import App
from tablekeeper.app.doctor.device_settings import (
    DeviceSettings,
    read_device_settings,
)
from tablekeeper.app.doctor.examination import examine
from tablekeeper.app.doctor.finding import Findings, find_devices
from tablekeeper.app.doctor.reader_probe import ReaderProbe
from tablekeeper.app.doctor.report import format_report
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.settings_file import devices_of_other_tables
from tablekeeper.core.errors import InputError
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.table.device_ids import LIGHTS, PAD
from tablekeeper.table.leases import Lease
from tablekeeper.web.failures import Failure
from tablekeeper.web.sessions.seat_guide import SeatGuide
from tablekeeper.web.sessions.trials import ButtonTrial, TagTrial

_PICTURE_WAIT_S = 8.0
_LOOK_EVERY_S = 0.1


class SetupSession:
    """One thing happens at a time. `doing` says what, if it takes a while."""

    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._lock = threading.Lock()
        self.doing: Text | None = None
        self.findings: Findings | None = None
        self.tag_trial: TagTrial | None = None
        self.button_trial: ButtonTrial | None = None
        self.seat_guide: SeatGuide | None = None
        # What the last saving of the seats changed. None before one.
        self.seat_changes: list[Text] | None = None
        # Under the device's name, what its last test showed or should have shown.
        self.remarks: dict[str, Text] = {}
        self.picture: bytes | None = None
        self.report: bytes | None = None
        self.has_saved = False

    def health(self) -> dict[str, Health]:
        return {health.device: health for health in self._hosted.loop.snapshot.health}

    def override(self, settings: DeviceSettings) -> Text | None:
        """Says so if the devices that run are not the ones that are saved."""
        pad = self._hosted.devices.readers.get(PAD)
        if self._hosted.supervisor.always_simulated:
            return Text(
                "The server runs on simulated devices (--bench). "
                "What you save here counts once it is started without them."
            )
        if pad is None or self._hosted.supervisor.is_simulating or "reader" in settings.problems:
            return None
        if settings.reader_address and pad.reader_name in (None, str(settings.reader_address)):
            return None
        return Text(
            "The running reader is not the saved one. "
            "If the server was started with --reader, that counts until it is started without it."
        )

    def heard_from_the_page(self) -> None:
        for lease in self._leases():
            lease.renew()

    def end_trials(self) -> None:
        for lease in self._leases():
            lease.end()
        if guide := self.seat_guide:
            guide.pause()

    def guide_seats(self) -> None:
        """Starts the guide, or goes on with it."""
        with self._alone():
            settings = self._settings_for_real_devices()
            self.seat_guide = self.seat_guide or SeatGuide(self._hosted, self._app.clock)
            self.seat_changes = None
            self.seat_guide.listen(settings)

    def leave_seat_guide(self) -> None:
        with self._alone():
            self.seat_guide = None

    def save_seats(self) -> None:
        with self._alone():
            if self.seat_guide:
                self.seat_changes = self.seat_guide.save(_readable_settings(self._hosted.name))
                self.seat_guide = None
                self._hosted.restart_devices()

    def forget_seats(self) -> None:
        with self._alone():
            self._hosted.settings.save_seat_readers([])
            self.seat_guide = self.seat_changes = None
            self._hosted.restart_devices()

    def find(self) -> None:
        with self._alone(Text("Looking for devices…")), self._devices_freed() as settings:
            in_use = devices_of_other_tables(self._hosted.name)
            self.findings = find_devices(settings, self._app.clock, in_use)
            self.has_saved = False

    def make_report(self) -> None:
        with (
            self._alone(Text("Checking everything, and recording the reader…")),
            self._devices_freed() as settings,
        ):
            probe = ReaderProbe(settings.reader, self._app.clock, records=True)
            self.report = format_report(examine(settings, probe), settings, probe.traffic)

    def save(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        with self._alone(Text("Starting the devices…")):
            settings = _readable_settings(self._hosted.name)
            for section, values in changes.items():
                before = getattr(settings, section)
                if changed := {key: value for key, value in values.items() if getattr(before, key) != value}:
                    self._hosted.settings.save(section, changed)
            self.tag_trial = self.button_trial = self.findings = self.picture = None
            self.remarks = {}
            self.has_saved = True
            self._hosted.restart_devices()

    def try_tag(self) -> None:
        with self._alone():
            if (pad := self._hosted.devices.readers.get(PAD)) is None:
                raise _not_running()
            self.tag_trial = TagTrial(pad, self._app.clock)
            self._hosted.loop.lend(self.tag_trial.lease)

    def try_buttons(self) -> None:
        with self._alone():
            if (panel := self._hosted.devices.panel) is None:
                raise _not_running()
            self.button_trial = ButtonTrial(lambda: panel.sound("read"), self._app.clock)
            self._hosted.loop.lend(self.button_trial.lease)

    def try_buzzer(self) -> None:
        if (panel := self._hosted.devices.panel) is None:
            raise _not_running()
        panel.sound("finished")
        self.remarks["panel"] = (
            Text("The buzzer is muted. The page for the lights has the switch.")
            if panel.muted
            else Text("You should hear five notes. If not, check the buzzer's wires and its kind.")
        )

    def try_lights(self) -> None:
        with self._alone():
            lights = self._hosted.devices.lights
            health = self.health().get(LIGHTS)
            if lights is None or health is None or not health.ok:
                raise _not_running()
            lights.self_test()
            self.remarks["lights"] = Text(
                "Every LED should turn red, green and blue. "
                "If LEDs stay dark, check the strip's power, its data wire and its direction."
            )

    def try_camera(self) -> None:
        with self._alone(Text("The camera is starting…")):
            if (camera := self._hosted.devices.camera) is None:
                raise _not_running()
            give_up_s = self._app.clock.now_s() + _PICTURE_WAIT_S
            while (frame := camera.newest()) is None and self._app.clock.now_s() < give_up_s:
                if camera.health and not camera.health.ok:
                    break
                self._app.clock.sleep(_LOOK_EVERY_S)
            self.picture = frame.jpeg if frame else None
            fault = camera.health
            if frame:
                self.remarks["camera"] = Text("The whole box should be in the picture, sharp and evenly lit.")
            elif fault and fault.fix:
                self.remarks["camera"] = fault.text
            else:
                self.remarks["camera"] = Text("The camera sends nothing.")

    def _leases(self) -> list[Lease]:
        trials: list[TagTrial | ButtonTrial | None] = [self.tag_trial, self.button_trial]
        return [trial.lease for trial in trials if trial]

    @contextmanager
    def _alone(self, doing: Text | None = None) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise Failure(409, "busy", Text("The last step is still running. Wait for it, then try again."))
        try:
            self.doing = doing
            self.end_trials()
            yield
        finally:
            self.doing = None
            self._lock.release()

    def _settings_for_real_devices(self) -> DeviceSettings:
        if self._hosted.supervisor.always_simulated:
            raise Failure(409, "bench", Text("With --bench, no real device is touched. Start without it."))
        return _readable_settings(self._hosted.name)

    @contextmanager
    def _devices_freed(self) -> Iterator[DeviceSettings]:
        settings = self._settings_for_real_devices()
        self._hosted.supervisor.stop()
        try:
            yield settings
        finally:
            self._hosted.restart_devices()


def _readable_settings(table: str) -> DeviceSettings:
    """Checked before any device is stopped, since they could not be started again otherwise."""
    settings = read_device_settings(table)
    if settings.problems:
        raise InputError(next(iter(settings.problems.values())))
    return settings


def _not_running() -> Failure:
    return Failure(
        409, "no_device", Text("That device is not running. Turn it on, save, and see what it says.")
    )
