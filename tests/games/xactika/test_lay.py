"""The rules with a reader at each seat, where the call need not be entered."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.games.values import Refusal
from tests.support.xactika import SCAN, START, after, deal, honest_match, lays, moves, played

# Ball gives it to seat 1, cube to seat 0, cone and star to seat 0 too. Seat 2 cannot win.
OPEN = "0:1222 1:1333 2:1111"


def refusal(match, event):
    with pytest.raises(Refusal) as refused:
        after(match, event)
    return refused.value.code


def test_a_card_out_of_turn_is_refused_and_a_follower_who_plays_still_needs_the_call():
    match = played(START, *lays("0:1222"))
    assert [refusal(match, *lays(card)) for card in ("2:1111", "0:1111", "3:1111")] == [
        "out_of_turn",
        "out_of_turn",
        "no_such_seat",
    ]
    assert refusal(match, *moves("1111")) == "call_due"
    assert played(START, *moves("1222"), *lays("1:1333 ball"), *moves("1111")).state.round.turn == 1


def test_a_trick_is_won_at_once_if_all_calls_agree():
    assert played(START, *lays("0:3333 1:1111 2:2222")).state.round.tricks_won == (1, 0, 0)


@pytest.mark.parametrize(
    ("then", "won"),
    [
        ([], (0, 0, 0)),
        (lays("1:2222"), (0, 1, 0)),
        (lays("0:2222"), (1, 0, 0)),
        (lays("ball"), (0, 1, 0)),
        ([{"do": "trick_winner", "seat": 1}], (0, 1, 0)),
    ],
)
def test_otherwise_the_next_lead_or_the_call_or_the_table_settles_it(then, won):
    assert played(START, *lays(OPEN), *then).state.round.tricks_won == won


def test_a_lead_that_no_call_allows_is_refused():
    assert refusal(played(START, *lays(OPEN)), *lays("2:2222")) == "cannot_have_won"


def test_the_last_trick_waits_to_be_told():
    match = played(START, *[{"do": "trick_winner", "seat": 0}] * 7, *lays(OPEN), rounds=1)
    assert (match.outcome.finished, refusal(match, *lays("1:2222"))) == (False, "winner_due")
    assert after(match, *lays("ball")).outcome.scores == (7, 1, 0)


def test_a_scanned_card_is_refused_only_if_every_call_would_forbid_it():
    hands = deal("3333", "1111 3111 1311 1131 1113", "1112 3112 1121 1122 1211 1212 1221 1222")
    match = played(SCAN, *hands, *lays("0:3333"))
    assert refusal(match, *lays("1:1111")) == "must_follow_any"
    assert after(match, *lays("1:3111 2:1112")).state.round.tricks_won == (1, 0, 0)
    assert refusal(after(match, *lays("ball 1:3111")), *lays("2:1112")) == "must_follow"


def test_a_revoke_is_reported_only_once_every_possible_call_proves_it():
    def revokes(cards):
        return played(START, *lays(cards)).outcome.details["revokes"]

    proven = [{"round": 1, "trick": 1, "seat": 2}]
    assert revokes("0:1222 1:1333 2:2111  1:3333 2:1112") == proven
    assert revokes("0:1222 1:1333 2:2111  0:3333 1:3332 2:1112") == []
    assert revokes("0:1222 1:1333 2:2111  0:3333 1:3332 2:1221  0:3323 1:3322 2:1112") == proven


def test_a_correction_leaves_laid_cards_with_their_seats():
    match = played(
        START, *lays(f"{OPEN} 1:2222 2:2221"), {"do": "replace_card", "card": "1333", "by": "2111"}
    )
    assert (match.state.round.tricks_won, match.state.round.owners["2222"]) == ((1, 0, 0), 1)


@given(st.integers(0, 2**32), st.integers(2, 10), st.sampled_from(["high", "bid"]), st.booleans())
def test_honest_play_with_only_the_last_call_scores_as_with_all(seed, seats, variant, scanned):
    events, scores = honest_match(seed, seats, 1, variant, scanned)
    told = match = played(seats=seats, rounds=1, variant=variant)
    for event in events:
        if event["do"] == "play":
            match = after(match, {"do": "lay", "seat": told.state.round.turn, "card": event["card"]})
        elif event["do"] == "call":
            last_call = event
        else:
            match = after(match, event)
        told = after(told, event)
    outcome = (match if match.outcome.finished else after(match, last_call)).outcome
    assert (outcome.finished, list(outcome.scores), outcome.details["revokes"]) == (True, scores, [])
