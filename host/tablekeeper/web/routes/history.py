"""The history's pages. Guests may read them, so they use public views only."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi import Path as InPath
from markupsafe import Markup

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.words import Text
from tablekeeper.records import bg_stats, history
from tablekeeper.records.history import Timeline
from tablekeeper.records.importing import Effect, describe_effect
from tablekeeper.records.notes import add_notes, delete_note, notes_of
from tablekeeper.records.parsing import LONGEST_NOTE
from tablekeeper.records.report import is_worth_telling, story_of
from tablekeeper.records.roster import Roster
from tablekeeper.records.selection import Selection, evening_of
from tablekeeper.records.store import StoredMatch, Summary
from tablekeeper.table.table import Table
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp, guest_of
from tablekeeper.web.failures import Failure, question
from tablekeeper.web.filters import Filtered, query_of
from tablekeeper.web.past_matches import InTurn, visible_summary
from tablekeeper.web.qr import as_svg
from tablekeeper.web.rendering import page, render
from tablekeeper.web.routes.virtual import prepare_virtual_match
from tablekeeper.web.score_chart import score_chart
from tablekeeper.web.table_page import match_context, offers_context
from tablekeeper.web.viewer import Viewer, Viewing, require_guest

MATCHES_A_PAGE = 20
_ENTRIES_EITHER_SIDE = 4

router = APIRouter(prefix="/history", include_in_schema=False)
open_router = APIRouter(prefix="/history", include_in_schema=False, dependencies=[Depends(require_guest)])


class _RematchForm(Form):
    sure: bool = False


class _RemovalForm(Form):
    removed: bool


class _NoteForm(Form):
    text: str


@open_router.get("")
def matches_page(
    app: TheApp,
    hosted: AtTable,
    viewer: Viewing,
    selection: Filtered,
    up_to: Annotated[int | None, Query(ge=1, lt=2**63)] = None,
    removed: bool = False,
) -> Response:
    roster = Roster(app.store.database)
    selection = replace(selection, removed=removed and viewer.is_table)
    listed = app.store.listing(MATCHES_A_PAGE + 1, selection, up_to=up_to)
    return page(
        "history/matches.html",
        viewer,
        summaries=[
            roster.as_known(each) if isinstance(each, Summary) else each for each in listed[:MATCHES_A_PAGE]
        ],
        older_id=listed[-1].id if len(listed) > MATCHES_A_PAGE else None,
        is_newest=up_to is None,
        has_removed=viewer.is_table and bool(app.store.listing(1, Selection(removed=True))),
        selection=selection,
        query=partial(query_of, selection),
        everyone=roster.everyone(),
        evening_of=evening_of,
        reported={
            evening_of(each.started_at)
            for each in listed
            if isinstance(each, Summary) and is_worth_telling(each)
        },
        in_play=hosted.unfinished,
        tables_by_match=app.tables_by_match(),
    )


@open_router.get("/matches/{match_id}")
def match_page(
    match_id: str,
    request: Request,
    past: InTurn,
    app: TheApp,
    hosted: AtTable,
    viewer: Viewing,
    imported: Effect | None = None,
    skipped: int = 0,
) -> Response:
    roster = Roster(app.store.database)
    as_typed = visible_summary(app, match_id, viewer)
    summary = roster.as_known(as_typed)
    timeline = past.timeline(match_id)
    match = timeline.match
    sheet = match.game.sheet(match.state)
    finished = match.outcome.finished
    loggable = viewer.is_table and summary.counts
    link = bg_stats.play_link(summary, timeline.minutes) if loggable else None
    pictured = app.store.picture_seqs(match_id) if viewer.is_table else []
    return page(
        "history/match.html",
        viewer,
        match.game,
        summary=summary,
        players=summary.header.players,
        seated=roster.seated_in(summary),
        typed_names=as_typed.header.players,
        story=story_of(match, summary.header.players) if finished else [],
        notes=notes_of(app.store.database, match_id),
        may_write=_may_write(request, app, hosted, viewer, as_typed),
        longest_note=LONGEST_NOTE,
        outcome=match.outcome,
        **offers_context(match),
        sheet=sheet,
        chart=score_chart(sheet) if sheet else None,
        fewest_wins=match.game.fewest_wins(summary.header.options),
        tallies=[tally for tally in match.game.tallies(match.state) if any(tally.tries)] if finished else [],
        remarks=match.game.remarks(match.state, summary.header.players),
        minutes=timeline.minutes,
        can_replay=bool(timeline.moments) and _may_replay(timeline, viewer),
        pictured=[moment for moment in timeline.moments if moment.entry.seq in pictured],
        bg_stats_link=link,
        bg_stats_code=as_svg(code) if link and (code := bg_stats.qr_code(link)) else None,
        in_play=hosted.unfinished,
        tables_by_match=app.tables_by_match(),
        news=describe_effect(imported, skipped) if imported else None,
    )


@open_router.get("/matches/{match_id}/replay")
def replay_page(match_id: str, past: InTurn, app: TheApp, viewer: Viewing, step: int = 1) -> Response:
    summary = visible_summary(app, match_id, viewer)
    timeline = past.timeline(match_id)
    if not _may_replay(timeline, viewer):
        raise Failure(
            403, "not_finished", Text("Until a match is finished, only the table's screen replays it.")
        )
    last = len(timeline.moments)
    step = min(max(step, 0), last)
    first_shown = max(min(step - 1 - _ENTRIES_EITHER_SIDE, last - 1 - 2 * _ENTRIES_EITHER_SIDE), 0)
    return page(
        "history/replay.html",
        viewer,
        timeline.summary.header.game,
        summary=summary,
        step=step,
        last=last,
        moment=timeline.moments[step - 1] if step else None,
        nearby=timeline.moments[first_shown : first_shown + 2 * _ENTRIES_EITHER_SIDE + 1],
        board=_board(timeline, step, viewer),
        has_picture=viewer.is_table and step in app.store.picture_seqs(match_id),
        source_words=_source_words,
    )


@router.post("/matches/{match_id}/rematch")
async def rematch(
    match_id: str, app: TheApp, hosted: AtTable, form: _RematchForm | None = None
) -> dict[str, str]:
    """The same players in the same seats, with the same options, and of the same kind."""
    earlier = await asyncio.to_thread(
        lambda: Roster(app.store.database).as_known(app.store.summary(match_id))
    )
    if earlier.bench:
        await prepare_virtual_match(hosted)

    def start_once(table: Table) -> StoredMatch:
        """A double tap, or a tap on each of two screens, starts one match."""
        on_table = table.snapshot.stored
        if on_table and on_table.match.seq == 0 and on_table.match.header == earlier.header:
            return on_table
        is_live = on_table and on_table.match.seq > 0 and not on_table.match.outcome.finished
        if is_live and not (form and form.sure):
            raise question(
                Text(
                    "Another match is being played. Set it aside, and start the rematch? "
                    "It can be resumed from the history."
                )
            )
        return table.start(earlier.header, bench=earlier.bench)

    await hosted.change_match(start_once)
    return {"go": "/"}


@router.post("/matches/{match_id}/removal")
def remove_or_bring_back(match_id: str, form: _RemovalForm, app: TheApp) -> None:
    app.store.set_removed(match_id, removed=form.removed)


@open_router.post("/matches/{match_id}/notes")
def add_note(
    match_id: str, form: _NoteForm, request: Request, app: TheApp, hosted: AtTable, viewer: Viewing
) -> None:
    if not _may_write(request, app, hosted, viewer, visible_summary(app, match_id, viewer)):
        raise Failure(
            403, "not_a_player", Text("Only this match's players and the table's screen can add a note.")
        )
    with app.store.database.transaction() as connection:
        add_notes(connection, match_id, [form.text])


@router.post("/matches/{match_id}/notes/{note_id}/delete")
def remove_note(match_id: str, note_id: Annotated[int, InPath(ge=1, lt=2**63)], app: TheApp) -> None:
    with app.store.database.transaction() as connection:
        delete_note(connection, match_id, note_id)


def _may_write(request: Request, app: App, hosted: HostedTable, viewer: Viewer, summary: Summary) -> bool:
    known = (name for player in Roster(app.store.database).seated_in(summary) for name in player.all_names)
    return viewer.is_table or hosted.seats.goes_by(
        guest_of(request, hosted), (*summary.header.players, *known)
    )


def _may_replay(timeline: Timeline, viewer: Viewer) -> bool:
    # During a match, a replay on one's own phone would be a perfect memory of what has been turned over.
    return viewer.is_table or timeline.match.outcome.finished


def _board(timeline: Timeline, step: int, viewer: Viewer) -> Markup:
    """The game's own board, as an onlooker saw it: with no controls, no seat and no devices."""
    match = timeline.at(step)
    onlooker = replace(viewer, is_table=False, is_guest=False, seat=None)
    unattended = {"panels": (), "has_reader": False, "virtual": None, "piles": ()}
    context = match_context(match, match.game.idle) | unattended | {"match_id": timeline.summary.id}
    return Markup(render(f"{match.game.name}/board.html", onlooker, match.game, **context))


def _source_words(source: str) -> Text:
    name = source.removeprefix("bench ")
    words = {
        "reader": Text("the card reader"),
        "panel": Text("the buttons"),
        "camera": Text("the camera"),
        "http": Text("the table's screen or a program"),
        "phone": Text("a player's phone"),
        "player": Text("a virtual player"),
        "bot": Text("a bot"),
        history.IMPORT_SOURCE: Text("an imported transcript"),
    }.get(name, Text("{name}", name=name))
    return words if name == source else Text("{source} (simulated)", source=words)
