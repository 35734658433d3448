"""What the stage's templates are given. It is the same for every viewer, since anyone may be in the room."""

from dataclasses import replace

from tablekeeper.app.addresses import invitation
from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.stage_choices import shown_on_stage
from tablekeeper.delivery.watcher import request_of
from tablekeeper.records.match import Match
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.mats_words import dead_reader, mats_trouble
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import render
from tablekeeper.web.table_page import match_context
from tablekeeper.web.viewer import Viewer


def as_onlooker(viewer: Viewer) -> Viewer:
    return replace(viewer, is_table=False, is_guest=False, seat=None, is_asking=False, trouble=None)


def is_between_matches(snapshot: Snapshot) -> bool:
    match = snapshot.stored.match if snapshot.stored else None
    return match is None or match.seq == 0 or match.outcome.finished


def shows_camera(app: App, hosted: HostedTable, snapshot: Snapshot) -> bool:
    """Only during a carry, and only if the table allows it."""
    request = request_of(snapshot.stored) if snapshot.stored else None
    is_watching = snapshot.camera is not None and snapshot.camera.is_watching
    is_carrying = request is not None and request.stage == "in_carry"
    return is_watching and is_carrying and "camera" in shown_on_stage(app.access, hosted.name)


def _fall(match: Match, snapshot: Snapshot) -> int | None:
    """The number of the delivery that has just failed, or that the camera thinks has."""
    judged = sum(row.ok is not None for row in match.game.sheet(match.state)) if match.game.camera else 0
    if snapshot.camera and snapshot.camera.proposal is False:
        return judged + 1
    step = match.last_step
    return (
        judged if step and match.game.camera and match.game.camera.verdict_in(step.event) is False else None
    )


def render_stage(app: App, hosted: HostedTable, snapshot: Snapshot, viewer: Viewer) -> str:
    extras = shown_on_stage(app.access, hosted.name) if is_between_matches(snapshot) else frozenset()
    link = (
        invitation("join", hosted.seats.joining.code(), viewer.port) if app.lan and "code" in extras else None
    )
    interval = {"invitation": link and qr_svg(link), "shows_results": "results" in extras}
    if (stored := snapshot.stored) is None:
        return render("stage/waiting.html", viewer, **interval)
    match = stored.match
    game = match.game
    step = match.last_step
    seat_readers = {"by_seat": True, "mats": snapshot.mats} if snapshot.mats else {}
    return render(
        "stage/live.html",
        viewer,
        game,
        **match_context(match, snapshot.pending) | seat_readers,
        **interval,
        match_id=stored.id,
        bench=stored.bench,
        notice=snapshot.notice,
        mats_trouble=mats_trouble(snapshot.mats, match.header.players),
        dead_reader=dead_reader(snapshot.mats, match.header.players),
        faults=[health for health in snapshot.health_for_play if not health.ok],
        has_reader=snapshot.has_pad,
        camera=snapshot.camera,
        shows_camera=shows_camera(app, hosted, snapshot),
        fall=_fall(match, snapshot),
        last_event=match.describe_last(),
        # The event itself may hold a secret, so only its kind is given, with the public view before it.
        last_do=step.event.do if step else None,
        before=game.view(step.before, game.idle, None) if step else None,
    )
