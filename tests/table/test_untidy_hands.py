from contextlib import closing

import pytest

from tablekeeper.games.values import Choice
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.arrivals import UnknownTag, WhichFirst
from tests.support.bench_table import STRANGER, UIDS, BenchTable
from tests.support.xactika import SCAN, START, UNDO, deal, header, moves


@pytest.fixture
def table():
    with closing(BenchTable()) as bench:
        bench.start(header(), START)
        yield bench


def test_an_ordinary_trick_costs_one_press(table):
    table.slide("3121")
    table.press("ball")
    table.slide("3333 3111")
    assert table.round.tricks_won == (0, 1, 0)
    assert table.sounds == ["read", "read", "won"]


def test_a_resting_tag_that_flickers_is_one_play_and_undo_does_not_replay_it(table):
    table.pad.air.frame_fault_rate = 0.05
    table.pad.place(UIDS["3121"])
    table.wait(3)
    assert (table.round.owners, table.sounds) == ({"3121": 0}, ["read"])
    table.send(UNDO)
    table.wait(3)
    assert (table.round.owners, table.notice) == ({}, "Undone: Aki plays 7 (●3 ■1 ▲2 ★1).")
    table.pad.lift(UIDS["3121"])
    table.wait(1)
    table.slide("3121")
    assert (table.round.owners, table.notice) == ({"3121": 0}, None)


def test_a_restart_does_not_play_the_card_that_lies_on_the_pad(table):
    table.pad.place(UIDS["3121"])
    table.wait(0.2)
    table.send(UNDO)
    table.restart()
    table.wait(2)
    assert table.round.owners == {}
    table.slide("3333")
    assert table.round.owners == {"3333": 0}


def test_cards_that_follow_before_the_call_wait_in_order(table):
    table.slide("3121 3333 3333 3111 2222 2211")
    assert table.round.owners == {"3121": 0}
    table.send(*moves("ball"))
    assert table.round.owners == {"3121": 0, "3333": 1, "3111": 2, "2222": 1}
    table.press("cube")
    assert table.round.owners["2211"] == 2
    assert "refused" not in table.sounds


def test_cards_behind_a_refused_one_are_not_credited_to_its_seat(table):
    table.start(header(), SCAN, *deal("3121", "3111 2222", "3333"))
    table.slide("3121 2222 3333")
    table.press("ball")
    assert table.round.owners == {"3121": 0}
    assert table.notice.startswith("Ben can follow the call.")
    assert "(1) were not counted" in table.notice
    table.slide("3111 3333")
    assert table.round.tricks_won == (0, 0, 1)


@pytest.mark.parametrize("change", [UNDO, {"do": "trick_winner", "seat": 2}, {"do": "redeal"}])
def test_waiting_cards_are_dropped_when_their_trick_goes(table, change):
    table.slide("3121 3333")
    table.send(change)
    assert "touch them again" in table.notice
    table.slide("2222")
    table.press("ball")
    assert "3333" not in table.round.owners


def test_waiting_cards_can_be_taken_back(table):
    table.slide("3121 3333")
    table.do(lambda table: table.sense(Choice("clear_waiting"), Source("http")))
    table.press("ball")
    assert table.round.owners == {"3121": 0}


def test_holding_ok_takes_back_what_is_half_entered_before_anything_logged(table):
    table.slide("3121 3333")
    table.press("undo", "ball")
    assert (table.round.owners, table.round.open_trick.shape) == ({"3121": 0}, "ball")


def test_sweeping_a_trick_or_shuffling_between_rounds_does_nothing_and_is_silent(table):
    table.start(header(), START, *moves("3121 ball 3333 3111"))
    before = table.loop.snapshot
    table.slide("3111 3121+3333")
    assert table.loop.snapshot is before
    table.start(header(), START, {"do": "round_tricks", "tricks": [8, 0, 0]})
    before = table.loop.snapshot
    table.slide(f"1111 2222+1212 {STRANGER}")
    assert table.loop.snapshot is before
    assert table.sounds == []


def test_a_new_card_beside_a_swept_one_is_simply_played(table):
    table.send(*moves("3121 ball 3333 3111"))
    table.slide("3111+2222")
    assert (table.round.owners["2222"], table.question) == (1, None)


@pytest.mark.parametrize("first", ["3333", "3111"])
@pytest.mark.parametrize("by_touch", [True, False])
def test_two_new_cards_at_once_ask_which_came_first_and_later_ones_wait(table, first, by_touch):
    table.send(*moves("3121 ball"))
    table.slide("3333+3111 2222")
    assert isinstance(table.question, WhichFirst)
    assert len(table.round.owners) == 1
    if by_touch:
        table.slide(first)
    else:
        table.do(lambda table: table.choose_first(UIDS[first]))
    assert (table.round.owners[first], len(table.round.owners), table.question) == (1, 4, None)


