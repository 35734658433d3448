"""Touches on the table's page and on a seated phone: entries, choices, answers and previews."""

from functools import reduce
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Choice, Record, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.match import Match
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.table import Refused, Table
from tablekeeper.web.bodies import Fields, Form, json_fields
from tablekeeper.web.context import AtTable, match_on
from tablekeeper.web.rendering import page, render
from tablekeeper.web.table_page import match_context
from tablekeeper.web.viewer import Viewing, recognise, require_table

router = APIRouter(prefix="/page", include_in_schema=False)
open_router = APIRouter(prefix="/page", include_in_schema=False)


class _ChoiceForm(Form):
    name: str
    value: str | int | None = None
    seat: int | None = None
    match: str | None = None
    after: int


class _Seen(Record):
    after: int


class _TagForm(Form):
    uid: str
    card: str | None = None


class _NamingForm(Form):
    uid: str
    answer: Literal["replace", "keep", "take_back"]


class _MatsForm(Form):
    answer: Literal["laid_again", "exchange", "keep"]


async def _acting_seat(request: Request, hosted: AtTable, viewer: Viewing) -> int | None:
    """`None` for the table's screen. Anyone else who has no seat is turned away."""
    seat = recognise(request, hosted.loop.snapshot.stored).seat
    if seat is None:
        await require_table(viewer)
    return seat


ActingSeat = Annotated[int | None, Depends(_acting_seat)]


@open_router.post("/enter/{match_id}")
async def enter(match_id: str, request: Request, hosted: AtTable, seat: ActingSeat) -> None:
    """As the API takes an event, but with those that go without saying."""
    fields = await json_fields(request)
    after = parsing.checked(_Seen, {"after": fields.pop("after", None)}).after
    stored = await hosted.ask(lambda table: table.current(match_id, after))
    event = parsing.parse_event(stored.match.game, fields)
    source = Source("http" if seat is None else "phone")
    await hosted.ask(
        lambda table: table.submit(match_id, event, source, after=after, seat=seat, spelt_out=False)
    )


@open_router.post("/choose")
async def choose(form: _ChoiceForm, hosted: AtTable, seat: ActingSeat) -> None:
    match_id = form.match or match_on(hosted).id
    choice = Choice(form.name, form.value, form.seat)
    await hosted.ask(lambda table: table.choose(match_id, choice, after=form.after, seat=seat))


@router.post("/choose/nothing")
async def decline_offer(hosted: AtTable) -> None:
    await hosted.ask(Table.decline_offer)


@router.post("/tags/name")
async def name_tag(form: _TagForm, hosted: AtTable) -> None:
    """With no card, the tag is ignored from now on."""
    header = match_on(hosted).match.header
    if form.card is not None and form.card not in header.game.cards(header.options):
        raise InputError(Text("This game has no such card. Choose another."))
    tag = Tag(form.uid, header.game.name, form.card) if form.card else Tag(form.uid, deck=None)
    await hosted.ask(lambda table: table.name_tag(tag))


@router.post("/tags/named")
async def answer_naming(form: _NamingForm, hosted: AtTable) -> None:
    await hosted.ask(lambda table: table.answer_naming(form.uid, form.answer))


@router.post("/tags/first")
async def choose_first(form: _TagForm, hosted: AtTable) -> None:
    await hosted.ask(lambda table: table.choose_first(form.uid))


@router.post("/tags/dismiss")
async def dismiss(hosted: AtTable) -> None:
    await hosted.ask(Table.dismiss_question)


@router.post("/choose/mats")
async def answer_mats(form: _MatsForm, hosted: AtTable) -> None:
    await hosted.ask(lambda table: table.answer_mats(form.answer, Source("http")))


@router.get("/fix")
async def corrections(hosted: AtTable, viewer: Viewing) -> Response:
    match = match_on(hosted).match
    return page("fix.html", viewer, match.game, **match_context(match, match.game.idle))


@router.post("/preview")
async def preview(fields: Fields, hosted: AtTable, viewer: Viewing) -> dict[str, str]:
    before = match_on(hosted).match
    game = before.game
    event = parsing.parse_event(game, fields)
    if not isinstance(event, game.corrections):
        raise InputError(Text("Only a correction can be previewed. Send this event itself."))
    try:
        meant = game.clarify(before.state, event)
        after = reduce(Match.after, (*game.lead_in(before.state, meant.event), meant.event), before)
    except Refusal as refusal:
        raise Refused(before, refusal) from refusal
    html = render(
        "preview.html",
        viewer,
        game,
        **match_context(after, game.idle),
        before=match_context(before, game.idle),
        description=after.describe_last(),
        chosen=parsing.event_as_json(meant.event),
        question=meant.question,
        answers=[parsing.event_as_json(answer) for answer in meant.answers],
    )
    return {"preview": html}
