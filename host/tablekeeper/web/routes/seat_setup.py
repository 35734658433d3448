"""The page that sets up a reader at each seat."""

from fastapi import APIRouter, Response

from tablekeeper.app.doctor.device_settings import read_device_settings
from tablekeeper.devices.nfc.phone import PHONE
from tablekeeper.devices.nfc.settings import MOST_SEATS
from tablekeeper.table.device_ids import seat_reader
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.setup import Session, reader_invitations
from tablekeeper.web.sessions.seat_guide import FEWEST_SEATS
from tablekeeper.web.viewer import Viewing

router = APIRouter(prefix="/setup/seats", include_in_schema=False)


@router.get("")
def seats_page(session: Session, app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    """The page fetches itself again and again, which also keeps its hold on the readers."""
    if guide := session.seat_guide:
        guide.heard_from_the_page()
    settings = read_device_settings(hosted.name)
    return page(
        "setup/seats.html",
        viewer,
        guide=guide,
        search=guide.search if guide else None,
        changes=session.seat_changes,
        settings=settings,
        devices={seat: seat_reader(seat) for seat in settings.readers.by_seat},
        health=session.health(),
        invitations=reader_invitations(app, hosted),
        on_the_bench=hosted.supervisor.always_simulated,
        phone=PHONE,
        seat_counts=range(FEWEST_SEATS, MOST_SEATS + 1),
    )


@router.post("/listen")
def listen(session: Session) -> None:
    session.guide_seats()


@router.post("/phone")
def add_phone(session: Session) -> None:
    if guide := session.seat_guide:
        guide.add_phone()


@router.post("/back")
def back(session: Session) -> None:
    if guide := session.seat_guide:
        guide.back()


@router.post("/cancel")
def cancel(session: Session) -> None:
    session.leave_seat_guide()


@router.post("/save")
def save(session: Session) -> None:
    session.save_seats()


@router.post("/forget")
def forget(session: Session) -> None:
    session.forget_seats()
