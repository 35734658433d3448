"""The real link, over the bench's board."""

import contextlib
import itertools
import threading
import time
from dataclasses import replace

import pytest

from tablekeeper.bench.led_board import BenchLedBoard, usb_port
from tablekeeper.bench.led_strip import LedChain
from tablekeeper.devices.lights import ports
from tablekeeper.devices.lights.checks import check_lights
from tablekeeper.devices.lights.layout import Layout
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.lights.markers import Marker
from tablekeeper.devices.lights.settings import LightSettings
from tablekeeper_firmware import protocol
from tests.support.lights import (
    BLUE,
    DARK,
    GREEN,
    PATIENCE_S,
    QUICK,
    RED,
    UNDIMMED,
    OtherDevice,
    linked,
    lit,
    show,
    shows_no_host,
)
from tests.support.server import wait_until


@pytest.fixture(autouse=True)
def no_real_usb(tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "USB_DEVICES", tmp_path)


@pytest.fixture
def board():
    with contextlib.closing(BenchLedBoard()) as board:
        yield board


@pytest.fixture
def pictures(monkeypatch):
    """Every change of the strip."""
    seen = []
    receive = LedChain.receive

    def recording(chain, data):
        before = chain.colours()
        receive(chain, data)
        if chain.colours() != before:
            seen.append(lit(chain.colours()))

    monkeypatch.setattr(LedChain, "receive", recording)
    return seen


def walk(*spaces, duration_s=0.01):
    return [([Marker(f"space:{space}", RED)], duration_s) for space in spaces]


def test_the_bench_is_labelled_and_dimmed_by_default(board):
    reports = []
    with contextlib.closing(board.link(reports.append)) as link:
        show(link, Marker("space:1", (200, 1, 0)))
        assert board.colours() == [DARK] * 26 + [(60, 1, 0)] + [DARK] * 57
    assert (reports[-1].device, reports[-1].ok, reports[-1].simulated) == ("lights", True, True)


def test_show_replaces_everything(board):
    with linked(board) as link:
        show(link, Marker("ring", RED))
        show(link, Marker("space:2", BLUE), Marker("space:99", RED))
        assert lit(board.colours()) == {28: BLUE}


def test_movers_on_one_space_alternate(board):
    with linked(board) as link:
        show(link, Marker("space:0", RED), Marker("space:0", RED), Marker("space:0", BLUE, "blink"))
        for colour in (BLUE, DARK, RED):
            wait_until(lambda colour=colour: board.colours()[24] == colour)


def test_a_sequence_shows_every_step_and_then_the_newest_state(board, pictures):
    with linked(board) as link:
        pictures.clear()
        started_s = time.monotonic()
        link.play(walk(0, 1, 2, duration_s=0.1) + walk(3, duration_s=0))
        show(link, Marker("space:4", GREEN))
        assert time.monotonic() - started_s >= 0.3
        assert pictures == [{24: RED}, {26: RED}, {28: RED}, {30: RED}, {32: GREEN}]


def test_a_new_sequence_replaces_the_one_that_is_playing(board):
    with linked(board) as link:
        link.play(walk(0, duration_s=600))
        wait_until(lambda: lit(board.colours()) == {24: RED})
        link.play(walk(1))
        assert link.wait_until_shown(PATIENCE_S)
        assert lit(board.colours()) == {}


def test_replugging_brings_back_the_state_and_no_sequence(board, pictures):
    reports = []
    with linked(board, reports=reports) as link:
        link.play(walk(0, 1, duration_s=600))
        wait_until(lambda: lit(board.colours()) == {24: RED})
        board.unplug()
        wait_until(lambda: not reports[-1].ok)
        assert lit(board.colours()) == {}
        pictures.clear()
        link.play(walk(2))
        link.show([Marker("space:5", BLUE)])
        assert not link.wait_until_shown(0.05)
        board.replug()
        assert link.wait_until_shown(PATIENCE_S)
        assert [picture for picture in pictures if list(picture) != [0]] == [{34: BLUE}]
    assert [ok for ok, _ in itertools.groupby(report.ok for report in reports)] == [True, False, True]
    assert all(report.fix for report in reports if not report.ok)


def test_while_held_nothing_moves_by_itself(board, pictures):
    markers = [Marker("space:0", RED, "blink"), Marker("space:0", BLUE), Marker("space:1", GREEN, "pulse")]
    with linked(board) as link:
        link.play(walk(7, duration_s=600))
        link.hold(True)
        show(link, *markers)
        pictures.clear()
        link.play(walk(8))
        link.self_test()
        # An unchanged frame is sent again each second, so two more frames take longer than a blink.
        frames = board.frames_shown
        wait_until(lambda: board.frames_shown >= frames + 2)
        assert (pictures, lit(board.colours())) == ([], {24: RED, 26: GREEN})
        link.hold(False)
        wait_until(lambda: board.colours()[24] == BLUE)