def test_two_face_down_cards_at_once_are_not_shown(table):
    table.start(header(), SCAN)
    table.slide("3333+3111")
    assert (table.round.dealt, table.question) == ((), None)
    assert "one at a time" in table.notice


def test_an_unknown_tag_is_named_on_the_spot_and_remembered(table):
    table.send(*moves("3121 ball"))
    table.slide(f"{STRANGER} 3111")
    assert (table.question, table.sounds) == (UnknownTag(STRANGER), ["refused"])
    table.do(lambda table: table.name_tag(Tag(STRANGER, "xactika", "3333")))
    assert table.round.owners == {"3121": 0, "3333": 1, "3111": 2}
    assert table.tags.find(STRANGER).card == "3333"


def test_an_ignored_tag_and_a_phone_stay_silent(table):
    table.slide(STRANGER)
    table.do(lambda table: table.name_tag(Tag(STRANGER, deck=None)))
    table.sounds.clear()
    table.slide(f"{STRANGER} 08:12:34:56")
    assert (table.question, table.sounds, table.round.owners) == (None, [], {})


@pytest.mark.parametrize("dismiss", [lambda table: table.press("ok"), lambda table: table.send(UNDO)])
def test_cards_behind_an_unanswered_question_are_not_credited(table, dismiss):
    table.send(*moves("3121 ball"))
    table.slide(f"{STRANGER} 3111")
    dismiss(table)
    assert (table.round.owners, table.question) == ({"3121": 0}, None)
    assert "again, in order" in table.notice


def test_a_tag_of_another_game_is_turned_away(table):
    table.tags.save(Tag(STRANGER, "another", "3121"))
    table.slide(STRANGER)
    assert (table.round.owners, table.notice) == ({}, "That tag belongs to another game. Put it aside.")


def test_a_face_down_card_is_never_taken_for_a_lead(table):
    cards = [event["card"] for event in deal("3121", "")]
    table.start(header(2))
    table.press("up")
    table.slide(" ".join([cards[0], *cards, cards[-1]]))
    assert (table.round.dealt, table.round.owners) == (tuple(cards), {})
    assert table.sounds == ["read"] * 16
    table.slide("3333")
    assert table.round.owners == {}
    assert "3333" not in table.notice


def test_a_card_during_the_bids_is_refused_and_not_kept(table):
    table.start(header(variant="bid"), START)
    table.slide("3121")
    assert table.notice == "The bids come first. Enter the bid of Aki."
    table.press("up", "down", "down", "ok", *["down"] * 4, "ok", *["up"] * 3, "ok")
    assert table.notice == "The bids may not add up to 8. Choose another number."
    table.press("up", "ok")
    assert (table.round.bids, table.round.owners) == ((2, 0, 7), {})


def test_the_buttons_alone_can_say_who_won_and_undo_it(table):
    table.press("ok", "up", "down", "ok")
    assert table.round.tricks == ()
    table.press("down", "ok")
    assert table.round.tricks_won == (0, 0, 1)
    table.press("undo")
    assert table.notice == "Undone: 千夏 takes trick 1."


def test_a_dead_reader_is_reported_and_changes_nothing(table):
    table.pad.place(UIDS["3121"])
    table.wait(0.2)
    table.send(UNDO)
    table.pad.chip.faults.bus_reads = 0xFF
    table.wait(1)
    assert not table.loop.snapshot.has_working("reader")
    table.pad.chip.faults.bus_reads = None
    table.wait(3)
    assert table.loop.snapshot.has_working("reader")
    assert table.round.owners == {}


def test_a_match_is_a_bench_match_only_once_a_simulated_device_has_supplied_an_event(table):
    table.send(*moves("3121 ball"))
    table.slide("3121")
    assert not table.loop.snapshot.stored.bench
    table.slide("3333")
    table.restart()
    assert table.loop.snapshot.stored.bench


@pytest.mark.parametrize("caller", ["panel", "http"])
def test_cards_that_waited_for_the_call_are_logged_as_the_readers(table, caller):
    table.slide("3121 3333 3111")
    table.press("ball") if caller == "panel" else table.send(*moves("ball"))
    sources = [row["source"] for row in table.database.query("SELECT source FROM entries ORDER BY seq")]
    assert sources == ["http", "bench reader", caller, "bench reader", "bench reader"]
