"""What the table's templates are given. The state itself is never among it."""

from typing import Any

from tablekeeper.app.addresses import invitation
from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Offer
from tablekeeper.records.match import Match
from tablekeeper.table.arrivals import UnknownTag, WhichFirst
from tablekeeper.table.device_ids import PANEL, seat_of
from tablekeeper.table.seat_play import MatsView
from tablekeeper.table.signals import markers_of
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.ending import ending_of
from tablekeeper.web.mats_words import mats_trouble
from tablekeeper.web.qr import qr_svg
from tablekeeper.web.rendering import render
from tablekeeper.web.viewer import Viewer


def match_context(match: Match, pending: object, seat: int | None = None) -> dict[str, Any]:
    return {
        "view": match.game.view(match.state, pending, seat),
        "players": match.header.players,
        "options": match.header.options,
        "outcome": match.outcome,
        "ending": ending_of(match),
        "remarks": match.game.remarks(match.state, match.header.players),
        "seq": match.seq,
        "own_seat": seat,
        "offers": _offers(match.game, match.state),
        # As for a page that is no live table's.
        "own_pile": None,
        "has_panel": False,
        "by_seat": False,
        "mats": MatsView(),
    }


def offers_context(match: Match) -> dict[str, Any]:
    """What can be done about the match's length, and what was, if that is its last entry."""
    step = match.last_step
    was_offered = step and any(offer.event == step.event for offer in _offers(match.game, step.before))
    return {
        "offers": _offers(match.game, match.state),
        "accepted_offer": match.describe_last() if was_offered else None,
        "seq": match.seq,
    }


def _offers(game: AnyGame, state: object) -> list[Offer]:
    return [offer for offer in game.offers(state) if not offer.is_on_board]


def render_live(app: App, hosted: HostedTable, snapshot: Snapshot, viewer: Viewer) -> str:
    """The part of the page that is pushed, whole, after every change."""
    stored = snapshot.stored
    question = snapshot.question
    if stored is None:
        return render("no_match.html", viewer)
    match = stored.match
    virtual = hosted.virtual if hosted.supervisor.is_simulating else None
    piles = match.game.piles(match.state, snapshot.pending, stored.uuid) if virtual else ()
    own_piles = (pile for pile in piles if pile.owner == viewer.seat and pile.cards)
    devices = {
        "own_pile": next(own_piles, None),
        "has_panel": snapshot.has_working(PANEL),
        "by_seat": snapshot.mats is not None,
        "mats": snapshot.mats or MatsView(),
    }
    link = (
        invitation("join", hosted.seats.joining.code(), viewer.port) if app.lan and viewer.is_table else None
    )
    return render(
        "live.html",
        viewer,
        match.game,
        **match_context(match, snapshot.pending, viewer.seat) | devices,
        match_id=stored.id,
        bench=stored.bench,
        seats_taken=hosted.seats.taken(stored),
        seats_asked=hosted.seats.askers(stored) if viewer.is_table else (),
        has_unlit_light=viewer.is_table and _has_unlit_light(hosted, snapshot),
        invitation=qr_svg(link) if link else None,
        notice=snapshot.notice,
        mats_trouble=mats_trouble(snapshot.mats, match.header.players),
        unknown_tag=question if isinstance(question, UnknownTag) else None,
        naming=snapshot.naming if viewer.is_table else None,
        which_first=question if isinstance(question, WhichFirst) else None,
        health=[each for each in snapshot.health_for_play if seat_of(each.device) is None],
        seat_health={
            seat: each for each in snapshot.health_for_play if (seat := seat_of(each.device)) is not None
        },
        camera=snapshot.camera,
        has_reader=snapshot.has_pad,
        last_event=match.describe_last(),
        undo_asks=match.undo_passes_reveal(),
        offer=snapshot.offer,
        virtual=virtual if viewer.is_table else None,
        piles=piles if viewer.is_table else (),
    )


def _has_unlit_light(hosted: HostedTable, snapshot: Snapshot) -> bool:
    """Whether the game points at a space that the strip does not reach. A ring alone reaches none."""
    lights = hosted.settings.current.lights
    if hosted.devices.lights is None or not lights.leds("strip"):
        return False
    return any(
        each.place.startswith("space:") and not lights.leds(each.place) for each in markers_of(snapshot)
    )
