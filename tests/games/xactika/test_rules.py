import pytest

from tablekeeper.games.values import Refusal
from tests.support.xactika import SCAN, START, UNDO, after, bids, deal, moves, played


def counts(*tricks):
    return {"do": "round_tricks", "tricks": list(tricks)}


@pytest.mark.parametrize(
    ("trick", "winner"),
    [
        ("3121 ball 3133 3111", 1),
        ("3121 ball 2333 1333", 0),
        ("3121 ball 3211 3111", 1),
        ("3121 ball 3211 3112", 2),
        ("3121 cube 3333 1133", 2),
        ("3333 star 3332 3323", 0),
    ],
)
def test_the_highest_follower_wins_the_later_of_equals_and_leads_next(trick, winner):
    current = played(START, *moves(trick)).state.round
    assert current.tricks_won == tuple(int(seat == winner) for seat in range(3))
    assert current.turn == winner


def test_the_deal_moves_on_one_seat_each_round():
    match = played()
    leaders = []
    for _ in range(4):
        match = after(match, START)
        leaders.append((match.state.round.dealer, match.state.round.turn))
        match = after(match, counts(8, 0, 0))
    assert leaders == [(2, 0), (0, 1), (1, 2), (2, 0)]


@pytest.mark.parametrize(
    ("variant", "said", "scores", "winners"),
    [
        ("high", (), (4, 4, 0), (0, 1)),
        ("low", (), (4, 4, 0), (2,)),
        ("bid", (4, 1, 0), (4, -3, 0), (0,)),
        ("bid", (6, 3, 1), (-2, -1, -1), (1, 2)),
    ],
)
def test_each_variant_scores_its_own_way(variant, said, scores, winners):
    outcome = played(START, *bids(*said), counts(4, 4, 0), variant=variant, rounds=1).outcome
    assert (outcome.finished, outcome.scores, outcome.winners) == (True, scores, winners)


def test_tricks_score_only_when_the_round_ends():
    outcome = played(START, *moves("3121 ball 3133 3111")).outcome
    assert (outcome.scores, outcome.winners) == ((0, 0, 0), ())


HANDS = deal("3121 3333", "3111 2222", "2333")


@pytest.mark.parametrize(
    ("variant", "events", "code"),
    [
        ("high", moves("3121"), "no_round"),
        ("high", [UNDO], "nothing_to_undo"),
        ("high", [START, UNDO, UNDO], "nothing_to_undo"),
        ("high", [START, START], "round_under_way"),
        ("high", [START, counts(8, 0, 0), START], "match_over"),
        ("high", [START, *bids(1)], "no_bidding"),
        ("high", [START, *moves("1141")], "no_such_card"),
        ("high", [START, *moves("3121 3111")], "call_due"),
        ("high", [START, *moves("ball")], "nothing_led"),
        ("high", [START, *moves("3121 ball ball")], "play_due"),
        ("high", [START, *moves("3121"), {"do": "call", "shape": "pyramid"}], "no_such_shape"),
        ("high", [START, *moves("3121 ball 3121")], "already_played"),
        ("high", [START, HANDS[0], HANDS[0]], "already_dealt"),
        ("high", [START, HANDS[0], *moves("3121")], "deal_due"),
        ("high", [SCAN, *moves("3121")], "deal_due"),
        ("high", [START, *HANDS, {"do": "deal", "card": "3332"}], "deal_over"),
        ("high", [START, *moves("3333"), HANDS[0]], "deal_over"),
        ("high", [START, *HANDS, *moves("3111")], "not_in_hand"),
        ("high", [START, *HANDS, *moves("3121 ball 2222")], "must_follow"),
        ("bid", [START, HANDS[0], *bids(1)], "deal_due"),
        ("bid", [START, *bids(1), HANDS[0]], "deal_over"),
        ("bid", [START, *bids(1), *moves("3121")], "bid_due"),
        ("bid", [START, *bids(9)], "bid_out_of_range"),
        ("bid", [START, *bids(-1)], "bid_out_of_range"),
        ("bid", [START, *bids(3, 3, 2)], "bids_total_eight"),
        ("bid", [START, *bids(3, 3, 3, 3)], "play_due"),
    ],
)
def test_what_the_rules_rule_out_is_refused_in_words(variant, events, code):
    match = played(*events[:-1], variant=variant, rounds=1)
    with pytest.raises(Refusal) as refused:
        after(match, events[-1])
    assert refused.value.code == code
    reason = match.explain(refused.value)
    assert reason.template.format(**reason.facts).endswith(".")


def test_a_hand_that_cannot_follow_may_play_anything():
    assert played(START, *HANDS, *moves("3121 ball 3111 2333")).state.round.tricks_won == (1, 0, 0)


def test_only_the_dealer_is_kept_from_a_total_of_eight():
    assert played(START, *bids(4, 4, 1), variant="bid").state.phase == "play"


REVOKE = moves("3333 ball 2222 3111  3332 star 3112")


def test_a_revoke_is_reported_the_moment_that_it_is_proved_and_only_once():
    assert played(START, *REVOKE[:-1]).outcome.details["revokes"] == []
    match = played(START, *REVOKE, *moves("1112  3331 star 3121"))
    assert match.outcome.details["revokes"] == [{"round": 1, "trick": 1, "seat": 1}]
    (remark,) = match.game.remarks(match.state, match.header.players)
    assert (remark.facts["played"], remark.facts["proof"]) == ("8 (●2 ■2 ▲2 ★2)", "7 (●3 ■1 ▲1 ★2)")
    assert played(START, *REVOKE, UNDO).outcome.details["revokes"] == []


@pytest.mark.parametrize(("variant", "penalty", "score"), [("high", 0, 0), ("high", 3, -3), ("low", 3, 3)])
def test_a_revoke_costs_what_the_table_has_set(variant, penalty, score):
    rest = [{"do": "trick_winner", "seat": 0}] * 6
    match = played(START, *REVOKE, *moves("1112"), *rest, variant=variant, revoke_penalty=penalty)
    assert match.outcome.scores == (8, score, 0)


def test_undo_reopens_a_finished_match():
    match = played(START, counts(8, 0, 0), UNDO, rounds=1)
    assert (match.outcome.finished, match.outcome.scores, match.seq) == (False, (0, 0, 0), 3)
