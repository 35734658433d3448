"""The room's page: choosing a camera, teaching, and the check after setting up again.

What loads OpenCV is imported where it is used, since every route is imported when the server starts.
"""

import math
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.delivery.camera_station import CameraStation
from tablekeeper.devices.camera.cameras import find_cameras
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.games import all_games
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.rooms import syllabus
from tablekeeper.rooms.guide import Guide
from tablekeeper.rooms.shelf import room_names
from tablekeeper.web.bodies import Fields
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.camera import station_of
from tablekeeper.web.services import Served, Services
from tablekeeper.web.viewer import Viewing

if TYPE_CHECKING:
    from tablekeeper.rooms.course import Course
    from tablekeeper.vision import Profile

router = APIRouter(prefix="/room", include_in_schema=False)
_RECENT_MATCHES = 20
_AGAIN = {"go": "/room"}
Percent = Annotated[float, Field(ge=0, le=100)]


class _CameraForm(Record):
    device: str
    room: str


class _PieceForm(Record):
    name: str
    opens: bool = False


class _TeachForm(Record):
    corners: tuple[tuple[Percent, Percent], ...] = Field(min_length=4, max_length=4)
    width_mm: float
    depth_mm: float
    carpet: bool
    pieces: tuple[_PieceForm, ...]


class _StepForm(Record):
    do: Literal["skip", "insist", "back", "retry"]
    view: str = ""


@router.get("")
def room_page(services: Served, viewer: Viewing) -> Response:
    station, labels = services.devices.camera, _edition_pieces(services)
    if station and station.guide:
        return page("room/guide.html", viewer, **_status(services))
    profile, problem = _profile(station) if station else (None, None)
    return page(
        "room/overview.html",
        viewer,
        **_status(services),
        settings=read_section("camera", CameraSettings),
        found=[] if services.virtual.always_open else find_cameras(),
        rooms=room_names(),
        bench_only=services.virtual.always_open,
        profile=profile,
        problem=problem,
        labels=labels,
        untaught={name: labels[name] for name in labels if profile and _plain(name) not in profile.pieces},
    )


@router.get("/teach")
def teaching_form(services: Served, viewer: Viewing) -> Response:
    profile, _ = _profile(station_of(services))
    return page(
        "room/teach.html", viewer, **_status(services), profile=profile, labels=_edition_pieces(services)
    )


@router.get("/status")
def status(services: Served, viewer: Viewing, guided: bool = False) -> Response:
    station = services.devices.camera
    if guided and not (station and station.guide):
        return Response(status_code=205)
    if guided and station:
        station.keep_guiding()
    return page("room/status.html", viewer, **_status(services, guided))


@router.get("/last.jpg")
def last_picture(services: Served) -> Response:
    picture = _course(services).last_picture
    return Response(picture, media_type="image/jpeg") if picture else Response(status_code=204)


@router.post("/camera")
def choose_camera(fields: Fields, services: Served) -> dict[str, str]:
    form = parsing.checked(_CameraForm, fields)
    save_section(
        "camera", CameraSettings, {"device": form.device.strip() or None, "room": form.room.strip() or None}
    )
    services.restart_devices()
    return _AGAIN


@router.post("/teach")
def teach(fields: Fields, services: Served) -> dict[str, str]:
    from tablekeeper.rooms.course import Course
    from tablekeeper.vision import Lesson, make_layout

    form, station = parsing.checked(_TeachForm, fields), station_of(services)
    pieces = [(_plain(piece.name.strip()), piece.opens) for piece in form.pieces if piece.name.strip()]
    if not pieces:
        raise InputError(Text("Name at least one piece."))
    room = {"width_mm": form.width_mm, "depth_mm": form.depth_mm, "pieces": [name for name, _ in pieces]}
    layout = make_layout(room | {"corners_px": _corners_px(form, station)})
    views = ["empty", *(["carpet"] if form.carpet else [])]
    views += syllabus.views_of(layout.pieces, [name for name, opens in pieces if opens])
    if services.virtual.is_open:
        services.virtual.rig.room.stock(layout.pieces)
        services.virtual.rig.room.pose_for("empty")
    return _begin(
        station, Course(Lesson(layout), views, station.room, station.clock, _edition_pieces(services))
    )


