"""What the table's templates are given. The state itself is never among it."""

from typing import Any

from tablekeeper.app.addresses import invitation
from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.records.match import Match
from tablekeeper.table.arrivals import UnknownTag, WhichFirst
from tablekeeper.table.device_ids import PAD
from tablekeeper.table.signals import markers_of
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import render
from tablekeeper.web.viewer import Viewer


def match_context(match: Match, pending: object, seat: int | None = None) -> dict[str, Any]:
    return {
        "view": match.game.view(match.state, pending, seat),
        "players": match.header.players,
        "options": match.header.options,
        "outcome": match.outcome,
        "remarks": match.game.remarks(match.state, match.header.players),
        "seq": match.seq,
        "own_seat": seat,
    }


def render_live(app: App, hosted: HostedTable, snapshot: Snapshot, viewer: Viewer) -> str:
    """The part of the page that is pushed, whole, after every change."""
    stored = snapshot.stored
    question = snapshot.question
    if stored is None:
        return render("no_match.html", viewer)
    match = stored.match
    virtual = hosted.virtual if hosted.supervisor.is_simulating and viewer.is_table else None
    link = (
        invitation("join", hosted.seats.joining.code(), viewer.port) if app.lan and viewer.is_table else None
    )
    return render(
        "live.html",
        viewer,
        match.game,
        **match_context(match, snapshot.pending, viewer.seat),
        match_id=stored.id,
        bench=stored.bench,
        seats_taken=hosted.seats.taken(stored),
        seats_asked=hosted.seats.askers(stored) if viewer.is_table else (),
        has_unlit_light=viewer.is_table and _has_unlit_light(hosted, snapshot),
        invitation=qr_svg(link) if link else None,
        notice=snapshot.notice,
        unknown_tag=question if isinstance(question, UnknownTag) else None,
        naming=snapshot.naming if viewer.is_table else None,
        which_first=question if isinstance(question, WhichFirst) else None,
        health=snapshot.health_for_play,
        camera=snapshot.camera,
        has_reader=snapshot.has_working(PAD),
        last_event=match.describe_last(),
        undo_asks=match.undo_passes_reveal(),
        virtual=virtual,
        piles=match.game.piles(match.state, snapshot.pending, stored.uuid) if virtual else (),
    )


def _has_unlit_light(hosted: HostedTable, snapshot: Snapshot) -> bool:
    """Whether the game points at a space that the strip does not reach. A ring alone reaches none."""
    lights = hosted.settings.current.lights
    if hosted.devices.lights is None or not lights.leds("strip"):
        return False
    return any(
        each.place.startswith("space:") and not lights.leds(each.place) for each in markers_of(snapshot)
    )
