"""Counts the actions beyond the game itself, through the real page, reader driver and buttons.

Each test is a row of docs/figures/effort.md, and must come to the number that stands there.
"""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support import packen_wirs
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.packen_wirs import LOADS, RING, edition, move, show
from tests.support.programs import ROOT
from tests.support.server import server_thread, wait_until
from tests.support.xactika import NAMES, header, honest_match, played

ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}
BIDS = (3, 0, 2, 1)
TRICKS = (3, 1, 0, 4)
SCORES = [3, -1, -2, -3]


def promised(row):
    (line,) = (line for line in (ROOT / "docs/figures/effort.md").read_text().splitlines() if row in line)
    return int(re.search(r"\d+", line.split("|")[3])[0])


class People:
    """Every tap, touch and press goes through here, and is counted by where it was made."""

    def __init__(self, server):
        self.server = server
        self.actions = Counter()

    def tap(self, page, name, within="#live"):
        # By keyboard, since two quick taps on one spot count as one.
        self._act(
            page, lambda: page.locator(within).get_by_role("button", name=name, exact=True).press("Enter")
        )
        expect(page.locator("#live")).to_have_attribute("data-seq", str(self.match.seq))

    def touch(self, card):
        wait_until(lambda: self.server.loop.snapshot.has_working("reader"))
        self._act("pad", lambda: self.server.rig.touch(self.match.game.name, [card]))

    def press(self, *buttons):
        for button in buttons:
            self._act("buttons", lambda button=button: self.server.rig.press(button))

    @property
    def match(self):
        return self.server.settled().stored.match

    def _act(self, where, action):
        before = self._play()
        action()
        self.actions[where] += 1
        wait_until(lambda: self._play() != before)

    def _play(self):
        return self.match.seq, self.server.loop.snapshot.pending


@pytest.fixture
def at_the_bench():
    with server_thread(bench=True) as server:
        yield People(server)


def test_a_bidding_round_by_touch(server, visit, photograph):
    server.start(header(4, variant="bid"))
    people = People(server)
    page = visit(server.url)
    for bid in BIDS:
        people.tap(page, str(bid))
    for seat, count in enumerate(TRICKS[:3]):
        people.tap(page, str(count), f'[data-seat="{seat}"]')
    expect(page.locator('[data-seat="3"] .follows')).to_have_text("4")
    expect(page.locator('[data-seat="2"] [aria-pressed=true]')).to_be_focused()
    photograph(page, "effort-touch")
    people.tap(page, "OK")
    assert list(people.match.outcome.scores) == SCORES
    assert people.actions.total() == promised("by touch") <= 8


def test_a_bidding_round_from_phones(visit, photograph):
    with server_thread(lan=True) as server:
        server.start(header(4, variant="bid"))
        people = People(server)
        link = f"{server.url}/join/{server.hosted.seats.joining.code()}"
        phones = [visit(link, PHONE, extra_http_headers=ELSEWHERE) for _ in BIDS]
        for phone, name in zip(phones, NAMES, strict=False):
            phone.get_by_role("button", name=name).press("Enter")
        expect(phones[1].locator(".yours")).to_have_text("Wait for Aki.")
        for phone, bid in zip(phones, BIDS, strict=True):
            people.tap(phone, str(bid))
        for seat, count in enumerate(TRICKS):
            expect(phones[seat].locator(".yours.due")).to_be_visible()
            photograph(phones[seat], f"effort-phone-{seat}")
            assert not overflows_sideways(phones[seat])
            people.tap(phones[seat], str(count), ".x-counts")
        assert list(people.match.outcome.scores) == SCORES
        assert people.actions == dict.fromkeys(phones, promised("from phones"))


def test_a_bidding_round_with_the_pad(at_the_bench):
    people = at_the_bench
    people.server.start(header(4, variant="bid"))
    people.press("star", "ball", "ok", "cube")
    for event in honest_match(seed=1, seats=4, rounds=1)[0][1:]:
        people.touch(event["card"]) if event["do"] == "play" else people.press(event["shape"])
    assert (people.match.state.phase, people.match.state.round.bids) == ("between", BIDS)
    assert people.actions.total() == promised("with the pad") <= 44


@pytest.mark.parametrize(
    ("row", "presses", "spaces"),
    [("ends on the stairs", ["cube"], [4, 3, 0]), ("could go either way", ["ball", "down"], [1, 0, 0])],
)
def test_a_turn_on_the_stairs(at_the_bench, row, presses, spaces):
    people = at_the_bench
    people.server.send(people.server.start(packen_wirs.header()), *LOADS, move("red", 4))
    people.touch("number-3")
    people.press(*presses)
    assert (people.match.result()["movers"], people.match.state.turn.seat) == (
        dict(zip(packen_wirs.MOVERS, spaces, strict=True)),
        1,
    )
    assert people.actions.total() == promised(row) <= 3
    people.touch("number-1")
    assert people.match.state.turn.seat == 2


def test_a_turn_on_the_stairs_by_touch(server, visit, photograph):
    server.send(server.start(packen_wirs.header()), *LOADS, move("red", 4))
    people = People(server)
    page = visit(server.url)
    photograph(page, "effort-stairs")
    people.tap(page, "Number card 3")
    people.tap(page, "Red ↓ to space 1")
    assert (people.match.state.turn.seat, people.actions.total()) == (1, promised("ends on the stairs"))


@pytest.mark.parametrize(
    ("presses", "scores"), [(["ok", "ok", "ok"], (0, 3, 2)), (["cube", "star", "cone"], (0, 2, 0))]
)
def test_a_delivery_and_the_reload(at_the_bench, presses, scores):
    people = at_the_bench
    match_id = people.server.start(packen_wirs.header(edition=edition(pays=(2, 3, 3, 5, 5))))
    people.server.send(match_id, *LOADS, move("red", 5), RING, move("red", 4), show(3))
    people.press(*presses, "ok")
    assert (people.match.outcome.scores, people.match.state.phase) == (scores, "turn")
    assert people.actions.total() == promised("the reload") <= 4


@pytest.mark.parametrize(
    ("row", "variant", "seats", "most"), [("at each seat", "bid", 4, 5), ("with no bids", "high", 2, 2)]
)
def test_a_round_with_a_reader_at_each_seat(at_the_bench, visit, row, variant, seats, most):
    """Laying a card is the game itself. This deal's last trick depends on its call."""
    people = at_the_bench
    server = people.server
    server.start(header(seats, variant=variant, rounds=1))
    page = visit(server.url)
    page.get_by_role("button", name="Use a reader at each seat").click()
    expect(page.locator("footer")).to_contain_text(f"seat readers ready: {seats}")
    for name in map(str, BIDS) if variant == "bid" else ["Play round 1"]:
        people.tap(page, name)
    events, scores = honest_match(seed=1, seats=seats, rounds=1)
    honest = played(*events, seats=seats, rounds=1).state.round
    for card, seat in honest.owners.items():
        server.rig.lay("xactika", card, seat)
        wait_until(lambda card=card: card in people.match.state.round.owners)
    people.tap(page, NAMES[honest.tricks[-1].winner], '[data-region="actions"]')
    assert (people.match.outcome.finished, list(people.match.state.round.tricks_won)) == (True, scores)
    assert people.actions.total() == promised(row) <= most
