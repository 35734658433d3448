"""What the table's templates are given. The state itself is never among it."""

from typing import Any

from fastapi import Request

from tablekeeper.records.match import Match
from tablekeeper.table.pad_line import UnknownTag, WhichFirst
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import render
from tablekeeper.web.services import Services
from tablekeeper.web.viewer import recognise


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


def render_live(request: Request, services: Services) -> str:
    """The part of the page that is pushed, whole, after every change."""
    snapshot = services.loop.snapshot
    stored, question = snapshot.stored, snapshot.question
    viewer = recognise(request, services, stored)
    if stored is None:
        return render("no_match.html", viewer)
    match = stored.match
    virtual = services.virtual if services.virtual.is_open and viewer.is_table else None
    inviting = services.lan and viewer.is_table
    return render(
        "live.html",
        viewer,
        match.game,
        **match_context(match, snapshot.pending, viewer.seat),
        match_id=stored.id,
        bench=stored.bench,
        seats_taken=services.access.taken(match.header.players),
        invitation=qr_svg(services.invitation("join", viewer.port)) if inviting else None,
        notice=snapshot.notice,
        unknown_tag=question if isinstance(question, UnknownTag) else None,
        which_first=question if isinstance(question, WhichFirst) else None,
        health=snapshot.health,
        camera=snapshot.camera,
        has_reader=snapshot.has_working("reader"),
        last_event=match.describe_last(),
        undo_asks=match.undo_passes_reveal(),
        virtual=virtual,
        piles=match.game.piles(match.state, snapshot.pending, stored.uuid) if virtual else (),
    )
