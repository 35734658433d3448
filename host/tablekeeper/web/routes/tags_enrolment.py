"""Enrolment on the page."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from tablekeeper.app.assembly import App
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.enrolment import Enrolment
from tablekeeper.tags.enrolment_modes import AnyOrder, InOrder, RollCall
from tablekeeper.tags.inspection import LotTest
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.routes.tags import Chosen, Session
from tablekeeper.web.viewer import Viewing

_WEAK_ANSWER_RATE = 0.5

router = APIRouter(prefix="/tags/enrol", include_in_schema=False)


class _StartForm(Form):
    way: Literal["order", "any", "count", "replace", "add"]
    test: bool = False
    several: bool = False
    card: str = ""
    uid: str | None = None


class _ActionForm(Form):
    do: Literal["back", "skip", "accept", "silence", "name", "ignore"]
    topic: str
    card: str = ""


class _HandForm(Form):
    sticker: Literal["new", "enrolled", "weak", "phone"]


@router.get("")
def enrolment_page(session: Session, viewer: Viewing) -> Response:
    """The page fetches itself again and again, which also keeps its hold on the pad."""
    session.heard_from_the_page()
    if (enrolment := session.enrolment) is None:
        return RedirectResponse("/tags", 303)
    deck = enrolment.deck
    pad = session.pad
    return page(
        "tags/enrol.html",
        viewer,
        deck.game,
        session=session,
        enrolment=enrolment,
        options=deck.options,
        is_roll_call=isinstance(enrolment, RollCall),
        is_whole_deck=not isinstance(enrolment, InOrder) or enrolment.is_whole_deck,
        reader=pad.watch.health if pad else None,
    )


@router.post("/start")
def start(form: _StartForm, chosen: Chosen, session: Session, app: TheApp) -> dict[str, str]:
    session.start(_enrolment(form, chosen.deck, app), f"/tags?{chosen.query()}")
    return {"go": "/tags/enrol"}


@router.post("/act")
def act(form: _ActionForm, session: Session) -> None:
    session.act(form.topic, partial(_obey, form))


@router.post("/pause")
def pause(session: Session) -> None:
    session.pause()


@router.post("/resume")
def resume(session: Session) -> None:
    session.listen()


@router.post("/hand")
def simulated_hand(form: _HandForm, session: Session) -> None:
    sticker = form.sticker
    enrolment = session.enrolment
    if session.hand is None:
        raise Failure(409, "no_bench", Text("Simulated stickers need: tablekeeper serve --bench"))
    uid = None
    if sticker == "enrolled":
        unseen = enrolment.unseen() if isinstance(enrolment, RollCall) else []
        if not (tags := unseen or session.book.all()):
            raise Failure(409, "no_tag", Text("No tag is enrolled yet. Touch a new sticker first."))
        uid = tags[0].uid
    session.hand.touch(uid, _WEAK_ANSWER_RATE if sticker == "weak" else 1.0, changes_uid=sticker == "phone")


def _enrolment(form: _StartForm, deck: Deck, app: App) -> Enrolment:
    lot = LotTest(app.clock, app.settings.current.jig.reference_uid) if form.test else None
    match form.way:
        case "order":
            return InOrder(deck, lot, form.several)
        case "any":
            return AnyOrder(deck, lot, form.several)
        case "count":
            return RollCall(deck, lot)
    card = deck.find_card(form.card)
    if form.uid not in (None, *deck.uids_of(card)):
        raise InputError(Text("The page had moved on, so nothing was done. Look again."))
    return InOrder(deck, lot, several=form.way == "add", cards=[card], old_uid=form.uid)


def _obey(form: _ActionForm, enrolment: Enrolment) -> None:
    match form.do, enrolment:
        case "back", _:
            enrolment.back()
        case "accept", _:
            enrolment.accept_offer()
        case "silence", _:
            enrolment.report_silence()
        case "skip", InOrder() | AnyOrder() as way:
            way.skip()
        case "name", AnyOrder() as any_order:
            any_order.name(enrolment.deck.find_card(form.card))
        case "ignore", AnyOrder() as any_order:
            any_order.ignore()
