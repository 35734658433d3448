"""Stopping early, and playing one more."""

import pytest

from tablekeeper.games.values import Refusal
from tests.support.packen_wirs import LOADS, Play, deliver, helper, move, show
from tests.support.xactika import START, UNDO, after, moves, played

FINISH = {"do": "finish"}
ADD_ROUND = {"do": "add_round"}
ROUND = [START, {"do": "round_tricks", "tricks": [1, 5, 2]}]


def refusal(match, event):
    with pytest.raises(Refusal) as refused:
        after(match, event)
    return refused.value.code


def test_a_round_under_way_is_not_scored_and_an_undo_brings_it_back():
    before = played(*ROUND, START, {"do": "trick_winner", "seat": 0})
    match = after(before, FINISH)
    assert (match.outcome.finished, match.outcome.scores, match.outcome.winners) == (True, (1, 5, 2), (1,))
    assert [refusal(match, event) for event in (FINISH, START, *moves("1111"))] == ["match_over"] * 3
    assert after(match, UNDO).state == before.state


def test_a_match_that_is_ended_at_once_is_shared_by_all():
    assert played(FINISH).outcome.winners == (0, 1, 2)


def test_after_finish_one_more_round_is_exactly_one():
    match = played(*ROUND, START, FINISH, ADD_ROUND)
    assert (match.outcome.finished, match.outcome.winners) == (False, ())
    assert after(match, START).state.round.first_seat == 1
    assert (after(match, *ROUND).outcome.finished, after(match, *ROUND).outcome.scores) == (True, (2, 10, 4))


def test_a_round_is_added_before_or_after_the_end_up_to_twenty():
    assert not played(START, ADD_ROUND, ROUND[1], rounds=1).outcome.finished
    assert played(*ROUND, ADD_ROUND, *ROUND, rounds=1).outcome.finished
    assert played(*ROUND, ADD_ROUND, UNDO, rounds=1).outcome.finished
    assert refusal(played(ADD_ROUND, rounds=19), ADD_ROUND) == "too_many_rounds"


def test_a_revoke_of_the_unscored_round_stays_on_record_and_costs_nothing():
    match = played(START, *moves("3333 ball 2222 3111  3332 star 3112"), FINISH, revoke_penalty=3)
    assert match.result()["revokes"] == [{"round": 1, "trick": 1, "seat": 1}]
    assert match.outcome.scores == (0, 0, 0)


@pytest.mark.parametrize(("judged", "scores"), [((), [0, 0, 0]), ((deliver(),), [2, 2, 0])])
def test_packen_wirs_keeps_the_pay_that_was_due(judged, scores):
    to_floor_three = (move("red", 7), {"do": "ring"}, move("red", 2), show(3), helper(0))
    play = Play(*LOADS, *to_floor_three, *judged, FINISH)
    assert (play.match.outcome.finished, play.scores, play.spaces) == (True, scores, [9, 0, 0])
    assert {play.refuses(event) for event in (FINISH, deliver(), move("blue", 1))} == {"match_over"}
    assert not play.send(UNDO).match.outcome.finished
