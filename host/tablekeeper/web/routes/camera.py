"""The camera in a match: its live picture, the table's answers to it, and hands in the bench's room."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from tablekeeper.bench.room import CarpetPlace, Fault, Place
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.records.store import Source
from tablekeeper.web.bodies import Fields
from tablekeeper.web.failures import Failure
from tablekeeper.web.routes.virtual import open_virtual
from tablekeeper.web.services import Served, Services

router = APIRouter(prefix="/page/camera", include_in_schema=False)
Share = Annotated[float, Field(ge=-1, le=2)]


class _VerdictForm(Record):
    ok: bool
    after: int


class _HandsForm(Record):
    piece: str | None = None
    place: Place = "spot"
    drag: tuple[tuple[Share, Share], tuple[Share, Share]] | None = None
    carpet: CarpetPlace | None = None
    hand: bool | None = None
    fault: Fault | None = None
    # A picture of a lesson, by its name, or "all" for every piece on its spot.
    pose: str | None = Field(default=None, pattern=r"^(all|empty|carpet|.+/(spot|open|(standing|lying)-\d))$")


def station_of(services: Services) -> CameraStation:
    if station := services.devices.camera:
        return station
    raise Failure(409, "no_camera", Text("No camera is chosen."))


@router.get("/picture.jpg")
def picture(services: Served) -> Response:
    frame = services.devices.camera.newest() if services.devices.camera else None
    return Response(frame.jpeg, media_type="image/jpeg") if frame else Response(status_code=204)


@router.post("/stop")
async def stop(services: Served) -> None:
    await services.ask(station_of(services).referee.stop)


@router.post("/confirm")
async def confirm(fields: Fields, services: Served) -> None:
    form, referee = parsing.checked(_VerdictForm, fields), station_of(services).referee
    await services.ask(lambda table: referee.confirm(table, form.ok, Source("http"), form.after))


@router.post("/bench")
def rearrange(fields: Fields, services: Served) -> None:
    form, room = parsing.checked(_HandsForm, fields), open_virtual(services).rig.room
    if form.piece:
        room.put(form.piece, form.place)
    if form.drag:
        room.drag(*form.drag)
    if form.carpet:
        room.lay_carpet(form.carpet)
    if form.hand is not None:
        room.reach_in(form.hand)
    if form.pose == "all":
        room.tidy(room.scene.names)
    elif form.pose:
        room.pose_for(form.pose)
    room.fault = form.fault or room.fault
    services.changes.announce()
