"""Pairing a screen, joining with a phone, and taking a seat."""

from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from tablekeeper.app.access import Gate
from tablekeeper.app.addresses import invitation
from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.records.store import StoredMatch
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp, guest_of, match_on
from tablekeeper.web.cookies import keep_cookie
from tablekeeper.web.failures import Failure
from tablekeeper.web.guard import is_local
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing, viewer_of
from tablekeeper.web.which_table import SCANNED_COOKIE, at_table, joining_cookie

router = APIRouter(include_in_schema=False)
open_router = APIRouter(include_in_schema=False)


class _SeatForm(Form):
    seat: int
    # The match that the page showed.
    match: str | None = None


class _AnswerForm(_SeatForm):
    guest: str
    agreed: bool


class _CodeForm(Form):
    code: str


class _SwitchForm(Form):
    on: bool


def _address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def _admitted(cookie: str, gate: Gate, code: str, request: Request, response: Response) -> Response:
    token = gate.admit(code, _address_of(request))
    # A phone that scans the code again keeps its token, and so its seat.
    if gate.holder(request.cookies.get(cookie)) is None:
        keep_cookie(response, cookie, token)
    return response


def _to_table(app: App, hosted: HostedTable) -> Response:
    """The browser comes back to this table whenever it opens the server's bare address."""
    response = RedirectResponse(at_table("/", hosted.name) if len(app.tables) > 1 else "/", 303)
    keep_cookie(response, SCANNED_COOKIE, quote(hosted.name, safe=""))
    return response


@open_router.get("/join/{code}")
def join(code: str, request: Request, app: TheApp) -> Response:
    """The code tells which table."""
    app.access.refresh()
    by_gate = {hosted.seats.joining: hosted for hosted in app.tables.values()}
    gate = app.access.gate_of(code, list(by_gate), _address_of(request))
    hosted = by_gate[gate]
    return _admitted(joining_cookie(hosted.name), gate, code, request, _to_table(app, hosted))


@open_router.get("/pair/{code}")
def pair(code: str, request: Request, app: TheApp, hosted: AtTable) -> Response:
    app.access.refresh()
    return _admitted("pair", app.access.pairing, code, request, _to_table(app, hosted))


@open_router.get("/pair")
def pairing_form(viewer: Viewing) -> Response:
    return page("pair.html", viewer)


@open_router.post("/page/pair")
def pair_by_typing(form: _CodeForm, request: Request, app: TheApp) -> Response:
    app.access.refresh()
    return _admitted("pair", app.access.pairing, form.code, request, JSONResponse({"go": "/"}))


@open_router.post("/page/seats/take", dependencies=[Depends(viewer_of)])
def take_seat(form: _SeatForm, request: Request, hosted: AtTable) -> None:
    guest = guest_of(request, hosted)
    if guest is None:
        raise Failure(403, "not_joined", Text("Scan the QR code on the table's screen first."))
    stored = _match_of(hosted, form)
    if hosted.seats.seat_of(guest, stored) != form.seat:
        claim = hosted.seats.ask if _has_a_secret(hosted, stored, form.seat) else hosted.seats.take
        claim(guest, stored, form.seat)
    hosted.changes.announce()


def _has_a_secret(hosted: HostedTable, stored: StoredMatch, seat: int) -> bool:
    snapshot = hosted.loop.snapshot
    if snapshot.stored is None or snapshot.stored.id != stored.id:
        return True
    match = snapshot.stored.match
    own, public = (match.game.view(match.state, snapshot.pending, viewer) for viewer in (seat, None))
    return own != public


@router.post("/page/seats/answer")
def answer_guest(form: _AnswerForm, hosted: AtTable) -> None:
    hosted.seats.answer(form.guest, _match_of(hosted, form), form.seat, agreed=form.agreed)
    hosted.changes.announce()


@router.post("/page/seats/free")
def free_seat(form: _SeatForm, hosted: AtTable) -> None:
    hosted.seats.free(_match_of(hosted, form), form.seat)
    hosted.changes.announce()


@router.post("/page/seats/reset")
def dismiss_guests(hosted: AtTable) -> None:
    hosted.seats.dismiss_guests()
    hosted.changes.announce()


def _match_of(hosted: HostedTable, form: _SeatForm) -> StoredMatch:
    stored = match_on(hosted)
    if form.match not in (None, stored.id):
        raise Failure(409, "stale", Text("Another match is on the table now. Load this page again."))
    if form.seat not in range(len(stored.match.header.players)):
        raise InputError(Text("There is no such seat. Choose a name from the list."))
    return stored


@router.post("/page/phones/switch")
async def switch_phones(form: _SwitchForm, request: Request) -> None:
    if not (form.on or is_local(request)):
        text = Text("That would shut this screen out too. Do it on the computer that runs tablekeeper.")
        raise Failure(403, "not_local", text)
    await request.app.state.switch_phones(form.on)


@router.get("/phones")
def phones_page(request: Request, app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    stored = hosted.loop.snapshot.stored
    links = {}
    if app.lan:
        links["join"] = invitation("join", hosted.seats.joining.code(), viewer.port)
        pairing = invitation("pair", app.access.pairing.code(), viewer.port)
        links["pair"] = at_table(pairing, viewer.table) if viewer.table else pairing
    return page(
        "phones.html",
        viewer,
        links=links,
        is_local=is_local(request),
        codes={purpose: qr_svg(link) for purpose, link in links.items()},
        match_id=stored.id if stored else None,
        seats=list(zip(stored.match.header.players, hosted.seats.taken(stored), strict=True))
        if stored
        else [],
    )
