"""The page of a phone that is the camera, and the frames that it sends."""

from fastapi import APIRouter, Request, Response

from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.devices.camera.phone import LIMIT_FRAME_BYTES, MOST_FRAMES_PER_S, PhoneCamera
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.web.bodies import Form, raw_body
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.lending import Lending
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing

open_router = APIRouter(include_in_schema=False)
# Between deliveries, fewer frames spare the phone's battery.
_BUSY_PAUSE_MS = 140
_IDLE_PAUSE_MS = 330


class _CodeForm(Form):
    code: str


@open_router.get("/camera")
def phone_page(hosted: AtTable, viewer: Viewing) -> Response:
    settings = hosted.settings.current.camera
    return page("room/phone.html", viewer, size_px=(settings.width_px, settings.height_px))


@open_router.post("/page/camera/accept")
def accept(form: _CodeForm, request: Request, response: Response, app: TheApp, hosted: AtTable) -> None:
    Lending(app, hosted, CAMERA).accept(form.code, request, response)


@open_router.post("/page/camera/frame", max_body_size=LIMIT_FRAME_BYTES)
async def frame(request: Request, app: TheApp, hosted: AtTable, viewer: Viewing) -> dict[str, object]:
    Lending(app, hosted, CAMERA).require_lender(request)
    station, phone = _phone_of(hosted)
    if not phone.is_due():
        raise Failure(429, "too_fast", Text("Send at most {most} pictures a second.", most=MOST_FRAMES_PER_S))
    phone.deliver(await raw_body(request))
    station.keep_on()
    message, is_good = _how_it_sees(station)
    return {
        "message": viewer.translator().say(message),
        "good": is_good,
        "pause_ms": _BUSY_PAUSE_MS if station.is_in_use else _IDLE_PAUSE_MS,
    }


def _phone_of(hosted: HostedTable) -> tuple[CameraStation, PhoneCamera]:
    station = hosted.devices.camera
    if station is None or station.phone is None:
        text = Text("This table does not use a phone as its camera now. Choose that on the table's screen.")
        raise Failure(409, "no_camera", text)
    return station, station.phone


def _how_it_sees(station: CameraStation) -> tuple[Text, bool]:
    if station.health and not station.health.ok:
        return station.health.text, False
    if station.framed is None:
        return Text("Lay the phone on its stand, and let go."), False
    if station.framed.box is None:
        return Text("The whole box is not in view. Move the box, or raise the phone."), False
    return Text("The whole box is in view."), True
