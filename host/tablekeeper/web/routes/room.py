"""The room's page: choosing a camera, teaching, and the check after setting up again.

What loads OpenCV is imported where it is used, since every route is imported when the server starts.
"""

import math
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.devices.camera.cameras import find_cameras
from tablekeeper.editions.likeliest import editions_of
from tablekeeper.games import all_games
from tablekeeper.rooms import syllabus
from tablekeeper.rooms.shelf import room_names
from tablekeeper.table.device_ids import CAMERA
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.lending import Lending
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.camera import station_of
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.room import RoomSession, piece_label
from tablekeeper.web.viewer import Viewing

if TYPE_CHECKING:
    from tablekeeper.rooms.teaching_session import TeachingSession
    from tablekeeper.vision import Profile

router = APIRouter(prefix="/room", include_in_schema=False)
_AGAIN = {"go": "/room"}
Session = Annotated[RoomSession, table_session(RoomSession)]
Percent = Annotated[float, Field(ge=0, le=100)]


class _CameraForm(Form):
    device: str
    room: str


class _PieceForm(Form):
    name: str
    opens: bool = False


class _TeachForm(Form):
    corners: tuple[tuple[Percent, Percent], ...] = Field(min_length=4, max_length=4)
    width_mm: float
    depth_mm: float
    carpet: bool
    pieces: tuple[_PieceForm, ...]


class _StepForm(Form):
    do: Literal["skip", "insist", "back", "retry"]
    view: str = ""


@router.get("")
def room_page(app: TheApp, hosted: AtTable, session: Session, viewer: Viewing) -> Response:
    station = hosted.devices.camera
    if session.guide:
        return page("room/guide.html", viewer, **_status(app, hosted, session))
    profile, problem = _profile(station) if station else (None, None)
    pieces = next(iter(_editions(app, hosted).values()), ())
    return page(
        "room/overview.html",
        viewer,
        **_status(app, hosted, session),
        settings=hosted.settings.current.camera,
        found=[] if hosted.supervisor.always_simulated else find_cameras(),
        rooms=room_names(),
        bench_only=hosted.supervisor.always_simulated,
        profile=profile,
        problem=problem,
        untaught=[name for name in pieces if profile and _plain(name) not in profile.pieces],
    )


@router.get("/teach")
def teaching_form(
    app: TheApp, hosted: AtTable, session: Session, viewer: Viewing, edition: int = 0
) -> Response:
    profile, _ = _profile(station_of(hosted))
    editions = _editions(app, hosted)
    chosen = edition if edition in range(len(editions)) else 0
    return page(
        "room/teach.html",
        viewer,
        **_status(app, hosted, session),
        profile=profile,
        editions=list(editions),
        chosen=chosen,
        pieces=list(editions.values())[chosen],
    )


@router.get("/corners")
def corners(hosted: AtTable) -> list[tuple[float, float]]:
    """As percentages. None if no box is seen."""
    from tablekeeper.vision.corners import propose_corners

    if (frame := station_of(hosted).newest()) is None:
        return []
    width, height = frame.size_px
    return [(100 * x / width, 100 * y / height) for x, y in propose_corners(frame.picture)]


@router.get("/status")
def status(app: TheApp, hosted: AtTable, session: Session, viewer: Viewing, guided: bool = False) -> Response:
    if guided and not session.guide:
        return Response(status_code=205)
    if guided:
        session.heard_from_the_page()
    return page("room/status.html", viewer, **_status(app, hosted, session, guided))


@router.get("/last.jpg")
def last_picture(session: Session) -> Response:
    picture = _teaching(session).last_picture
    return Response(picture, media_type="image/jpeg") if picture else Response(status_code=204)


@router.post("/camera")
def choose_camera(form: _CameraForm, hosted: AtTable) -> dict[str, str]:
    hosted.settings.save("camera", {"device": form.device.strip() or None, "room": form.room.strip() or None})
    hosted.restart_devices()
    return _AGAIN


@router.post("/teach")
def teach(form: _TeachForm, hosted: AtTable, session: Session) -> dict[str, str]:
    from tablekeeper.rooms.draft import Draft
    from tablekeeper.vision import Lesson, make_layout

    station = station_of(hosted)
    pieces = [(_plain(piece.name.strip()), piece.opens) for piece in form.pieces if piece.name.strip()]
    if not pieces:
        raise InputError(Text("Name at least one piece."))
    room = {"width_mm": form.width_mm, "depth_mm": form.depth_mm, "pieces": [name for name, _ in pieces]}
    layout = make_layout(room | {"corners_px": _corners_px(form, station)})
    views = ["empty", *(["carpet"] if form.carpet else [])]
    views += syllabus.first_views(layout.pieces, [name for name, opens in pieces if opens])
    session.teach(Draft(Lesson(layout), tuple(views)), station)
    return _AGAIN


