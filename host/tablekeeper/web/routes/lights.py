"""The page for the lights and the buzzer: their settings, and the guides that make a layout."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.devices.lights.guide import Guide, path_guide, ring_guide, seats_guide
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.editions.document import Edition
from tablekeeper.editions.likeliest import editions_of
from tablekeeper.games import all_games
from tablekeeper.table.device_ids import LIGHTS
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.lights import LightSession
from tablekeeper.web.viewer import Viewing

router = APIRouter(include_in_schema=False)


class _GuideForm(Form):
    guide: Literal["ring", "seats", "path"]
    players: int = Field(default=4, ge=2, le=10)
    # By its place in the page's list.
    edition: int = Field(default=0, ge=0)


class _PressForm(Form):
    button: str


class _SettingsForm(Form):
    lights: dict[Literal["led_count", "brightness"], Any]
    mute: bool


Session = Annotated[LightSession, table_session(LightSession)]


def _editions(app: App) -> list[Edition]:
    return [each for game in all_games().values() if game.landmarks for each in editions_of(app.store, game)]


def _link(hosted: HostedTable) -> LedLink:
    link = hosted.devices.lights
    if link is None:
        raise Failure(409, "no_lights", Text("No lights are set up. Turn them on in the set-up first."))
    return link


@router.get("/lights")
def lights_page(app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    return page(
        "lights/page.html",
        viewer,
        settings=hosted.settings.current.lights,
        mute=hosted.settings.current.panel.mute,
        editions=_editions(app),
        has_lights=hosted.devices.lights is not None,
        simulated=hosted.supervisor.is_simulating,
    )


@router.get("/page/lights/guide")
async def guide_step(session: Session, hosted: AtTable, viewer: Viewing) -> Response:
    await hosted.ask(session.attend)
    trouble = [known for known in hosted.loop.snapshot.health if known.device == LIGHTS and not known.ok]
    return page(
        "lights/guide.html",
        viewer,
        guide=session.guide,
        problem=session.problem,
        saved=session.saved,
        trouble=trouble,
    )


@router.post("/page/lights/begin")
def begin(form: _GuideForm, session: Session, app: TheApp, hosted: AtTable) -> None:
    _link(hosted)
    guide = _chosen_guide(form, hosted.settings.current.lights, _editions(app))
    hosted.loop.call(lambda table: session.begin(table, guide)).result()


def _chosen_guide(form: _GuideForm, settings: LightSettings, editions: list[Edition]) -> Guide:
    if not settings.leds("strip" if form.guide == "path" else "ring"):
        raise InputError(Text("The settings leave no LEDs for that. Check the number of LEDs."))
    if form.guide != "path":
        return ring_guide(settings) if form.guide == "ring" else seats_guide(settings, form.players)
    for edition in editions[form.edition :]:
        if landmarks := edition.game.landmarks:
            return path_guide(settings, landmarks.spaces(edition.record))
    raise InputError(Text("That edition is gone. Load the page again."))


@router.post("/page/lights/press")
async def press(form: _PressForm, session: Session, hosted: AtTable) -> None:
    await hosted.ask(lambda table: session.tap(table, form.button))


@router.post("/page/lights/end")
async def end(session: Session, hosted: AtTable) -> None:
    await hosted.ask(lambda _: session.end())


@router.post("/page/lights/test")
def self_test(hosted: AtTable) -> None:
    _link(hosted).self_test()


@router.post("/page/lights/reset")
def reset_layout(hosted: AtTable) -> dict[str, str]:
    settings = hosted.settings.save("lights", {"layout": None}).lights
    if lights := hosted.devices.lights:
        lights.configure(settings)
    return {"go": "/lights"}


@router.post("/page/lights/settings")
def save_settings(form: _SettingsForm, hosted: AtTable) -> dict[str, str]:
    devices = hosted.devices
    settings = hosted.settings.save("lights", {str(key): value for key, value in form.lights.items()}).lights
    hosted.settings.save("panel", {"mute": form.mute})
    if devices.lights:
        devices.lights.configure(settings)
    if devices.panel:
        devices.panel.muted = form.mute
    return {"go": "/lights"}


@router.get("/page/lights/bench")
def bench_strip(hosted: AtTable) -> dict[str, object]:
    """What the firmware on the bench last sent out, with the dimming undone so that a screen can show it."""
    board = hosted.virtual.rig.board if hosted.supervisor.is_simulating else None
    settings = hosted.settings.current.lights
    if board is None:
        return {"colours": [], "ring": [], "strip": []}
    colours = [
        "#" + bytes(min(round(part / settings.brightness), 255) for part in colour).hex()
        for colour in board.colours(settings.led_count)
    ]
    return {"colours": colours, "ring": settings.leds("ring"), "strip": settings.leds("strip")}