@router.post("/piece")
def teach_one_piece(fields: Fields, services: Served) -> dict[str, str]:
    """Again, or for the first time."""
    from tablekeeper.rooms.course import Course
    from tablekeeper.vision import Lesson, make_layout

    form, station = parsing.checked(_PieceForm, fields), station_of(services)
    name, profile = _plain(form.name.strip()), station.room.profiles.load(())
    names = list(dict.fromkeys([*profile.piece_names, name]))
    layout = make_layout(profile.lesson.layout.model_dump() | {"pieces": names})
    lesson = Lesson(layout, profile.lesson.without_pictures_of(name).files)
    views = syllabus.views_of([name], [name] if form.opens or profile.lesson.views(name, "open") else [])
    return _begin(
        station, Course(lesson, views, station.room, station.clock, _edition_pieces(services), profile)
    )


@router.post("/check")
def check(services: Served) -> dict[str, str]:
    from tablekeeper.rooms.recheck import Recheck

    station = station_of(services)
    referee = station.room.referee_for(station.room.profiles.load(()))
    return _begin(station, Recheck(referee, station.clock, _edition_pieces(services)))


@router.post("/step")
def step(fields: Fields, services: Served) -> None:
    form, course = parsing.checked(_StepForm, fields), _course(services)
    match form.do:
        case "skip":
            course.skip(form.view)
        case "insist":
            course.insist(form.view)
        case "back":
            course.back()
        case "retry":
            course.retry()


@router.post("/end")
def end(services: Served) -> dict[str, str]:
    station_of(services).guide = None
    return _AGAIN


def _begin(station: CameraStation, guide: Guide) -> dict[str, str]:
    station.guide = guide
    station.keep_guiding()
    return _AGAIN


def _course(services: Services) -> "Course":
    from tablekeeper.rooms.course import Course

    if isinstance(guide := station_of(services).guide, Course):
        return guide
    raise Failure(409, "no_lesson", Text("No room is being taught now. Reload the page."))


def _status(services: Services, guided: bool = True) -> dict[str, object]:
    station = services.devices.camera
    return {
        "has_camera": station is not None,
        "health": station.health if station else None,
        "prompt": station.guide.prompt if guided and station and station.guide else None,
        "bench_room": services.virtual.rig.room if services.virtual.is_open else None,
        "piece_labels": _edition_pieces(services),
    }


def _profile(station: CameraStation) -> "tuple[Profile | None, Text | None]":
    try:
        return station.room.profiles.load(()), None
    except InputError as error:
        return None, error.text


def _edition_pieces(services: Services) -> dict[str, object]:
    """With their labels: of the match on the table, or else of the latest that used a camera."""
    stored = services.loop.snapshot.stored
    headers = [stored.match.header] if stored else []
    headers += [summary.header for summary in services.store.summaries(_RECENT_MATCHES)]
    played = [(header.game, header.options) for header in headers]
    for game, options in [*played, *((game, game.options_model()) for game in all_games().values())]:
        if part := game.camera:
            return {name: part.piece_label(name) for name in part.pieces(options)}
    return {}


def _corners_px(form: _TeachForm, station: CameraStation) -> list[tuple[float, float]]:
    """Top left first and then clockwise, in whatever order they were clicked."""
    frame = station.newest()
    if frame is None:
        raise Failure(
            409, "no_picture", Text("The camera gives no picture now. Try again once it shows one.")
        )
    if (0, 0) in form.corners or len(set(form.corners)) < 4:
        raise InputError(Text("Click the four corners of the box's floor in the picture first."))
    height, width = frame.picture.shape[:2]
    corners = [(x * width / 100, y * height / 100) for x, y in form.corners]
    middle_x, middle_y = (sum(values) / 4 for values in zip(*corners, strict=True))
    return sorted(corners, key=lambda corner: math.atan2(corner[1] - middle_y, corner[0] - middle_x))


def _plain(name: str) -> str:
    from tablekeeper.vision.lesson import plain_name

    return plain_name(name)
