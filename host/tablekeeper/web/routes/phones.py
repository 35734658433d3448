"""Pairing a screen, joining with a phone, and taking a seat."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.web.access import Purpose
from tablekeeper.web.bodies import Fields
from tablekeeper.web.failures import Failure
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.touches import on_table
from tablekeeper.web.services import Served, Services
from tablekeeper.web.viewer import Viewing

_COOKIE_LIFE_S = 400 * 24 * 3600

router = APIRouter(include_in_schema=False)
open_router = APIRouter(include_in_schema=False)


class _SeatForm(Record):
    seat: int


class _CodeForm(Record):
    code: str


def _admitted(
    purpose: Purpose, code: str, request: Request, services: Services, response: Response
) -> Response:
    services.access.refresh()
    token = services.access.admit(purpose, code, request.client.host if request.client else "")
    # A phone that scans the code again keeps its token, and so its seat.
    if not services.access.is_valid(purpose, request.cookies.get(purpose)):
        response.set_cookie(purpose, token, max_age=_COOKIE_LIFE_S, httponly=True, samesite="lax")
    return response


@open_router.get("/join/{code}")
def join(code: str, request: Request, services: Served) -> Response:
    return _admitted("join", code, request, services, RedirectResponse("/", 303))


@open_router.get("/pair/{code}")
def pair(code: str, request: Request, services: Served) -> Response:
    return _admitted("pair", code, request, services, RedirectResponse("/", 303))


@open_router.get("/pair")
def pairing_form(viewer: Viewing) -> Response:
    return page("pair.html", viewer)


@open_router.post("/page/pair")
def pair_by_typing(fields: Fields, request: Request, services: Served) -> Response:
    return _admitted(
        "pair", parsing.checked(_CodeForm, fields).code, request, services, JSONResponse({"go": "/"})
    )


@open_router.post("/page/seats/take")
def take_seat(fields: Fields, request: Request, services: Served, viewer: Viewing) -> None:
    if not viewer.is_guest:
        raise Failure(403, "not_joined", Text("Scan the QR code on the table's screen first."))
    services.access.take(request.cookies["join"], *_seat(fields, services))
    services.changes.announce()


@router.post("/page/seats/free")
def free_seat(fields: Fields, services: Served) -> None:
    services.access.free(*_seat(fields, services))
    services.changes.announce()


@router.post("/page/seats/reset")
def dismiss_guests(services: Served) -> None:
    services.access.dismiss_guests()
    services.changes.announce()


def _seat(fields: Fields, services: Services) -> tuple[tuple[str, ...], int]:
    players, seat = on_table(services).match.header.players, parsing.checked(_SeatForm, fields).seat
    if seat not in range(len(players)):
        raise InputError(Text("There is no such seat. Choose a name from the list."))
    return players, seat


@router.get("/phones")
def phones_page(services: Served, viewer: Viewing) -> Response:
    stored, access = services.loop.snapshot.stored, services.access
    players = stored.match.header.players if stored else ()
    links = {
        purpose: services.invitation(purpose, viewer.port) for purpose in ("join", "pair") if services.lan
    }
    return page(
        "phones.html",
        viewer,
        links=links,
        codes={purpose: qr_svg(link) for purpose, link in links.items()},
        seats=list(zip(players, access.taken(players), strict=True)),
    )
