"""The camera in a match: its live picture, the table's answers to it, and hands in the bench's room."""

from fastapi import APIRouter, Response

from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.virtual_room import Rearrangement
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.records.store import Source
from tablekeeper.table.table import Table
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, match_on
from tablekeeper.web.failures import Failure
from tablekeeper.web.routes.virtual import open_virtual

router = APIRouter(prefix="/page/camera", include_in_schema=False)


class _VerdictForm(Form):
    ok: bool
    after: int


def station_of(hosted: HostedTable) -> CameraStation:
    if station := hosted.devices.camera:
        return station
    raise Failure(409, "no_camera", Text("No camera is chosen."))


@router.get("/picture.jpg")
def picture(hosted: AtTable) -> Response:
    station = hosted.devices.camera
    frame = station.newest() if station else None
    return Response(frame.jpeg, media_type="image/jpeg") if frame else Response(status_code=204)


@router.post("/stop")
async def stop(hosted: AtTable) -> None:
    station_of(hosted)
    await hosted.ask(Table.stop_payout)


@router.post("/confirm")
async def confirm(form: _VerdictForm, hosted: AtTable) -> None:
    station_of(hosted)
    match_id = match_on(hosted).id
    await hosted.ask(lambda table: table.give_verdict(match_id, form.ok, Source("http"), form.after))


@router.post("/bench")
def rearrange(change: Rearrangement, hosted: AtTable) -> None:
    change.make_in(open_virtual(hosted).rig.room)
    hosted.changes.announce()
