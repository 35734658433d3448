"""Pairing a screen, joining with a phone, and taking a seat."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from tablekeeper.app.access import Gate
from tablekeeper.app.addresses import invitation
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp, app_of, match_on
from tablekeeper.web.failures import Failure
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing, viewer_of

_COOKIE_LIFE_S = 400 * 24 * 3600

router = APIRouter(include_in_schema=False)
open_router = APIRouter(include_in_schema=False)


class _SeatForm(Form):
    seat: int


class _AnswerForm(_SeatForm):
    guest: str
    agreed: bool


class _CodeForm(Form):
    code: str


def _admitted(cookie: str, gate: Gate, code: str, request: Request, response: Response) -> Response:
    app_of(request).access.refresh()
    token = gate.admit(code, request.client.host if request.client else "")
    # A phone that scans the code again keeps its token, and so its seat.
    if gate.holder(request.cookies.get(cookie)) is None:
        response.set_cookie(cookie, token, max_age=_COOKIE_LIFE_S, httponly=True, samesite="lax")
    return response


@open_router.get("/join/{code}")
def join(code: str, request: Request, hosted: AtTable) -> Response:
    return _admitted("join", hosted.seats.joining, code, request, RedirectResponse("/", 303))


@open_router.get("/pair/{code}")
def pair(code: str, request: Request, app: TheApp) -> Response:
    return _admitted("pair", app.access.pairing, code, request, RedirectResponse("/", 303))


@open_router.get("/pair")
def pairing_form(viewer: Viewing) -> Response:
    return page("pair.html", viewer)


@open_router.post("/page/pair")
def pair_by_typing(form: _CodeForm, request: Request, app: TheApp) -> Response:
    return _admitted("pair", app.access.pairing, form.code, request, JSONResponse({"go": "/"}))


@open_router.post("/page/seats/take", dependencies=[Depends(viewer_of)])
def take_seat(form: _SeatForm, request: Request, hosted: AtTable) -> None:
    guest = hosted.seats.joining.holder(request.cookies.get("join"))
    if guest is None:
        raise Failure(403, "not_joined", Text("Scan the QR code on the table's screen first."))
    snapshot = hosted.loop.snapshot
    players = _players(hosted, form)
    is_theirs = hosted.seats.seat_of(guest, players) == form.seat
    if not is_theirs:
        (hosted.seats.ask if _has_a_secret(snapshot, form.seat) else hosted.seats.take)(
            guest, players, form.seat
        )
    hosted.changes.announce()


def _has_a_secret(snapshot: Snapshot, seat: int) -> bool:
    if snapshot.stored is None:
        return False
    match = snapshot.stored.match
    own, public = (match.game.view(match.state, snapshot.pending, viewer) for viewer in (seat, None))
    return own != public


@router.post("/page/seats/answer")
def answer_guest(form: _AnswerForm, hosted: AtTable) -> None:
    hosted.seats.answer(form.guest, _players(hosted, form), form.seat, agreed=form.agreed)
    hosted.changes.announce()


@router.post("/page/seats/free")
def free_seat(form: _SeatForm, hosted: AtTable) -> None:
    hosted.seats.free(_players(hosted, form), form.seat)
    hosted.changes.announce()


@router.post("/page/seats/reset")
def dismiss_guests(hosted: AtTable) -> None:
    hosted.seats.dismiss_guests()
    hosted.changes.announce()


def _players(hosted: HostedTable, form: _SeatForm) -> tuple[str, ...]:
    players = match_on(hosted).match.header.players
    if form.seat not in range(len(players)):
        raise InputError(Text("There is no such seat. Choose a name from the list."))
    return players


@router.get("/phones")
def phones_page(app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    stored = hosted.loop.snapshot.stored
    players = stored.match.header.players if stored else ()
    links = {}
    if app.lan:
        links["join"] = invitation("join", hosted.seats.joining.code(), viewer.port)
        links["pair"] = invitation("pair", app.access.pairing.code(), viewer.port)
    return page(
        "phones.html",
        viewer,
        links=links,
        codes={purpose: qr_svg(link) for purpose, link in links.items()},
        seats=list(zip(players, hosted.seats.taken(players), strict=True)),
    )
