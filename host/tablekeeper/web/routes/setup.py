"""The first-run page."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response

from tablekeeper.app.assembly import App
from tablekeeper.app.doctor.device_settings import DeviceSettings, read_device_settings
from tablekeeper.app.doctor.finding import Findings
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.phone import PHONE
from tablekeeper.devices.nfc.readers import is_bench, is_phone, parse_address, usual_readers
from tablekeeper.table.device_ids import seat_reader
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.lending import Lending
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import page
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.setup import SetupSession
from tablekeeper.web.sessions.trials import BUTTONS
from tablekeeper.web.viewer import Viewing

_USUAL_CAMERAS = ("pi", "usb:0", "usb:1", "phone")

router = APIRouter(prefix="/setup", include_in_schema=False)


class _DevicesForm(Form):
    """An empty name is no device."""

    reader: str
    panel: bool
    buzzer: Literal["passive", "active"]
    lights: bool
    camera: str
    shutdown: bool = False


Session = Annotated[SetupSession, table_session(SetupSession)]


@router.get("")
def setup_page(session: Session, app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    """The page fetches itself again and again, which also keeps its hold on a device under test."""
    session.heard_from_the_page()
    settings = read_device_settings(hosted.name)
    found = session.findings or Findings()
    readers = _readers(settings, found)
    return page(
        "setup/page.html",
        viewer,
        session=session,
        settings=settings,
        found=found,
        proposed=_proposed(settings, found),
        readers=readers,
        reader_titles={name: viewer.translator().say(_title(name)) for name in readers if not is_bench(name)},
        seat_readers={seat: seat_reader(seat) for seat in settings.readers.by_seat},
        cameras=_cameras(settings, found),
        health=session.health(),
        invitations=reader_invitations(app, hosted),
        override=session.override(settings),
        devices=hosted.devices,
        supervisor=hosted.supervisor,
        buttons=BUTTONS,
        picture_id=hash(session.picture),
    )


@router.post("/find")
def find(session: Session) -> None:
    session.find()


@router.post("/save")
def save(form: _DevicesForm, session: Session, hosted: AtTable) -> dict[str, str]:
    settings = read_device_settings(hosted.name)
    found = session.findings or Findings()
    cameras = _cameras(settings, found)
    if form.reader not in ("", *_readers(settings, found)) or form.camera not in ("", *cameras):
        raise InputError(Text("That device is not on offer. Load the page again, and choose one."))
    session.save(
        {
            "reader": {"device": form.reader or None},
            "panel": {"enabled": form.panel, "buzzer": form.buzzer, "shutdown": form.shutdown},
            "lights": {"enabled": form.lights},
            "camera": {"device": form.camera or None},
        }
    )
    return {}


@router.post("/try/{part}")
def try_out(part: Literal["tag", "buttons", "buzzer", "lights", "camera"], session: Session) -> None:
    trials = {
        "tag": session.try_tag,
        "buttons": session.try_buttons,
        "buzzer": session.try_buzzer,
        "lights": session.try_lights,
        "camera": session.try_camera,
    }
    trials[part]()


@router.post("/stop")
def stop(session: Session) -> None:
    session.end_trials()


@router.post("/simulated-tag")
def simulated_tag(session: Session, hosted: AtTable) -> None:
    if hosted.supervisor.is_simulating and session.tag_trial and session.tag_trial.lease.holds:
        hosted.virtual.rig.touch("", [], ["04:A8:1D:12:DE:5F:80"])


@router.get("/picture.jpg")
def picture(session: Session) -> Response:
    return Response(_made(session.picture), media_type="image/jpeg")


@router.post("/report")
def make_report(session: Session) -> dict[str, str]:
    session.make_report()
    return {"go": "/setup/report.json"}


@router.get("/report.json")
def report(session: Session) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="tablekeeper-report.json"'}
    return Response(_made(session.report), media_type="application/json", headers=headers)


def reader_invitations(app: App, hosted: HostedTable) -> dict[str, tuple[str | None, str | None]]:
    """For each reader that a phone serves, the link and its QR code. None until phones are let in."""
    links = {
        device: Lending(app, hosted, device).link(f"/reader/{device}")
        for device in hosted.devices.phone_readers
    }
    return {device: (link, link and qr_svg(link)) for device, link in links.items()}


def _made(data: bytes | None) -> bytes:
    if data is None:
        raise Failure(404, "not_made", Text("That has not been made yet. The page /setup makes it."))
    return data


def _readers(settings: DeviceSettings, found: Findings) -> list[str]:
    names = [*map(str, usual_readers()), *found.readers, settings.reader.device]
    return list(dict.fromkeys(filter(None, names)))


def _title(reader: str) -> Text:
    address = parse_address(reader)
    if address in usual_readers():
        return address.driver.title
    return Text(
        "{source}: {problem}",
        source=address.driver.title,
        problem=address.port.rpartition("/dev/serial/by-path/")[2],
    )


def _cameras(settings: DeviceSettings, found: Findings) -> list[str]:
    return list(dict.fromkeys(filter(None, [*_USUAL_CAMERAS, *found.cameras, settings.camera.device])))


def _proposed(settings: DeviceSettings, found: Findings) -> _DevicesForm:
    """What was found fills in the form. What is saved stays if it was found too, or if nothing was."""

    def chosen(saved: str | None, working: list[str]) -> str:
        return working[0] if working and saved not in working else saved or ""

    return _DevicesForm(
        reader=PHONE if is_phone(settings.reader.device) else chosen(settings.reader.device, found.readers),
        panel=settings.panel.enabled,
        buzzer=settings.panel.buzzer,
        shutdown=settings.panel.shutdown,
        lights=settings.lights.enabled or found.has_lights,
        camera=chosen(settings.camera.device, found.cameras),
    )
