"""Hands on the virtual table."""

import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.virtual_table import VirtualTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.games.values import Refusal
from tablekeeper.table.table import Refused
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, match_on
from tablekeeper.web.failures import Failure
from tablekeeper.web.routes.touches import ActingSeat

WATCHING_PAUSE_S = 0.9

router = APIRouter(prefix="/page/virtual", include_in_schema=False)
open_router = APIRouter(prefix="/page/virtual", include_in_schema=False)


class _TouchForm(Form):
    cards: tuple[str, ...] = Field(default=(), max_length=10)
    uids: tuple[str, ...] = Field(default=(), max_length=10)
    # A pile by its place, so that the page need not be told a face-down card.
    top_of: int | None = Field(default=None, ge=0)


class _OwnCardForm(Form):
    card: str


class _MatsForm(Form):
    wanted: bool


class _PressForm(Form):
    button: Literal["ball", "cube", "cone", "star", "up", "down", "ok", "undo", "more"]


class _PlugForm(Form):
    device: Literal["reader", "lights", "camera"]
    plugged_in: bool


class _PlayForm(Form):
    pause_s: float = Field(default=WATCHING_PAUSE_S, ge=0, le=10)


def require_virtual(hosted: HostedTable) -> VirtualTable:
    if not hosted.supervisor.offers_bench:
        text = Text(
            "Real devices are set up here. For the virtual table, start with: tablekeeper serve --bench"
        )
        raise Failure(409, "no_virtual_table", text)
    return hosted.virtual


async def prepare_virtual_match(hosted: HostedTable) -> None:
    """Its devices start only once the match is on the table, when it is too late to say that they cannot."""
    require_virtual(hosted)
    if not hosted.supervisor.is_simulating:
        await asyncio.to_thread(hosted.settings.reload)


def open_virtual(hosted: HostedTable) -> VirtualTable:
    virtual = require_virtual(hosted)
    if not hosted.supervisor.is_simulating:
        raise Failure(409, "real_match", Text("This is a real match. Start another on the virtual table."))
    return virtual


@router.post("/touch")
async def touch(form: _TouchForm, hosted: AtTable) -> None:
    stored = match_on(hosted)
    game = stored.match.game
    cards = list(form.cards)
    if form.top_of is not None:
        piles = game.piles(stored.match.state, hosted.loop.snapshot.pending, stored.uuid)
        cards += [card for pile in piles[form.top_of : form.top_of + 1] for card in pile.cards[:1]]
    if not set(cards) <= set(game.cards(stored.match.header.options)):
        raise InputError(Text("This game has no such card. Choose another."))
    if len(cards) == 1 and not form.uids:
        open_virtual(hosted).put_down(cards[0])
    else:
        open_virtual(hosted).rig.touch(game.name, cards, [parse_uid(uid) for uid in form.uids])


@open_router.post("/own")
async def play_own_card(form: _OwnCardForm, hosted: AtTable, seat: ActingSeat) -> None:
    """From a seated phone, a card of its virtual hand."""
    virtual = open_virtual(hosted)
    stored = match_on(hosted)
    piles = stored.match.game.piles(stored.match.state, hosted.loop.snapshot.pending, stored.uuid)
    if not any(pile.owner == seat and pile.is_due and form.card in pile.cards for pile in piles):
        raise Refused(stored.match, Refusal("not_your_move"))
    virtual.put_down(form.card)


@router.post("/mats")
async def use_mats(form: _MatsForm, hosted: AtTable) -> None:
    open_virtual(hosted).has_mats = form.wanted
    await asyncio.wrap_future(hosted.supervisor.settled())


@router.post("/press")
def press(form: _PressForm, hosted: AtTable) -> None:
    open_virtual(hosted).rig.press(form.button)


@router.post("/plug")
def plug(form: _PlugForm, hosted: AtTable) -> None:
    open_virtual(hosted).rig.plug(form.device, form.plugged_in)


@router.post("/play")
def play(form: _PlayForm, hosted: AtTable) -> None:
    open_virtual(hosted).play(match_on(hosted).id, form.pause_s)


@router.post("/pause")
def pause(hosted: AtTable) -> None:
    open_virtual(hosted).pause()
