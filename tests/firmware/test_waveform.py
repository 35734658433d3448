"""Each pulse must fit both the original WS2812B's table and the newer one's."""

import pytest

from tablekeeper.devices.lights.markers import Marker
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper.devices.pins import PICO_LED_DATA_GP
from tests.support.lights import DARK, linked, show
from tests.support.pico import MicroPythonBoard
from tests.support.pico_waveform import decode, edges_ns, pulses_ns, reset_gap_us

# Between them, every value of a byte.
COLOURS = [(n, n + 85, n + 170) for n in range(86)]
SETTINGS = LightSettings(led_count=300, brightness=1, current_limit_ma=1500)


@pytest.fixture
def frames(tmp_path):
    with MicroPythonBoard(tmp_path) as board, linked(board, SETTINGS) as link:
        sent = []
        # A few at a time, to stay under the current limit.
        for first in range(0, len(COLOURS), 22):
            show(
                link, *(Marker(f"led:{299 - n}", each) for n, each in enumerate(COLOURS[first : first + 22]))
            )
            sent.append(board.take_frames()[-1])
        return [(frame, edges_ns(frame)) for frame in sent]


def test_the_firmwares_waveform(frames):
    pulses = [pulses_ns(edges) for _, edges in frames]
    decoded = [decode(each) for each in pulses]
    assert [colour for leds in decoded for colour in reversed(leds) if colour != DARK] == COLOURS
    assert decoded == [frame.colours for frame, _ in frames]

    for high, low in {pulse for each in pulses for pulse in each}:
        assert 220 <= high <= 380 or 580 <= high <= 1000
        assert low is None or 580 <= low <= 1000
        is_one = high > 480
        assert 650 <= high <= 950 if is_one else 250 <= high <= 550
        assert low is None or (300 <= low <= 600 if is_one else 700 <= low <= 1000)

    pio = frames[0][0].pio
    assert pio["gp"] == PICO_LED_DATA_GP
    assert [system_hz % pio["freq"] for system_hz in (125_000_000, 150_000_000, 200_000_000)] == [0, 0, 0]

    assert min(reset_gap_us(frames[0][0], led_count) for led_count in range(1, 12)) > 280
