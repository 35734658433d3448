import pytest

from tablekeeper.games.values import Refusal
from tablekeeper.records.parsing import parse_event
from tests.support.xactika import SCAN, START, UNDO, after, bids, deal, moves, played


def do(name, **fields):
    return {"do": name, **fields}


def tricks(match):
    return match.state.round.tricks


TRUE_ORDER = "3121 ball 3333 3111  2222 cube 1211 3233"


def test_a_missed_card_is_put_in_and_the_later_ones_find_their_seats():
    misread = played(START, *moves("3121 ball 3111 2222  1211 cube 3233"))
    mended = after(misread, do("insert_card", card="3333", trick=1, position=2))
    assert tricks(mended) == tricks(played(START, *moves(TRUE_ORDER)))
    assert after(mended, UNDO).state == misread.state


def test_a_missed_lead_may_leave_a_trick_waiting_for_its_call():
    match = played(START, *moves("3333"), do("insert_card", card="3121", trick=1, position=1))
    assert match.state.phase == "call"
    assert tricks(after(match, *moves("ball 3111"))) == tricks(played(START, *moves("3121 ball 3333 3111")))


@pytest.mark.parametrize(
    ("misread", "correction"),
    [
        ("3121 ball 1111 3111  2222 cube 1211 3233", do("replace_card", card="1111", by="3333")),
        ("3121 ball 3111 3333  2222 cube 1211 3233", do("move_card", card="3333", trick=1, position=2)),
        ("3121 ball 3333 2222  3111 cube 1211 3233", do("move_card", card="2222", trick=2, position=1)),
        ("3121 ball 1111 3333  3111 cube 2222 1211  3233 star", do("remove_card", card="1111")),
        ("3121 cone 3333 3111  2222 cube 1211 3233", do("change_call", trick=1, shape="ball")),
    ],
)
def test_one_entry_restores_what_was_really_played(misread, correction):
    assert tricks(played(START, *moves(misread), correction)) == tricks(played(START, *moves(TRUE_ORDER)))


def test_a_trick_settled_by_word_takes_up_the_shift():
    match = played(START, *moves("3121 ball 3111"), do("trick_winner", seat=1), *moves("2222 cube"))
    mended = after(match, do("insert_card", card="3333", trick=1, position=2))
    assert [trick.cards for trick in tricks(mended)] == [("3121", "3333", "3111"), ("2222",)]


@pytest.mark.parametrize("so_far", ["", "3121", "3121 ball", "3121 ball 3333"])
def test_the_table_can_say_who_won_at_any_point_of_a_trick(so_far):
    current = played(START, *moves(so_far), do("trick_winner", seat=2)).state.round
    assert (current.tricks_won, current.turn, current.trick_number) == ((0, 0, 1), 2, 2)


def test_an_earlier_trick_can_be_overruled_and_counts_given_again_after_the_end():
    match = played(START, *[do("trick_winner", seat=0)] * 8, rounds=1)
    assert after(match, do("trick_winner", seat=1, trick=3)).outcome.scores == (7, 1, 0)
    assert after(match, do("round_tricks", tricks=[1, 2, 5])).outcome.winners == (2,)


SHIFTED = moves("3333 ball 2222 3111  3332 star 3112")


@pytest.mark.parametrize(
    "word",
    [do("trick_winner", seat=0), do("trick_winner", seat=2, trick=1), do("round_tricks", tricks=[8, 0, 0])],
)
def test_no_revoke_is_claimed_from_cards_whose_owner_is_in_doubt(word):
    assert played(START, *SHIFTED).outcome.details["revokes"]
    assert played(START, *SHIFTED, word).outcome.details["revokes"] == []


def test_a_doubted_card_proves_nothing_later_but_later_tricks_are_checked_again():
    match = played(START, *moves("1111 ball 2222"), do("trick_winner", seat=0), *moves("1333 ball 1211 1121"))
    assert match.outcome.details["revokes"] == []
    match = after(match, *moves("3333 ball 2221 3111  3332 star 3112"))
    assert match.outcome.details["revokes"] == [{"round": 1, "trick": 3, "seat": 1}]


def test_a_card_that_may_have_gone_unseen_is_not_demanded():
    hands = deal("3121", "3111 2222", "")
    match = played(SCAN, *hands, do("trick_winner", seat=0), *moves("3121 ball 2222"))
    assert match.state.round.turn == 2


def test_a_scanned_deal_can_be_dropped_at_any_point():
    hands = deal("3121", "", "")
    for scanned in (hands[:5], hands):
        assert played(SCAN, *scanned, do("drop_deal"), *moves("3333")).state.phase == "call"


def test_mending_cards_drops_the_hands_so_that_a_preview_cannot_probe_them():
    match = played(SCAN, *deal("3121 3122", "3333", ""), *moves("3121"))
    views = [after(match, do("replace_card", card="3121", by=by)).state.round for by in ("3122", "3333")]
    assert [(view.scanned, view.dealt) for view in views] == [(False, ())] * 2
    assert after(match, *moves("ball"), do("change_call", trick=1, shape="cube")).state.round.scanned


