"""The public HTTP interface."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict

from tablekeeper.app.assembly import App
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Event, Record, Refusal
from tablekeeper.records import parsing
from tablekeeper.records.store import Source, StoredMatch
from tablekeeper.records.tables import MAIN_TABLE
from tablekeeper.table.table import Refused
from tablekeeper.web.bodies import EDITION_LIMIT_BYTES, Fields, json_fields
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.past_matches import past_matches_of
from tablekeeper.web.viewer import Viewing, recognise, require_guest, require_table, viewer_of

router = APIRouter(prefix="/api")
open_router = APIRouter(prefix="/api")


class Created(BaseModel):
    id: str


class Result(BaseModel):
    """A game adds its own public fields. `seq` is the number of accepted events, undos included."""

    model_config = ConfigDict(extra="allow")

    finished: bool
    scores: list[int]
    winners: list[int]
    seq: int


class TableInUse(BaseModel):
    name: str
    match: str | None


class Problem(BaseModel):
    code: str
    message: str


class _Sequenced(Record):
    after: int | None = None


def _problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem} for status in statuses}


def result_of(stored: StoredMatch) -> Result:
    return Result.model_validate(stored.match.result(seq=stored.match.seq))


@open_router.get("/tables")
async def list_tables(app: TheApp) -> list[TableInUse]:
    """Each table, with the ID of the match that is on it."""
    on_tables = {name: hosted.loop.snapshot.stored for name, hosted in app.tables.items()}
    return [TableInUse(name=name, match=stored.id if stored else None) for name, stored in on_tables.items()]


@router.post(
    "/matches",
    status_code=201,
    max_body_size=EDITION_LIMIT_BYTES,
    responses=_problems(422, 507),
)
async def start_match(fields: Fields, app: TheApp, table: str = MAIN_TABLE) -> Created:
    """Start a match from a transcript's header, on a table that is made if need be.

    An unfinished match on that table is set aside, not lost.
    """
    header = parsing.parse_header(fields)
    if (hosted := app.find_table(table)) is None:
        await asyncio.to_thread(app.store.check_players, header)
        hosted = await asyncio.to_thread(app.add_table, table)
    return Created(id=(await hosted.change_match(lambda chosen: chosen.start(header))).id)


@open_router.get("/matches/{match_id}", responses=_problems(403, 404))
async def get_result(match_id: str, request: Request, app: TheApp) -> Result:
    """The public result. That of a match which is on no table needs the joining code or a pairing."""
    if playing := app.playing(match_id):
        return result_of(playing[1])
    await require_guest(await viewer_of(request))
    async with past_matches_of(request).turn:
        return Result.model_validate(await asyncio.to_thread(app.store.result, match_id))


@open_router.post("/matches/{match_id}/events", responses=_problems(403, 404, 409, 422, 507))
async def add_event(match_id: str, request: Request, app: TheApp, viewer: Viewing) -> Result:
    """Add one event. The answer comes once it is safely on disk."""
    if (playing := app.playing(match_id)) is None:
        await require_table(viewer)
        return result_of(await _add_to_past_match(match_id, request, app))
    hosted, stored = playing
    # A phone acts only as its own seat, and only in the match on its own table.
    seat = recognise(request, stored, hosted).seat
    if seat is None:
        await require_table(viewer)
    event, after = _event_in(await json_fields(request), stored.match.game)
    source = Source("http" if seat is None else "phone")
    return result_of(
        await hosted.ask(lambda table: table.submit(match_id, event, source, after=after, seat=seat))
    )


@router.post("/matches/{match_id}/resume", responses=_problems(404, 409, 507))
async def resume_match(match_id: str, request: Request, app: TheApp, hosted: AtTable) -> Result:
    """Put a match that was set aside back on the table: the main one, or that of `?table=NAME`."""
    async with past_matches_of(request).turn:
        stored = await asyncio.to_thread(app.store.load, match_id)
    return result_of(await hosted.change_match(lambda table: table.resume(stored)))


def _event_in(fields: dict[str, Any], game: AnyGame) -> tuple[Event, int | None]:
    after = parsing.checked(_Sequenced, {"after": fields.pop("after", None)}).after
    return parsing.parse_event(game, fields), after


async def _add_to_past_match(match_id: str, request: Request, app: App) -> StoredMatch:
    """No loop owns it, so it is written through the database, which refuses if a table has taken it since."""
    summary = await asyncio.to_thread(app.store.summary, match_id)
    event, after = _event_in(await json_fields(request), summary.header.game)

    def add() -> StoredMatch:
        stored = app.store.load(match_id)
        try:
            if after not in (None, stored.match.seq):
                raise Refusal("stale")
            return app.store.append(stored, [event], Source("http"), table=None)
        except Refusal as refusal:
            raise Refused(stored.match, refusal) from refusal

    async with past_matches_of(request).turn:
        return await asyncio.to_thread(add)
