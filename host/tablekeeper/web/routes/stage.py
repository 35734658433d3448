"""The stage, the voice, and the table's choices for both."""

import asyncio
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.sse import EventSourceResponse
from markupsafe import Markup

from tablekeeper.app.addresses import lan_url
from tablekeeper.app.stage_choices import Extra, show_on_stage, shown_on_stage
from tablekeeper.core.words import Text
from tablekeeper.records.readings import readings_of, set_reading
from tablekeeper.records.roster import Roster
from tablekeeper.records.selection import Selection, evening_of
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.camera import picture
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.live import LivePage
from tablekeeper.web.sessions.voice import Voice
from tablekeeper.web.stage_page import as_onlooker, render_stage, shows_camera
from tablekeeper.web.viewer import Viewer, Viewing
from tablekeeper.web.which_table import at_table

router = APIRouter(include_in_schema=False)
open_router = APIRouter(include_in_schema=False)

_MOST_RESULTS = 6


class _ExtrasForm(Form):
    camera: bool = False
    results: bool = False
    code: bool = False


class _ReadingForm(Form):
    name: str
    reading: str = ""


class _LiveStage(LivePage):
    def _as_drawn_for(self, viewer: Viewer) -> Viewer:
        return as_onlooker(viewer)

    def _html(self, snapshot: Snapshot, viewer: Viewer) -> str:
        return render_stage(self._app, self._hosted, snapshot, viewer)


def _not_allowed() -> Failure:
    return Failure(403, "not_paired", Text("The table's screen has not let the stage show that."))


@open_router.get("/stage")
def stage_page(app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    onlooker = as_onlooker(viewer)
    live = render_stage(app, hosted, hosted.loop.snapshot, onlooker)
    return page("stage/page.html", onlooker, live=Markup(live))


@open_router.get("/page/stage/stream")
async def stream(request: Request, live: Annotated[LivePage, table_session(_LiveStage)]) -> Response:
    return EventSourceResponse(live.updates(request))


@open_router.get("/page/stage/picture.jpg")
def carry_picture(app: TheApp, hosted: AtTable, _: Viewing) -> Response:
    if not shows_camera(app, hosted, hosted.loop.snapshot):
        raise _not_allowed()
    return picture(hosted)


@open_router.get("/page/stage/tonight")
def tonights_results(app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    if "results" not in shown_on_stage(app.access, hosted.name):
        raise _not_allowed()
    evening = evening_of(datetime.now(UTC))
    played = [each for each in app.store.summaries(selection=Selection(evening, evening)) if each.counts]
    roster = Roster(app.store.database)
    return page("stage/tonight.html", viewer, summaries=list(map(roster.as_known, played[:_MOST_RESULTS])))


@open_router.get("/page/stage/voice")
async def voice(
    viewer: Viewing,
    session: Annotated[Voice, table_session(Voice)],
    screen: Annotated[str, Query(max_length=40)],
    full: bool = False,
    take: bool = False,
) -> Response:
    return EventSourceResponse(session.announcements(viewer, screen, full=full, take=take))


@router.get("/stage/choices")
def choices_page(app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    stored = hosted.loop.snapshot.stored
    seated = stored.match.header.players if stored else ()
    regulars = (player.name for player in Roster(app.store.database).regulars(30))
    names = list(dict.fromkeys([*seated, *regulars]))
    address = f"{lan_url(viewer.port)}/stage"
    return page(
        "stage/choices.html",
        viewer,
        address=(at_table(address, viewer.table) if viewer.table else address) if app.lan else None,
        extras=shown_on_stage(app.access, hosted.name),
        names=names,
        readings=readings_of(app.store.database, names),
    )


@router.post("/page/stage/extras")
async def choose_extras(form: _ExtrasForm, app: TheApp, hosted: AtTable) -> None:
    chosen: dict[Extra, bool] = {"camera": form.camera, "results": form.results, "code": form.code}
    await asyncio.to_thread(
        show_on_stage, app.access, hosted.name, [extra for extra in chosen if chosen[extra]]
    )
    hosted.changes.announce()


@router.post("/page/stage/reading")
def save_reading(form: _ReadingForm, app: TheApp) -> None:
    with app.store.database.transaction() as connection:
        set_reading(connection, form.name, form.reading)
