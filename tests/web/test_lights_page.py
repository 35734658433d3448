import pytest

from tablekeeper.app.settings_file import read_section
from tablekeeper.devices.lights.layout import Layout
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.table import leases
from tests.support.lights import lit
from tests.support.server import application, wait_until
from tests.support.xactika import header


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(leases, "PAGE_SILENCE_S", 600)
    with application(bench=True) as running:
        yield running


def begin(server, **form):
    assert server.client.post("/page/lights/begin", json=form).status_code == 200


def light_is_at(server):
    server.settled()
    assert server.devices.lights.wait_until_shown(30)
    (led,) = lit(server.rig.board.colours())
    return led


def point_at(server, *leds):
    """With the pad's own buttons, watching the strip."""
    for led in leds:
        while (now := light_is_at(server)) != led:
            server.rig.press("up" if now < led else "down")
        server.rig.press("ok")
    server.settled()


def step(server):
    return server.client.get("/page/lights/guide").text


def test_the_ring_guide_finds_the_first_seat_the_direction_and_the_buttons(server):
    server.start(header())
    begin(server, guide="ring")
    point_at(server, 10, 4, 1, 2, 3, 5)
    settings = read_section("lights", LightSettings)
    assert [settings.leds(place) for place in ("count:3", "seat:1/4", "button:3")] == [
        [10, 9, 8],
        [5, 4, 3],
        [5],
    ]
    assert "The layout is saved." in step(server)
    assert server.result("1")["seq"] == 0
    server.rig.press("ok")
    wait_until(lambda: lit(server.rig.board.colours()).keys() == {9, 10, 11} and server.result("1")["seq"])


def test_the_board_guide_asks_for_each_floor_and_spreads_the_steps_between(server):
    begin(server, guide="path")
    point_at(server, 26, 35)
    assert "Press OK when the light is at floor 2." in step(server)
    point_at(server, 40, 48, 58, 66, 78)
    settings = read_section("lights", LightSettings)
    assert [settings.leds(f"space:{space}") for space in (0, 1, 3, 4, 27)] == [[26], [29], [35], [36], [78]]


def test_an_impossible_layout_is_explained_and_can_be_put_right(server):
    begin(server, guide="seats", players=2)
    point_at(server, 3, 3)
    assert "give 2 different LEDs" in step(server)
    server.rig.press("undo")
    point_at(server, 2, 7)
    assert read_section("lights", LightSettings).leds("seat:1/2") == [7]


def test_a_forgotten_guide_gives_the_buttons_back(server, monkeypatch):
    monkeypatch.setattr(leases, "PAGE_SILENCE_S", 0.05)
    begin(server, guide="ring")
    wait_until(lambda: not server.settled().leases)
    assert read_section("lights", LightSettings) == LightSettings()


def test_the_buzzer_can_be_muted_and_a_wrong_setting_is_refused(server):
    saving = {"lights": {"led_count": 120, "brightness": 0.5}, "mute": True}
    assert server.client.post("/page/lights/settings", json=saving).status_code == 200
    server.start(header())
    server.rig.press("ball")
    wait_until(lambda: server.loop.snapshot.notice)
    assert server.rig.buttons.sounds() == []
    assert (
        server.client.post("/page/lights/settings", json={**saving, "lights": {"led_count": 5}}).status_code
        == 422
    )
    assert read_section("lights", LightSettings).led_count == 120


def test_without_lights_the_page_leads_to_the_set_up():
    with application() as server:
        assert 'href="/setup"' in server.client.get("/lights").text
        assert server.client.post("/page/lights/begin", json={"guide": "ring"}).json()["code"] == "no_lights"


def test_a_setting_that_toml_cannot_hold_is_refused_by_name(server):
    answer = server.client.post(
        "/page/lights/settings", json={"lights": {"brightness": [None]}, "mute": False}
    )
    assert answer.status_code == 422
    assert "lights.brightness" in answer.json()["message"]


def test_the_layout_is_reset_from_the_page(server):
    assert "reset-layout" not in server.client.get("/lights").text
    server.app.settings.save("lights", {"layout": Layout().with_anchors({0: 40, 2: 50}).as_settings()})
    assert "reset-layout" in server.client.get("/lights").text
    assert server.client.post("/page/lights/reset").status_code == 200
    assert read_section("lights", LightSettings).layout == Layout()
