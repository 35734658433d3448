"""Touches on the table's page that are not whole events: choices, answers and previews."""

from typing import Literal

from fastapi import APIRouter, Response

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Choice, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.table import Refused, Table
from tablekeeper.web.bodies import Fields, Form
from tablekeeper.web.context import AtTable, match_on
from tablekeeper.web.rendering import page, render
from tablekeeper.web.table_page import match_context
from tablekeeper.web.viewer import Viewing

router = APIRouter(prefix="/page", include_in_schema=False)


class _ChoiceForm(Form):
    name: str
    value: str | int | None = None
    after: int


class _TagForm(Form):
    uid: str
    card: str | None = None


class _NamingForm(Form):
    uid: str
    answer: Literal["replace", "keep", "take_back"]


@router.post("/choose")
async def choose(form: _ChoiceForm, hosted: AtTable) -> None:
    match_id = match_on(hosted).id

    def sense(table: Table) -> None:
        table.current(match_id, form.after)
        table.sense(Choice(form.name, form.value), Source("http"))

    await hosted.ask(sense)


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
        after = before.after(event)
    except Refusal as refusal:
        raise Refused(before, refusal) from refusal
    html = render(
        "preview.html",
        viewer,
        game,
        **match_context(after, game.idle),
        before=match_context(before, game.idle),
        description=after.describe_last(),
        event={**parsing.event_as_json(event), "after": before.seq},
    )
    return {"preview": html}
