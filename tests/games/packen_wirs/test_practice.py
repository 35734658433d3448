from collections import Counter
from dataclasses import replace

import pytest

from tablekeeper.games.packen_wirs import GAME, cards, events, solo
from tablekeeper.games.packen_wirs.lesson import LESSON
from tablekeeper.games.packen_wirs.practice import PRACTICE
from tablekeeper.games.values import Refusal

NAMES = ["Aki", "Ben", "Chie"]


def bots_match(seats, seed):
    positions = [solo.start(seats, seed)]
    while PRACTICE.turn(positions[-1]) is not None:
        assert len(positions) < 500
        positions.append(PRACTICE.play(positions[-1], PRACTICE.advise(positions[-1]).move))
    return positions


@pytest.mark.parametrize("seats", GAME.seats)
def test_bots_finish_a_match_with_full_hands_from_one_deck(seats):
    for seed in "abc":
        positions = bots_match(seats, seed)
        assert len(positions[-1].state.done) == 5
        for position in positions:
            assert Counter(sum(position.hands, position.deck)) <= Counter(cards.DECK)
            if position.state.phase == "turn":
                assert list(map(len, position.hands)) == [5] * seats


def with_other_secrets(position, seat):
    state = position.state
    known = position.chips_known_to(seat)
    for mover in state.movers:
        if mover.chip and mover.name not in known:
            state = state.with_mover(replace(mover, chip=mover.chip % 6 + 1))
    hands = tuple(hand if other == seat else ("lift",) * 5 for other, hand in enumerate(position.hands))
    return replace(position, state=state, hands=hands, deck=position.deck[::-1], seed="other")


def test_no_hint_or_page_depends_on_an_unseen_chip_or_hand():
    for position in bots_match(3, "secrets")[:-1]:
        seat = PRACTICE.turn(position)
        other = with_other_secrets(position, seat)
        assert PRACTICE.advise(other) == PRACTICE.advise(position)
        assert PRACTICE.view(other, seat, NAMES) == PRACTICE.view(position, seat, NAMES)


def test_a_chip_is_known_only_to_whoever_rang_and_only_for_that_load():
    rung = PRACTICE.play(LESSON.steps[1].position, events.Ring())
    assert [rung.chips_known_to(seat) for seat in range(3)] == [{"red": 2}, {}, {}]
    arrived = LESSON.steps[5].position
    assert arrived.chips_known_to(0) == {"green": 4}
    reloaded = PRACTICE.play(arrived, events.Helper(seat=1))
    assert reloaded.state.mover("green").scanned
    assert reloaded.chips_known_to(0) == {}


def test_carries_come_off_as_often_as_the_page_says():
    arrived = LESSON.steps[5].position
    carries = [PRACTICE.play(replace(arrived, seed=str(n)), events.Helper(seat=1)) for n in range(500)]
    assert solo.carry_percent(arrived.state.delivery.load) == 80
    assert 370 < sum(after.state.done[0].ok for after in carries) < 430


@pytest.mark.parametrize(
    ("move", "code"), [(events.Move(mover="red", steps=7), "not_in_hand"), (events.Pass(), "can_play")]
)
def test_the_hand_is_checked(move, code):
    with pytest.raises(Refusal, match=code):
        PRACTICE.play(LESSON.steps[0].position, move)


def test_a_useless_hand_passes_and_is_replaced():
    stuck = solo.start(2, "stuck")
    stuck = replace(stuck, hands=(("lift", "break"), stuck.hands[1]), deck=("number-1",) * 5)
    assert PRACTICE.advise(stuck).move == events.Pass()
    assert PRACTICE.play(stuck, events.Pass()).hands[0] == ("number-1",) * 5