def test_dealing_again_keeps_the_dealer_and_the_earlier_rounds():
    first = [START, *bids(1, 1, 1), do("round_tricks", tricks=[1, 1, 6]), START]
    match = played(*first, *bids(2, 2, 2), *moves("3121 ball"), do("redeal"), variant="bid")
    assert match.state == played(*first, variant="bid").state


def test_a_bid_and_a_score_can_be_changed_even_after_the_end():
    match = played(START, *bids(2, 2, 2), do("round_tricks", tricks=[2, 3, 3]), variant="bid", rounds=1)
    assert after(match, do("change_bid", seat=1, tricks=3)).outcome.scores == (2, 3, -1)
    assert after(match, do("adjust", seat=2, points=4)).outcome.winners == (2,)


@pytest.mark.parametrize(
    ("correction", "code"),
    [
        (do("insert_card", card="3333", trick=1, position=1), "already_played"),
        (do("insert_card", card="1111", trick=3, position=1), "no_such_place"),
        (do("insert_card", card="1111", trick=1, position=4), "no_room_for_card"),
        (do("move_card", card="1111", trick=1, position=1), "not_played"),
        (do("replace_card", card="3333", by="4444"), "no_such_card"),
        (do("change_call", trick=2, shape="ball"), "no_such_place"),
        (do("change_bid", seat=0, tricks=4), "bids_total_eight"),
        (do("trick_winner", seat=3), "no_such_seat"),
        (do("trick_winner", seat=0, trick=0), "no_such_place"),
        (do("round_tricks", tricks=[4, 4]), "counts_not_eight"),
        (do("round_tricks", tricks=[9, 0, -1]), "counts_not_eight"),
        (do("round_tricks", tricks=[]), "counts_not_eight"),
        (do("drop_deal"), "no_scanned_deal"),
        (do("adjust", seat=0, points=10**30), "adjustment_out_of_range"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(correction, code):
    match = played(START, *bids(2, 2, 2), *moves("3121 ball 3333 3111"), variant="bid")
    with pytest.raises(Refusal) as refused:
        after(match, correction)
    assert refused.value.code == code


CY_LED = moves("1121 ball 1211 1213  3223 ball 3312 3112  2313 ball 2123 2111")
BOB_WINS = do("replace_card", card="1211", by="1333")


def meant(match, correction):
    return match.game.clarify(match.state, parse_event(match.game, correction))


def test_when_a_winner_changes_the_table_is_asked_and_cards_stay_with_their_players():
    match = played(START, *CY_LED)
    asked = meant(match, BOB_WINS)
    assert "Who really led" in str(asked.question)
    current = match.after(asked.event).state.round
    assert (current.tricks_won, current.owners["3223"], current.revokes) == ((0, 1, 2), 2, ())
    assert match.after(asked.answers[1]).state.round.tricks_won == (0, 3, 0)


def test_a_stored_correction_without_the_answer_means_what_it_did():
    assert played(START, *CY_LED, BOB_WINS).state.round.tricks_won == (0, 3, 0)


def test_the_answer_outlasts_a_later_correction():
    match = played(START, *CY_LED, {**BOB_WINS, "next_leader": 2}, do("replace_card", card="2111", by="2112"))
    assert match.state.round.tricks_won == (0, 1, 2)


@pytest.mark.parametrize(
    "correction", [do("change_call", trick=1, shape="cube"), do("trick_winner", trick=1, seat=0)]
)
def test_every_correction_that_changes_a_winner_asks(correction):
    match = played(START, *CY_LED)
    assert match.after(meant(match, correction).event).state.round.tricks_won == (1, 0, 2)


def test_nothing_is_asked_if_no_winner_changes_or_nobody_has_led_since():
    assert meant(played(START, *CY_LED), do("replace_card", card="1211", by="1112")).question is None
    assert meant(played(START, *CY_LED[:4]), BOB_WINS).question is None


REVOKE = {"trick": 1, "seat": 1}


def revoked(*then):
    return played(START, *SHIFTED, *then, revoke_penalty=2)


def test_a_revoke_is_mended_by_a_swap_which_is_also_what_replacing_by_a_played_card_means():
    match = revoked()
    swapped = match.after(meant(match, do("replace_card", card="2222", by="3112")).event).state.round
    assert (swapped.tricks[0].plays[1], swapped.tricks[1].plays[1], swapped.revokes) == ("3112", "2222", ())


def test_play_is_taken_back_to_the_card():
    assert revoked(do("take_back", card="2222")).state == played(START, *SHIFTED[:2], revoke_penalty=2).state


def test_a_dismissed_revoke_is_not_reported_again():
    match = revoked(do("dismiss_revoke", **REVOKE), *moves("1111  1112 ball 3113"))
    assert match.outcome.details["revokes"] == []
    with pytest.raises(Refusal, match="no_open_revoke"):
        after(match, do("uphold_revoke", **REVOKE))


@pytest.mark.parametrize("then", [[], [do("redeal")], [do("take_back", card="3333")]])
def test_a_revoke_that_was_let_stand_goes_only_by_an_undo(then):
    match = revoked(do("uphold_revoke", **REVOKE), *then, do("round_tricks", tricks=[4, 4, 0]))
    assert (match.outcome.scores, len(match.outcome.details["revokes"])) == ((4, 2, 0), 1)
