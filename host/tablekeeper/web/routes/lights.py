"""The page for the lights and the buzzer: their settings, and the guides that make a layout."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.lights import LedLink, LightSettings
from tablekeeper.devices.lights.guide import Guide, path_guide, ring_guide, seats_guide
from tablekeeper.devices.panel import PanelSettings
from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition, default_edition, games_with_editions
from tablekeeper.games.values import Record
from tablekeeper.records import parsing
from tablekeeper.web.bodies import Fields
from tablekeeper.web.desks import one_desk
from tablekeeper.web.failures import Failure
from tablekeeper.web.light_desk import LightDesk
from tablekeeper.web.rendering import page
from tablekeeper.web.services import Served, Services
from tablekeeper.web.viewer import Viewing

router = APIRouter(include_in_schema=False)


class _GuideForm(Record):
    guide: Literal["ring", "seats", "path"]
    players: int = Field(default=4, ge=2, le=10)
    # By its place in the page's list.
    edition: int = Field(default=0, ge=0)


class _PressForm(Record):
    button: str


class _SettingsForm(Record):
    lights: dict[Literal["led_count", "brightness"], Any]
    mute: bool


Desk = Annotated[LightDesk, one_desk(LightDesk)]


def _editions() -> list[Edition]:
    saved = [found.edition for found in shelf.saved_editions() if found.edition]
    editions = [*saved, *(default_edition(game.name) for game in games_with_editions())]
    return [edition for edition in editions if edition.game.landmarks]


def _link(services: Services) -> LedLink:
    if services.devices.lights is None:
        raise Failure(409, "no_lights", Text("No lights are set up. Turn them on in the set-up first."))
    return services.devices.lights


@router.get("/lights")
def lights_page(services: Served, viewer: Viewing) -> Response:
    return page(
        "lights/page.html",
        viewer,
        settings=read_section("lights", LightSettings),
        mute=read_section("panel", PanelSettings).mute,
        editions=_editions(),
        has_lights=services.devices.lights is not None,
        simulated=services.virtual.is_open,
    )


@router.get("/page/lights/guide")
def guide_step(desk: Desk, services: Served, viewer: Viewing) -> Response:
    desk.attend()
    trouble = [known for known in services.loop.snapshot.health if known.device == "lights" and not known.ok]
    return page(
        "lights/guide.html", viewer, guide=desk.guide, problem=desk.problem, saved=desk.saved, trouble=trouble
    )


@router.post("/page/lights/begin")
def begin(fields: Fields, desk: Desk, services: Served) -> None:
    _link(services)
    desk.begin(_chosen_guide(parsing.checked(_GuideForm, fields), read_section("lights", LightSettings)))


def _chosen_guide(form: _GuideForm, settings: LightSettings) -> Guide:
    if not settings.leds("strip" if form.guide == "path" else "ring"):
        raise InputError(Text("The settings leave no LEDs for that. Check the number of LEDs."))
    if form.guide != "path":
        return ring_guide(settings) if form.guide == "ring" else seats_guide(settings, form.players)
    for edition in _editions()[form.edition :]:
        if landmarks := edition.game.landmarks:
            return path_guide(settings, landmarks.spaces(edition.record))
    raise InputError(Text("That edition is gone. Load the page again."))


@router.post("/page/lights/press")
def press(fields: Fields, desk: Desk) -> None:
    desk.press(parsing.checked(_PressForm, fields).button)


@router.post("/page/lights/end")
def end(desk: Desk) -> None:
    desk.end()


@router.post("/page/lights/test")
def self_test(services: Served) -> None:
    _link(services).self_test()


@router.post("/page/lights/settings")
def save_settings(fields: Fields, services: Served) -> dict[str, str]:
    form, devices = parsing.checked(_SettingsForm, fields), services.devices
    settings = save_section("lights", LightSettings, {str(key): value for key, value in form.lights.items()})
    save_section("panel", PanelSettings, {"mute": form.mute})
    if devices.lights:
        devices.lights.configure(settings)
    if devices.panel:
        devices.panel.muted = form.mute
    return {"go": "/lights"}


@router.get("/page/lights/bench")
def bench_strip(services: Served) -> dict[str, object]:
    """What the firmware on the bench last sent out, with the dimming undone so that a screen can show it."""
    board, settings = services.virtual.rig.board, read_section("lights", LightSettings)
    if board is None or not services.virtual.is_open:
        return {"colours": [], "ring": [], "strip": []}
    colours = [
        "#" + bytes(min(round(part / settings.brightness), 255) for part in colour).hex()
        for colour in board.colours(settings.led_count)
    ]
    return {"colours": colours, "ring": settings.leds("ring"), "strip": settings.leds("strip")}
