"""The page of a phone that is a reader, and the tags that it sends."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from pydantic import Field

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.phone import PhoneReader
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.table.device_ids import seat_of
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.lending import Lending
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing

open_router = APIRouter(include_in_schema=False)


class _CodeForm(Form):
    code: str


class _TagForm(Form):
    uid: str
    touch: str = Field(max_length=40)
    era: str


@open_router.get("/reader/{device}")
def reading_page(device: Annotated[str, Path(pattern="^(reader|seat-[0-9])$")], viewer: Viewing) -> Response:
    return page("setup/phone_reader.html", viewer, device=device, seat=seat_of(device))


@open_router.post("/page/reader/{device}/accept")
def accept(
    device: str, form: _CodeForm, request: Request, response: Response, app: TheApp, hosted: AtTable
) -> None:
    Lending(app, hosted, device).accept(form.code, request, response)


@open_router.post("/page/reader/{device}/listening")
async def listening(
    device: str, request: Request, app: TheApp, hosted: AtTable, _: Viewing
) -> dict[str, str]:
    phone = _lent(app, hosted, device, request)
    phone.heard()
    return {"era": phone.era}


@open_router.post("/page/reader/{device}/tag")
async def tag(
    device: str, form: _TagForm, request: Request, app: TheApp, hosted: AtTable, _: Viewing
) -> None:
    """The answer says nothing of the card, which may lie face down."""
    phone = _lent(app, hosted, device, request)
    if form.era != phone.era or not phone.deliver(parse_uid(form.uid), form.touch):
        raise Failure(409, "stale", Text("That card may not have counted. Look at the table's screen."))


def _lent(app: App, hosted: HostedTable, device: str, request: Request) -> PhoneReader:
    Lending(app, hosted, device).require_lender(request)
    if phone := hosted.devices.phone_readers.get(device):
        return phone
    text = Text("This table does not use a phone as that reader now. Choose that on the table's screen.")
    raise Failure(409, "no_reader", text)
