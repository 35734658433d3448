"""What the table adds for people and not for programs, and what both arrows together offer."""

from contextlib import closing

import pytest

from tablekeeper.games.values import Choice
from tablekeeper.records.parsing import parse_event
from tablekeeper.records.store import Source
from tablekeeper.table.table import Refused
from tests.support import packen_wirs
from tests.support.bench_table import BenchTable
from tests.support.packen_wirs import LOADS, deliver, move, show
from tests.support.xactika import START, bids, header, moves


@pytest.fixture
def table():
    with closing(BenchTable()) as bench:
        yield bench


def match(table):
    return table.loop.snapshot.stored.match


def log(table):
    return [event.do for event in table.do(lambda inner: inner.log(inner.snapshot.stored))]


def enter(table, fields, seat=None):
    stored = table.loop.snapshot.stored
    event = parse_event(stored.match.game, fields)
    table.do(lambda inner: inner.submit(stored.id, event, Source("http"), seat=seat, spelt_out=False))


def choose(table, choice, seat=None):
    stored = table.loop.snapshot.stored
    table.do(lambda inner: inner.choose(stored.id, choice, after=stored.match.seq, seat=seat))


def test_the_first_bid_starts_a_round_for_people_but_not_for_a_program(table):
    table.start(header(variant="bid"))
    with pytest.raises(Refused, match="no_round"):
        table.send(*bids(2))
    with pytest.raises(Refused, match="not_your_move"):
        enter(table, *bids(2), seat=1)
    with pytest.raises(Refused, match="bid_out_of_range"):
        enter(table, *bids(9))
    enter(table, *bids(2), seat=0)
    assert log(table) == ["start_round", "bid"]


def test_a_bid_starts_from_an_even_share_that_the_dealer_may_bid(table):
    table.start(header(4, variant="bid"))
    table.press("ok", "cube", "star", "ok")
    assert table.round.bids == (2, 1, 3, 1)


def test_the_tables_counts_are_saved_only_by_its_ok(table):
    table.start(header())
    for seat, count in ((0, 3), (1, 3), (2, 2), (0, 4), (1, 2)):
        choose(table, Choice("count", count, seat))
    table.restart()
    assert log(table) == []
    choose(table, Choice("save_counts"))
    assert (match(table).outcome.scores, table.loop.snapshot.pending) == ((4, 2, 2), match(table).game.idle)


def test_phones_give_only_their_own_counts_and_the_round_ends_once_all_add_up(table):
    table.start(header())
    for seat, count in enumerate((3, 3, 3)):
        choose(table, Choice("own_count", count, seat=0), seat=seat)
    with pytest.raises(Refused, match="not_your_move"):
        choose(table, Choice("count", 2, seat=0), seat=1)
    assert log(table) == []
    choose(table, Choice("own_count", 2), seat=1)
    assert match(table).outcome.scores == (3, 2, 3)


def test_a_phone_claims_a_trick_only_for_itself_and_not_against_the_cards(table):
    table.start(header())
    enter(table, {"do": "trick_winner", "seat": 2}, seat=2)
    assert table.round.tricks_won == (0, 0, 1)
    for sent, claim in (([], {"seat": 0}), ([], {"seat": 1, "trick": 1}), (moves("3333"), {"seat": 1})):
        table.send(*sent)
        with pytest.raises(Refused, match="not_your_move"):
            enter(table, {"do": "trick_winner", **claim}, seat=1)


def test_a_revoke_is_heard_and_keeps_its_penalty_when_the_round_is_finished_by_counts(table):
    table.start(header(revoke_penalty=2), START, *moves("3333 ball 2222 3111  3332 star"))
    table.slide("3112")
    assert table.sounds == ["refused"]
    for choice in (Choice("count", 4, 0), Choice("count", 4, 1), Choice("save_counts")):
        choose(table, choice)
    assert (match(table).outcome.scores, log(table)[-2:]) == ((4, 2, 0), ["uphold_revoke", "round_tricks"])


def test_the_buttons_end_a_match_and_add_a_round_and_undo_both(table):
    table.start(header(), START)
    table.press("more", "ball", "ok", "more", "more", "more", "ok")
    assert log(table) == ["start_round"]
    table.press("more", "ok")
    assert match(table).outcome.finished
    table.press("more", "ok", "undo", "undo")
    assert log(table)[1:] == ["finish", "add_round", "undo", "undo"]
    assert match(table).state.in_round


def test_a_question_with_one_answer_is_not_asked_of_people(table):
    arrived = (*LOADS, move("red", 2))
    table.start(packen_wirs.header(seats=2), *arrived, show(1))
    assert match(table).state.phase == "helper"
    table.start(packen_wirs.header(seats=2), *arrived)
    enter(table, show(1))
    enter(table, deliver())
    assert log(table)[-4:] == ["ring", "helper", "deliver", "load"]
    enter(table, {"do": "undo"})
    assert match(table).state.phase == "load"


def test_on_the_stairs_only_the_next_seats_phone_may_begin_its_turn(table):
    table.start(packen_wirs.header(), *LOADS, move("red", 4))
    with pytest.raises(Refused, match="other_mover"):
        table.send(move("blue", 1))
    with pytest.raises(Refused, match="not_your_move"):
        enter(table, move("blue", 1), seat=0)
    enter(table, move("blue", 1), seat=1)
    assert log(table)[-2:] == ["ring", "move"]