@router.post("/piece")
def teach_one_piece(form: _PieceForm, hosted: AtTable, session: Session) -> dict[str, str]:
    """Teaches one piece again, or adds it to the room."""
    from tablekeeper.rooms.draft import Draft
    from tablekeeper.vision import Lesson, make_layout

    station = station_of(hosted)
    name = _plain(form.name.strip())
    profile = station.room.profiles.load(())
    names = list(dict.fromkeys([*profile.piece_names, name]))
    layout = make_layout(profile.lesson.layout.model_dump() | {"pieces": names})
    lesson = Lesson(layout, profile.lesson.without_pictures_of(name).files)
    views = syllabus.first_views([name], [name] if form.opens or profile.lesson.views(name, "open") else [])
    views += syllabus.further_views([name] if name in profile.pieces else [])
    session.teach(Draft(lesson, tuple(views)), station)
    return _AGAIN


@router.post("/check")
def check(hosted: AtTable, session: Session) -> dict[str, str]:
    session.check(station_of(hosted))
    return _AGAIN


@router.post("/step")
def step(form: _StepForm, session: Session) -> None:
    teaching = _teaching(session)
    match form.do:
        case "skip":
            teaching.skip(form.view)
        case "insist":
            teaching.insist(form.view)
        case "back":
            teaching.back()
        case "retry":
            teaching.retry()


@router.post("/end")
def end(session: Session) -> dict[str, str]:
    session.end()
    return _AGAIN


def _teaching(session: RoomSession) -> "TeachingSession":
    from tablekeeper.rooms.teaching_session import TeachingSession

    if isinstance(guide := session.guide, TeachingSession):
        return guide
    raise Failure(409, "no_lesson", Text("No room is being taught now. Reload the page."))


def _status(app: App, hosted: HostedTable, session: RoomSession, guided: bool = True) -> dict[str, object]:
    station = hosted.devices.camera
    has_phone = station is not None and station.phone is not None
    link = Lending(app, hosted, CAMERA).link("/camera") if has_phone else None
    return {
        "has_camera": station is not None,
        "health": station.health if station else None,
        "prompt": guide.prompt if guided and (guide := session.guide) else None,
        "bench_room": hosted.virtual.rig.room if hosted.supervisor.is_simulating else None,
        "piece_label": piece_label,
        "has_phone": has_phone,
        "link": link,
        "qr": qr_svg(link) if link else None,
    }


def _profile(station: CameraStation) -> "tuple[Profile | None, Text | None]":
    try:
        return station.room.profiles.load(()), None
    except InputError as error:
        return None, error.text


def _editions(app: App, hosted: HostedTable) -> dict[Text, tuple[str, ...]]:
    """By title, each edition's pieces. That of the match on the table comes first, or else the likeliest."""
    stored = hosted.loop.snapshot.stored
    offered: dict[Text, tuple[str, ...]] = {}
    for game in all_games().values():
        if game.camera and game.editions:
            editions = [edition.record for edition in editions_of(app.store, game)]
            if stored and stored.match.game is game and not stored.match.outcome.finished:
                editions.insert(0, getattr(stored.match.header.options, game.editions.option))
            for edition in editions:
                options = game.options_model().model_copy(update={game.editions.option: edition})
                offered.setdefault(game.editions.title(edition), game.camera.pieces(options))
    return offered


def _corners_px(form: _TeachForm, station: CameraStation) -> list[tuple[float, float]]:
    """Top left first and then clockwise, in whatever order they were clicked."""
    frame = station.newest()
    if frame is None:
        raise Failure(
            409, "no_picture", Text("The camera gives no picture now. Try again once it shows one.")
        )
    if (0, 0) in form.corners or len(set(form.corners)) < 4:
        raise InputError(Text("Click the four corners of the box's floor in the picture first."))
    width, height = frame.size_px
    corners = [(x * width / 100, y * height / 100) for x, y in form.corners]
    middle_x, middle_y = (sum(values) / 4 for values in zip(*corners, strict=True))
    return sorted(corners, key=lambda corner: math.atan2(corner[1] - middle_y, corner[0] - middle_x))


def _plain(name: str) -> str:
    from tablekeeper.vision.lesson import plain_name

    return plain_name(name)