def test_the_layout_page_points_at_leds_and_applies_its_result(board):
    with linked(board) as link:
        link.point_at([40, 41], GREEN)
        show(link, Marker("space:1", RED))
        assert lit(board.colours()) == {40: GREEN, 41: GREEN}
        link.configure(UNDIMMED.model_copy(update={"layout": Layout().with_anchors({0: 40, 2: 50})}))
        link.point_at(None)
        assert link.wait_until_shown(PATIENCE_S)
        assert lit(board.colours()) == {45: RED}


def test_shortening_the_strip_darkens_the_rest(board):
    with linked(board) as link:
        show(link, Marker("all", (1, 1, 1)))
        link.configure(UNDIMMED.model_copy(update={"led_count": 30}))
        assert link.wait_until_shown(PATIENCE_S)
        assert list(lit(board.colours())) == list(range(30))


def test_a_strip_that_is_powered_late_gets_the_picture(board):
    with linked(board) as link:
        show(link, Marker("space:0", RED))
        board._chain.power_off()
        wait_until(lambda: lit(board.colours()) == {24: RED})


def test_a_change_ends_the_self_test(board):
    with linked(board) as link:
        link.self_test()
        wait_until(lambda: len(lit(board.colours())) == 84)
        show(link, Marker("space:0", RED))
        assert lit(board.colours()) == {24: RED}


def test_calls_return_while_the_links_thread_is_stuck(board):
    stuck = threading.Event()
    released = threading.Event()

    def slow_and_faulty_listener(_health):
        stuck.set()
        released.wait(PATIENCE_S)
        raise RuntimeError("the table's own bug")

    with contextlib.closing(LedLink(UNDIMMED, slow_and_faulty_listener, ports=board.ports)) as link:
        assert stuck.wait(PATIENCE_S)
        for space in range(10):
            link.show([Marker(f"space:{space}", RED)])
        assert not link.wait_until_shown(0)
        released.set()
        assert link.wait_until_shown(PATIENCE_S)
        assert lit(board.colours()) == {42: RED}


def test_no_other_serial_device_is_written_to(board):
    with OtherDevice() as arduino, OtherDevice() as other_pico:
        scans = []

        def listed():
            scans.append(None)
            other_pico.say(b"temperature 21.5\r\n>>> ")
            return [usb_port(arduino.port, 0x2341, 0x0043), usb_port(other_pico.port), *board.ports()]

        board.unplug()
        reports = []
        timing = replace(QUICK, listen_s=0.6, leave_alone_s=600)
        with contextlib.closing(LedLink(UNDIMMED, reports.append, ports=listed, timing=timing)) as link:
            wait_until(lambda: len(scans) > 3)
            assert "not running tablekeeper's LED firmware" in str(reports[0].detail)
            board.replug()
            show(link, Marker("space:0", RED))
        assert arduino.heard() == other_pico.heard() == b""


def test_a_board_that_announces_itself_and_never_answers():
    with OtherDevice() as deaf:

        def announce():
            while not done.wait(0.02):
                deaf.say(protocol.encode_line([protocol.BEACON, "1", protocol.WAITING]))

        done = threading.Event()
        thread = threading.Thread(target=announce)
        thread.start()
        health = check_lights(LightSettings(port=deaf.port))
        done.set()
        thread.join()
    assert not health.ok
    assert "stopped answering" in str(health.detail)


def test_the_check_shakes_hands_and_leaves_the_board_free(board):
    assert check_lights(LightSettings(), board.ports).ok
    assert check_lights(LightSettings(port=board.ports()[0].device), list).ok
    assert shows_no_host(board.colours())


def test_the_check_names_what_is_wrong(board, tmp_path):
    def detail(settings, listed):
        health = check_lights(settings, listed)
        assert not health.ok
        assert health.fix
        return str(health.detail)

    assert "No Pico" in detail(LightSettings(), list)
    assert "no serial port" in detail(LightSettings(port=str(tmp_path / "missing")), board.ports)
    (tmp_path / "notes.txt").write_text("mine")
    assert "no serial port" in detail(LightSettings(port=str(tmp_path / "notes.txt")), list)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    with linked(board):
        assert "Another program" in detail(LightSettings(), board.ports)
