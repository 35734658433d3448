"""The public HTTP interface."""

from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict

from tablekeeper.games import all_games
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.web.bodies import Fields, json_fields
from tablekeeper.web.services import Served
from tablekeeper.web.viewer import Viewing, recognise, require_table

router = APIRouter(prefix="/api/matches")
open_router = APIRouter(prefix="/api/matches")


class Created(BaseModel):
    id: str


class Result(BaseModel):
    """A game adds its own public fields. `seq` is the number of accepted events, undos included."""

    model_config = ConfigDict(extra="allow")

    finished: bool
    scores: list[int]
    winners: list[int]
    seq: int


class Problem(BaseModel):
    code: str
    message: str


class _Sequenced(Record):
    after: int | None = None


def _body(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _event_schema() -> dict[str, Any]:
    models = {model: None for game in all_games().values() for model in parsing.event_models(game).values()}
    schemas = [model.model_json_schema() for model in models]
    for schema in schemas:
        schema["properties"]["after"] = {"type": "integer", "description": "Refuse unless this is `seq`."}
        schema["required"] = ["do", *schema.get("required", ())]
    return {"anyOf": schemas}


def _problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem} for status in statuses}


def result_of(stored: StoredMatch) -> Result:
    return Result.model_validate(stored.match.result(seq=stored.match.seq))


@router.post(
    "",
    status_code=201,
    responses=_problems(422, 507),
    openapi_extra=_body(parsing.HeaderFields.model_json_schema()),
)
async def start_match(fields: Fields, services: Served) -> Created:
    """Start a match from a transcript's header. An unfinished match is set aside, not lost."""
    header = parsing.parse_header(fields)
    return Created(id=(await services.ask(lambda table: table.start(header))).id)


@open_router.get("/{match_id}", responses=_problems(404))
async def get_result(match_id: str, services: Served) -> Result:
    """The public result."""
    return result_of(await services.find(match_id))


@open_router.post(
    "/{match_id}/events", responses=_problems(403, 404, 409, 422, 507), openapi_extra=_body(_event_schema())
)
async def add_event(match_id: str, request: Request, services: Served, viewer: Viewing) -> Result:
    """Add one event. The answer comes once it is safely on disk."""
    on_table = services.loop.snapshot.stored
    # A phone acts only as its own seat, and only in the match on the table.
    seat = recognise(request, services, on_table).seat if on_table and on_table.id == match_id else None
    if seat is None:
        await require_table(viewer)
    game = (await services.find(match_id)).match.game
    fields = await json_fields(request)
    after = parsing.checked(_Sequenced, {"after": fields.pop("after", None)}).after
    event = parsing.parse_event(game, fields)
    source = Source("http" if seat is None else "phone")
    return result_of(
        await services.ask(lambda table: table.submit(match_id, event, source, after=after, seat=seat))
    )


@router.post("/{match_id}/resume", responses=_problems(404, 507))
async def resume_match(match_id: str, services: Served) -> Result:
    """Put a match that was set aside back on the table."""
    return result_of(await services.ask(lambda table: table.resume(match_id)))
