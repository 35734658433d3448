"""Whole matches by tags and mock pins alone, with the LEDs read from the firmware on real MicroPython."""

from contextlib import ExitStack, closing

import pytest

from tablekeeper.app.devices import Devices, Hardware
from tablekeeper.bench.pad import roll_of_uids
from tablekeeper.bench.panel import BenchPanel
from tablekeeper.devices.lights.link import LedLink
from tablekeeper.devices.panel.settings import PanelSettings
from tablekeeper.games.seat_styles import seat_style
from tablekeeper.games.values import Card
from tablekeeper.records.tag_book import Tag
from tests.support.bench_table import UIDS, BenchTable
from tests.support.lights import PATIENCE_S, UNDIMMED, lit
from tests.support.pico import MicroPythonBoard
from tests.support.server import wait_until
from tests.support.xactika import START, header

GREEN = (0, 255, 0)
GOLD = (255, 160, 0)
BLUE = (0, 60, 255)
VIOLET = (170, 0, 255)
RED = (255, 0, 0)
PACKEN_WIRS = {"format": 1, "game": "packen-wirs", "players": ["Aki", "Ben", "千夏"]}


class Rig(BenchTable):
    def __init__(self, board):
        super().__init__()
        self.board = board
        self.shutdowns = []
        self.uids = dict(UIDS)
        hardware = Hardware(
            self.tags, {}, open_lights=self._open_lights, open_panel=self._open_panel, shut_down=self._off
        )
        self.devices = Devices(hardware, self.loop, self.pad.clock)

    def _open_lights(self, on_health, _):
        return LedLink(UNDIMMED, on_health, ports=self.board.ports)

    def _open_panel(self, on_press, _):
        self.buttons = BenchPanel(PanelSettings(), on_press)
        return self.buttons.panel

    def _off(self):
        self.shutdowns.append(True)

    def close(self):
        self.devices.close()
        super().close()

    @property
    def match(self):
        return self.loop.snapshot.stored.match

    def enrol(self):
        cards = self.match.game.cards(self.match.header.options)
        self.uids = dict(zip(cards, roll_of_uids(len(cards), seed=9), strict=True))
        for card, uid in self.uids.items():
            self.tags.save(Tag(uid, self.match.game.name, card))

    def push(self, button):
        self.buttons.press(button)
        self.wait(0)

    def play_one_move(self):
        sensed = self.match.game.act(self.match.state, self.loop.snapshot.pending, "a seed")
        if isinstance(sensed, Card):
            self.slide(self.uids[sensed.name])
        else:
            self.push(sensed.button)
        assert self.loop.snapshot.notice is None or self.loop.snapshot.notice.kind != "refused"

    def leds(self):
        assert self.devices.lights.wait_until_shown(PATIENCE_S)
        return lit(self.board.colours())

    def sources(self):
        return {row["source"] for row in self.database.query("SELECT source FROM entries")}


@pytest.fixture
def rig(tmp_path):
    with ExitStack() as stack:
        yield stack.enter_context(closing(Rig(stack.enter_context(MicroPythonBoard(tmp_path / "pico")))))


def seat_leds(seat, colour=None):
    """Three players on the default ring of 24."""
    return {(8 * seat + step) % 24: colour or seat_style(seat).led for step in (-1, 0, 1)}


def expected_for_xactika(match, pending):
    current = match.state.coming_round
    if match.outcome.finished:
        return {led: GOLD for seat in match.outcome.winners for led in seat_leds(seat, GOLD)}
    if not match.state.in_round and pending.number is None:
        return seat_leds((len(match.state.rounds) + 2) % 3, BLUE)
    expected = seat_leds(current.turn, BLUE if current.phase == "deal" else None)
    if trick := current.open_trick.shape and current.open_trick:
        shape_led = {"ball": 3, "cube": 9, "cone": 15, "star": 21}[trick.shape]
        return {shape_led: VIOLET} | seat_leds(trick.best_seat, GREEN) | expected
    likeliest = 2 if current.forbidden_bid == 3 else 3
    bid = (likeliest if pending.number is None else pending.number) if current.phase == "bid" else 0
    return expected | dict.fromkeys(range(bid), GOLD)


def test_xactika_from_the_first_card_to_the_winner(rig):
    # Held, the LEDs do not blink, so one look at them is enough.
    rig.devices.lights.hold(True)
    rig.start(header(variant="bid", rounds=2))
    rig.push("more")
    rig.push("ok")
    while not rig.match.outcome.finished:
        rig.play_one_move()
        expected = expected_for_xactika(rig.match, rig.loop.snapshot.pending)
        wait_until(lambda expected=expected: rig.leds() == expected)
    assert rig.match.seq == 2 * (1 + 3 + 24 + 8) + 24
    assert rig.sources() == {"bench reader", "panel"}
    sounds = rig.buttons.sounds()
    assert (sounds.count("won"), sounds[-1], "refused" in sounds) == (15, "finished", False)


def shows_the_movers(rig):
    leds = rig.leds()
    shown = set()
    for mover, colour in zip(rig.match.state.movers, (RED, BLUE, GREEN), strict=True):
        led = 24 + 2 * mover.space
        # Held still, an LED shows the first of the movers that share it. A resting one is dimmer.
        if (mover.load or rig.match.state.pile) and led not in shown:
            shown.add(led)
            if [part > 0 for part in leds.get(led, ())] != [part > 0 for part in colour]:
                return False
    stray = [led for led in leds if led >= 24 and led not in shown]
    return all(leds[led] not in (RED, BLUE, GREEN) for led in stray)


def test_packen_wirs_from_the_first_card_to_the_winner(rig):
    rig.devices.lights.hold(True)
    rig.start(PACKEN_WIRS)
    rig.enrol()
    while not rig.match.outcome.finished:
        rig.play_one_move()
        wait_until(lambda: shows_the_movers(rig))
    ring = {led: colour for led, colour in rig.leds().items() if led < 24}
    assert ring == {led: GOLD for seat in rig.match.outcome.winners for led in seat_leds(seat, GOLD)}
    assert max(rig.match.outcome.scores) > 0
    assert rig.sources() == {"bench reader", "panel"}
    assert rig.buttons.sounds()[-1] == "finished"


def test_a_refusal_flashes_the_ring_and_an_undo_redraws_it(rig):
    rig.start(header(), START)
    wait_until(lambda: rig.leds() == seat_leds(0))
    rig.board.take_frames()
    rig.push("ball")
    wait_until(lambda: rig.leds() == seat_leds(0))
    assert any(set(frame.colours[:24]) == {RED} for frame in rig.board.take_frames())
    rig.devices.lights.hold(True)
    rig.push("undo")
    wait_until(lambda: rig.leds() == seat_leds(2, BLUE))
    assert rig.buttons.sounds() == ["refused", "read"]


def test_an_unplugged_board_holds_nothing_up_and_comes_back_with_the_present_state(rig):
    rig.start(header(), START)
    wait_until(lambda: rig.leds() == seat_leds(0))
    rig.board.unplug()
    rig.send({"do": "trick_winner", "seat": 1})
    wait_until(lambda: not rig.loop.snapshot.has_working("lights"))
    rig.board.replug()
    wait_until(lambda: rig.leds() == seat_leds(1))


def test_holding_up_and_down_shuts_down_and_enters_nothing(rig):
    rig.start(header())
    rig.push("shutdown")
    assert (rig.shutdowns, rig.match.seq) == ([True], 0)
