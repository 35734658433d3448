"""The files that get flashed, on a real interpreter with a small heap, driven by the real link."""

import random
from itertools import dropwhile

import pytest
import serial

from tablekeeper.bench.pico.ticks import TICKS_PERIOD
from tablekeeper.devices.lights.connection import Timing
from tablekeeper.devices.lights.markers import Marker
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper_firmware import protocol
from tests.support.lights import BLUE, GREEN, RED, linked, lit, show, shows_no_host
from tests.support.pico import MicroPythonBoard
from tests.support.pico_soak import soak
from tests.support.server import wait_until


@pytest.fixture
def board(tmp_path):
    with MicroPythonBoard(tmp_path) as board:
        yield board
    assert b"restarting after" not in board.printed
    assert b"Error" not in board.printed


def test_markers_show_and_no_host_follows_when_the_link_closes(board):
    with linked(board, timing=Timing()) as link:
        show(link, Marker("space:3", RED), Marker("button:0", GREEN), Marker("count:2", BLUE))
        assert lit(board.colours()) == {30: RED, 3: GREEN, 0: BLUE, 1: BLUE}
    wait_until(lambda: shows_no_host(board.colours()))


def test_power_on_darkens_all_300_leds(board):
    wait_until(lambda: board.frames)
    assert len(board.frames[0].data) == 900
    assert shows_no_host(board.frames[0].colours)


def test_the_largest_scene_can_replace_the_largest_scene(board):
    chance = random.Random(1)
    settings = LightSettings(led_count=300, brightness=1, current_limit_ma=1500)
    with linked(board, settings, timing=Timing()) as link:
        for _ in range(3):
            colours = [
                [(chance.randrange(16), chance.randrange(16), n) for n in range(6)] for _ in range(300)
            ]
            show(link, *(Marker(f"led:{led}", each) for led, six in enumerate(colours) for each in six))
            assert [six[0] for six in colours] in [frame.colours for frame in board.take_frames()]


def test_garbage_and_lines_larger_than_the_heap_are_dropped(board):
    garbage = random.Random(1).randbytes(20_000).replace(b"\x03", b"")
    with serial.Serial(board.port, timeout=60) as port:
        port.write(garbage + b"#" + b"9" * 200_000 + b"\n" + protocol.encode_line(["HELLO", "1", "1"]))
        assert port.read_until(b"#OK 1*").endswith(b"#OK 1*")
    assert board.boots == 1


def test_a_blink_keeps_its_beat_across_the_tick_wrap(tmp_path):
    wrap_us = TICKS_PERIOD * 1000
    with MicroPythonBoard(tmp_path, start_ms=TICKS_PERIOD - 1500) as board, linked(board) as link:
        show(link, Marker("led:5", RED, "blink"))
        wait_until(lambda: sum(frame.start_us > wrap_us for frame in board.frames) >= 4)
        frames = list(dropwhile(lambda frame: frame.colours[5] != RED, board.take_frames()))
    assert frames[0].start_us < wrap_us
    assert [lit(frame.colours) for frame in frames] == ([{5: RED}, {}] * len(frames))[: len(frames)]


def test_a_host_that_falls_silent_leaves_no_stale_markers(board):
    with serial.Serial(board.port) as port:
        for line in ("HELLO 1 1", "SHOW 2 0 84 400 30,1,sc80000"):
            port.write(protocol.encode_line(line.split()))
        wait_until(lambda: lit(board.colours()) == {30: RED})
        wait_until(lambda: shows_no_host(board.colours()))


@pytest.mark.parametrize("upset", ["reboot", "replug", "interrupt"])
def test_the_state_comes_back_with_no_new_call(board, upset):
    with linked(board) as link:
        show(link, Marker("space:3", RED))
        board.take_frames()
        getattr(board, upset)()
        wait_until(lambda: any(shows_no_host(frame.colours) for frame in board.frames))
        wait_until(lambda: board.boots > 1 and lit(board.colours()) == {30: RED})


def test_updates_over_a_bad_wire_end_right_and_show_no_corrupt_frame(tmp_path):
    counts = soak(tmp_path, updates=1200)
    assert (counts["corrupt frames"], counts["wrong endings"], counts["firmware errors"]) == (0, 0, 0)
    assert counts["frames"] >= 1200
    assert all(counts[kind] for kind in ("lost", "flipped", "injected", "reboot", "replug", "tick wraps"))
