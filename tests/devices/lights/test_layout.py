import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.app.settings_file import read_section, save_section
from tablekeeper.core.errors import InputError
from tablekeeper.devices.lights.layout import Layout
from tablekeeper.devices.lights.markers import Marker
from tablekeeper.devices.lights.settings import LightSettings

DEFAULT = LightSettings()


@pytest.mark.parametrize(
    ("place", "leds"),
    [
        ("space:0", [24]),
        ("space:29", [82]),
        ("space:30", []),
        ("seat:0/4", [23, 0, 1]),
        ("seat:3/4", [17, 18, 19]),
        ("seat:3/10", [7]),
        ("seat:4/4", []),
        ("count:0", []),
        ("count:3", [0, 1, 2]),
        ("count:99", list(range(24))),
        ("button:0", [3]),
        ("button:3", [21]),
        ("ring", list(range(24))),
        ("strip", list(range(24, 84))),
        ("all", list(range(84))),
        ("led:83", [83]),
        ("led:84", []),
    ],
)
def test_default_places(place, leds):
    assert DEFAULT.leds(place) == leds


@pytest.mark.parametrize("ring_count", [12, 16, 24, 60])
@pytest.mark.parametrize("players", range(2, 11))
def test_no_two_seats_share_an_led(ring_count, players):
    layout = Layout(ring_count=ring_count)
    seats = [layout.leds(f"seat:{seat}/{players}", 84) for seat in range(players)]
    assert all(seats)
    assert len(set().union(*seats)) == sum(map(len, seats))


def test_a_ring_may_be_turned_mirrored_and_wired_last():
    layout = Layout(ring_first=60, ring_zero=62, ring_clockwise=False)
    assert layout.leds("count:4", 84) == [62, 61, 60, 83]
    assert layout.leds("seat:1/4", 84) == [81, 80, 79]
    assert [layout.leds(f"space:{space}", 84) for space in (0, 29, 30)] == [[0], [58], []]


def test_without_a_ring_its_places_are_dark():
    layout = Layout(ring_count=0)
    assert [layout.leds(place, 60) for place in ("seat:0/2", "button:1", "count:2", "ring")] == [[]] * 4
    assert layout.leds("space:1", 60) == [2]


def test_seats_and_shapes_can_be_named():
    layout = Layout(seats={3: [1, 5, 20]}, shapes=[30, 31, 32, 33])
    assert [layout.leds(place, 84) for place in ("seat:2/3", "button:1", "seat:1/2")] == [
        [20],
        [31],
        [11, 12, 13],
    ]


def path(layout, spaces):
    return [led for space in range(spaces) for led in layout.leds(f"space:{space}", 84)]


def test_spaces_lie_evenly_between_anchors_and_go_on_past_them():
    assert path(Layout().with_anchors({1: 30, 3: 36, 6: 40}), 8) == [27, 30, 33, 36, 37, 39, 40, 41]


def test_a_strip_may_run_from_the_top_floor_down():
    assert path(Layout().with_anchors({0: 30, 2: 26}), 6) == [30, 28, 26, 24]


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(0, 5)), min_size=1, max_size=6))
def test_anchors_are_kept_and_every_space_has_its_own_led(stretches):
    anchors = {0: 24}
    space = 0
    led = 24
    for spaces, spare_leds in stretches:
        space = space + spaces
        led = led + spaces + spare_leds
        anchors[space] = led
    leds = path(Layout().with_anchors(anchors), space + 1)
    assert leds == sorted(set(leds))
    assert {space: leds[space] for space in anchors} == anchors


def test_a_layout_survives_the_settings_file():
    layout = Layout(ring_zero=5, seats={2: [0, 9]}).with_anchors({0: 25, 9: 50})
    save_section("lights", LightSettings, {"layout": layout.as_settings()})
    assert read_section("lights", LightSettings).layout == layout


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("led_count = 301", "300 or less"),
        ("led_count = 12", "the layout uses LED 23"),
        ("led_count = true", "whole number"),
        ("brightness = 30", "1.0 or less|1 or less"),
        ("brightness = nan", "brightness"),
        ("current_limit_ma = 5000", "1500 or less"),
        ("led_count = 300\ncurrent_limit_ma = 300", "350 or more"),
        ("leds = 5", "not a known name"),
        ("layout.spaces = {0 = 30, 9 = 33}", "both fall on LED"),
        ("layout.spaces = {0 = 3}", "on the ring"),
        ("layout.spaces = {0 = 90}", "the layout uses LED 90"),
        ("layout.spaces = {top = 40}", "top"),
        ("layout.seats = {3 = [1, 2]}", "3 different LEDs"),
        ("layout.shapes = [1, 2]", "at least 4"),
        ("layout.ring_zero = 40", "not on the ring"),
    ],
)
def test_bad_settings_name_their_cause(home, text, complaint):
    home.mkdir()
    (home / "settings.toml").write_text(f"[lights]\n{text}\n")
    with pytest.raises(InputError, match=complaint):
        read_section("lights", LightSettings)


@pytest.mark.parametrize(
    "arguments",
    [("stairs", (0, 0, 0)), ("seat:0/0", (0, 0, 0)), ("ring", (256, 0, 0)), ("ring", (0, 0, 0), "sparkle")],
)
def test_a_wrong_marker_fails_where_it_is_made(arguments):
    with pytest.raises(ValueError):
        Marker(*arguments)
