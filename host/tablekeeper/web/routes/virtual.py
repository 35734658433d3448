"""Hands on the virtual table."""

import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.nfc.uid import parse_uid
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.web.bodies import Fields
from tablekeeper.web.failures import Failure
from tablekeeper.web.routes.touches import on_table
from tablekeeper.web.services import Served, Services
from tablekeeper.web.virtual_table import VirtualTable

WATCHING_PAUSE_S = 0.9

router = APIRouter(prefix="/page/virtual", include_in_schema=False)


class _TouchForm(Record):
    cards: tuple[str, ...] = Field(default=(), max_length=10)
    uids: tuple[str, ...] = Field(default=(), max_length=10)
    # A pile by its place, so that the page need not be told a face-down card.
    top_of: int | None = Field(default=None, ge=0)


class _PressForm(Record):
    button: Literal["ball", "cube", "cone", "star", "up", "down", "ok", "undo"]


class _PlugForm(Record):
    device: Literal["reader", "lights", "camera"]
    plugged_in: bool


class _PlayForm(Record):
    pause_s: float = Field(default=WATCHING_PAUSE_S, ge=0, le=10)


def require_virtual(services: Services) -> VirtualTable:
    if not services.virtual.is_offered:
        text = Text(
            "Real devices are set up here. For the virtual table, start with: tablekeeper serve --bench"
        )
        raise Failure(409, "no_virtual_table", text)
    return services.virtual


async def virtual_for_a_match(services: Services) -> VirtualTable:
    """The table opens only once the match is seated, when it is too late to say that it cannot."""
    virtual = require_virtual(services)
    if not virtual.is_open:
        await asyncio.to_thread(virtual.rig.hardware)
    return virtual


def open_virtual(services: Services) -> VirtualTable:
    virtual = require_virtual(services)
    if not virtual.is_open:
        raise Failure(409, "real_match", Text("This is a real match. Start another on the virtual table."))
    return virtual


@router.post("/touch")
async def touch(fields: Fields, services: Served) -> None:
    form, stored = parsing.checked(_TouchForm, fields), on_table(services)
    game, cards = stored.match.game, list(form.cards)
    if form.top_of is not None:
        piles = game.piles(stored.match.state, services.loop.snapshot.pending, stored.uuid)
        cards += [card for pile in piles[form.top_of : form.top_of + 1] for card in pile.cards[:1]]
    if not set(cards) <= set(game.cards(stored.match.header.options)):
        raise InputError(Text("This game has no such card. Choose another."))
    open_virtual(services).rig.touch(game.name, cards, [parse_uid(uid) for uid in form.uids])


@router.post("/press")
def press(fields: Fields, services: Served) -> None:
    open_virtual(services).rig.press(parsing.checked(_PressForm, fields).button)


@router.post("/plug")
def plug(fields: Fields, services: Served) -> None:
    """Pulls a simulated device's plug, or puts it back."""
    form, rig = parsing.checked(_PlugForm, fields), open_virtual(services).rig
    if form.device == "reader":
        rig.pad.chip.faults.bus_reads = None if form.plugged_in else 0xFF
    elif form.device == "camera":
        rig.room.fault = "none" if form.plugged_in else "unplugged"
    elif rig.board:
        (rig.board.replug if form.plugged_in else rig.board.unplug)()


@router.post("/play")
def play(fields: Fields, services: Served) -> None:
    open_virtual(services).play(on_table(services).id, parsing.checked(_PlayForm, fields).pause_s)


@router.post("/pause")
def pause(services: Served) -> None:
    open_virtual(services).pause()
