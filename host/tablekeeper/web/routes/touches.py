"""Touches on the table's page that are not whole events: choices, answers and previews."""

from fastapi import APIRouter, Response

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.games.values import Choice, Record, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.table import Refused, Table
from tablekeeper.web.bodies import Fields
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page, render
from tablekeeper.web.services import Served, Services
from tablekeeper.web.table_page import match_context
from tablekeeper.web.viewer import Viewing

router = APIRouter(prefix="/page", include_in_schema=False)


class _ChoiceForm(Record):
    name: str
    value: str | int | None = None
    after: int


class _TagForm(Record):
    uid: str
    card: str | None = None


def on_table(services: Services) -> StoredMatch:
    if stored := services.loop.snapshot.stored:
        return stored
    raise Failure(409, "no_match", Text("No match is on the table. Start one first."))


@router.post("/choose")
async def choose(fields: Fields, services: Served) -> None:
    form, match_id = parsing.checked(_ChoiceForm, fields), on_table(services).id

    def sense(table: Table) -> None:
        match = table.find(match_id).match
        if form.after != match.seq or on_table(services).id != match_id:
            raise Refused(match, Refusal("stale"))
        table.sense(Choice(form.name, form.value), Source("http"))

    await services.ask(sense)


@router.post("/tags/name")
async def name_tag(fields: Fields, services: Served) -> None:
    """With no card, the tag is ignored from now on."""
    form, header = parsing.checked(_TagForm, fields), on_table(services).match.header
    if form.card is not None and form.card not in header.game.cards(header.options):
        raise InputError(Text("This game has no such card. Choose another."))
    tag = Tag(form.uid, header.game.name, form.card) if form.card else Tag(form.uid, deck=None)
    await services.ask(lambda table: table.name_tag(tag))


@router.post("/tags/first")
async def choose_first(fields: Fields, services: Served) -> None:
    uid = parsing.checked(_TagForm, fields).uid
    await services.ask(lambda table: table.choose_first(uid))


@router.post("/tags/dismiss")
async def dismiss(services: Served) -> None:
    await services.ask(Table.dismiss_question)


@router.get("/fix")
async def corrections(services: Served, viewer: Viewing) -> Response:
    match = on_table(services).match
    return page("fix.html", viewer, match.game, **match_context(match, match.game.idle))


@router.post("/preview")
async def preview(fields: Fields, services: Served, viewer: Viewing) -> dict[str, str]:
    before = on_table(services).match
    game, event = before.game, parsing.parse_event(before.game, fields)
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
