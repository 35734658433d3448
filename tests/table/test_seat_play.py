"""Cards on the seats' mats, through the real PN532 driver, to the log."""

from contextlib import closing

import pytest

from tablekeeper.devices.nfc.phone import PhoneReader
from tablekeeper.records.store import Source
from tablekeeper.records.tag_book import Tag
from tablekeeper.table.arrivals import UnknownTag
from tablekeeper.table.leases import Lease
from tablekeeper.table.seat_play import MatsView
from tablekeeper.table.signals import markers_of
from tests.support import packen_wirs
from tests.support.bench_table import STRANGER, UIDS
from tests.support.mat_table import MatTable
from tests.support.untidy_rounds import play_round
from tests.support.xactika import SCAN, START, UNDO, bids, deal, header

# Seat 0 wins under every call.
SURE = "0:3333 1:1111 2:1112"
# Seat 1 wins if ball was called, and seat 0 otherwise.
OPEN = "0:1111 1:1333 2:2222"


@pytest.fixture
def table():
    with closing(MatTable(3)) as mats:
        mats.start(header(), START)
        yield mats


def play(table, cards, gap_s=1.0):
    for word in cards.split():
        table.lay(int(word[0]), word[2:])
        table.wait(gap_s)


def gather(table):
    table.clear()
    table.wait(1)


def answer(table, what):
    table.table.answer_mats(what, Source("http"))
    table.wait(1)


def won(table):
    return table.match.state.round.tricks_won


@pytest.mark.parametrize("offset_s", [step / 100 for step in range(5)])
@pytest.mark.parametrize(("for_s", "laid"), [(0.3, "0:3333"), (0.15, "")])
def test_a_card_counts_if_it_rests_and_not_if_it_passes(table, offset_s, for_s, laid):
    table.lay(0, "3333", after_s=offset_s, for_s=for_s)
    table.wait(1.5)
    assert (table.laid, table.sounds) == (laid, ["read"] if laid else [])


def test_whoever_leads_next_has_won_and_the_lights_show_who_may_have(table):
    play(table, OPEN)
    assert [marker.place for marker in markers_of(table.table.snapshot)] == ["seat:0/3", "seat:1/3"]
    gather(table)
    play(table, "1:2121")
    assert (won(table), table.laid) == ((0, 1, 0), f"{OPEN} 1:2121")


def test_an_early_card_waits_unseen_unless_it_is_taken_back(table):
    play(table, "0:3333 2:1112")
    assert (table.laid, table.view) == ("0:3333", MatsView(early=(2,)))
    table.clear(2)
    table.wait(0.1)
    play(table, "1:1111")
    assert table.laid == "0:3333 1:1111"
    play(table, "1:2121 2:1113 0:2222")
    assert table.laid == "0:3333 1:1111 2:1113 0:2222 1:2121"


def test_a_card_that_waits_for_long_says_so(table):
    play(table, "1:1111", gap_s=6)
    assert table.view == MatsView(early=(1,), is_overdue=True)


def test_a_hand_on_the_mat_is_never_shown_and_the_table_says_what_to_do(table):
    table.lay(0, "3333 2121 1212")
    table.wait(3)
    assert (table.laid, table.view) == ("", MatsView(cluttered=(0,)))
    gather(table)
    play(table, "0:2121")
    assert (table.laid, table.view) == ("0:2121", MatsView())


def test_cards_pile_up_and_are_swept_over_other_mats(table):
    play(table, f"{SURE} 0:3332 1:1121 2:1211 0:3323 1:2111 2:1122")
    table.clear()
    for seat in (2, 1, 0):
        table.lay(seat, "3323 2111 1122", for_s=0.6)
        table.wait(0.6)
    play(table, "0:3233")
    assert (won(table), len(table.laid.split()), table.shown - {None}) == ((3, 0, 0), 10, {MatsView()})


def test_a_card_dealt_onto_a_mat_must_be_lifted_to_count(table):
    table.start(header())
    play(table, "0:3333 1:1111")
    table.press("ok")
    table.wait(2)
    assert (table.match.seq, table.view.cluttered) == (1, (0,))
    table.clear(0)
    table.wait(1)
    play(table, "0:3333")
    assert table.laid == "0:3333"


@pytest.mark.parametrize(("before_s", "laid"), [(1, "0:3333"), (6, "")])
def test_a_lead_may_come_just_before_the_last_bid(table, before_s, laid):
    table.start(header(variant="bid"), START, *bids(1, 1))
    play(table, "0:3333", gap_s=before_s)
    table.send(*bids(1))
    table.wait(1)
    assert table.laid == laid


@pytest.mark.parametrize("answer_rate", [0.3, 1.0])
@pytest.mark.parametrize(
    ("before", "seat", "neighbour", "then"),
    [
        ("", 0, 1, "1:2121 2:2122"),
        ("0:3333", 2, 1, "1:2121"),
        (OPEN, 0, 1, "1:2121 2:2122"),
        (OPEN, 1, 0, "2:2122 0:2121"),
    ],
    ids=["a lead", "an early card", "a lead that the next seat reads", "a lead that the seat before reads"],
)
def test_a_neighbours_tag_stays_the_neighbours(table, before, seat, neighbour, then, answer_rate):
    play(table, before)
    table.lay(seat, "3131")
    table.lay(neighbour, "3131", answer_rate=answer_rate)
    table.wait(1)
    play(table, then, gap_s=0.8)
    table.wait(1)
    assert set(table.laid.split()) == {*before.split(), f"{seat}:3131", *then.split()}


@pytest.mark.parametrize("cards", ["1:2121 0:3131", "0:3131 1:2121", "2:2122 1:2121"])
def test_cards_thrown_down_together_do_not_say_who_has_won(table, cards):
    play(table, OPEN)
    play(table, cards, gap_s=0.1)
    table.wait(1.5)
    assert (table.laid, table.view.needs_winner, table.sounds[-1]) == (OPEN, True, "refused")
    table.send({"do": "trick_winner", "seat": 1})
    table.wait(0.2)
    assert table.laid.startswith(f"{OPEN} 1:2121")


@pytest.mark.parametrize("remedy", ["mat", "pad", "touch"])
@pytest.mark.parametrize("missed", SURE.split())
def test_a_missed_card_is_asked_for_and_play_since_then_is_kept(table, missed, remedy):
    play(table, SURE.replace(missed, ""))
    gather(table)
    play(table, "0:3332 1:1121 2:1211")
    gather(table)
    seat, card = int(missed[0]), missed[2:]
    assert (table.view.missed, table.sounds[-1], won(table)) == (seat, "refused", (0, 0, 0))
    if remedy == "mat":
        table.press("ok")
        assert "Lay it there first" in str(table.table.snapshot.notice.text)
        play(table, missed)
        table.press("ok")
    elif remedy == "pad":
        table.touch_pad(card)
    else:
        table.send({"do": "lay", "seat": seat, "card": card})
    table.wait(0.5)
    assert (table.laid, table.view) == (f"{SURE} 0:3332 1:1121 2:1211", MatsView())


def test_the_next_deal_is_not_taken_for_a_last_card_that_was_missed(table):
    table.send(*[{"do": "trick_winner", "seat": 0}] * 7)
    play(table, "0:3333 1:1111")
    gather(table)
    play(table, "2:2121", gap_s=2)
    assert (table.laid, table.view.missed) == ("0:3333 1:1111", 2)


@pytest.mark.parametrize(("what", "card"), [("exchange", "1113"), ("keep", "1112")])
@pytest.mark.parametrize("place", [1, 2])
def test_a_card_that_is_exchanged_for_another_is_asked_about(table, place, what, card):
    play(table, "0:3333" if place == 1 else "0:3333 1:1111")
    play(table, f"{place}:1112")
    table.clear(place)
    table.wait(0.6)
    play(table, f"{place}:1113")
    assert table.view.changed_mind == place
    answer(table, what)
    assert (table.laid.split()[-1], table.view.asks) == (f"{place}:{card}", False)


@pytest.mark.parametrize("then", ["undo", "restart"])
def test_what_lies_on_the_mats_through_an_undo_or_a_restart_must_be_laid_again(table, then):
    play(table, "0:3333 2:1112")
    if then == "undo":
        play(table, "1:1111")
        table.send(UNDO, UNDO)
    else:
        table.lay(1, "1111")
        table.power_on()
    table.wait(2)
    assert (table.laid, table.view.cluttered) == ("0:3333", (1,))
    gather(table)
    play(table, "1:1111 2:1112")
    assert table.laid == SURE


def test_a_dead_reader_is_named_and_its_seat_goes_on_by_the_pad(table):
    table.mats[1].chip.plug(False)
    play(table, "0:1111 2:2222")
    table.touch_pad("1333")
    table.wait(0.5)
    assert (table.laid, table.view) == (OPEN, MatsView(dead=(1,), needs_winner=True))
    table.touch_pad("2121")
    assert won(table) == (0, 1, 0)
    table.mats[1].chip.plug(True)
    table.wait(3)
    assert table.view == MatsView()


def test_a_reader_that_falls_silent_does_not_give_its_trick_to_the_next_seat(table):
    play(table, "0:1111 1:1333 2:3133")
    table.mats[1].chip.faults.silent = True
    play(table, "1:2121 2:2122")
    table.wait(3)
    assert (won(table), table.view.dead, table.view.needs_winner) == ((0, 0, 0), (1,), True)


def test_a_reader_that_a_page_has_borrowed_lays_nothing(table):
    arrivals = []
    table.table.lend(Lease("seat-0", arrivals.append, table.mats[0].clock))
    play(table, "0:3333")
    assert (table.laid, len(arrivals)) == ("", 1)


def test_a_new_tag_is_named_on_the_spot_and_later_cards_wait_for_that(table):
    play(table, f"0:{STRANGER} 1:1111 2:1112")
    gather(table)
    assert table.table.snapshot.question == UnknownTag(STRANGER)
    table.table.name_tag(Tag(STRANGER, "xactika", "3333"))
    table.wait(0.5)
    assert table.laid == SURE


def test_a_scanned_card_that_cannot_follow_is_refused_once_and_not_named(table):
    table.start(header(), SCAN, *deal("3333", "3111 2222", "1333"))
    play(table, "0:3333")
    table.send({"do": "call", "shape": "ball"})
    play(table, "1:2222")
    assert "can follow" in str(table.table.snapshot.notice.text)
    assert (table.laid, table.sounds.count("refused")) == ("0:3333", 1)
    table.clear(1)
    play(table, "1:3111")
    assert table.laid == "0:3333 1:3111"


def test_a_phone_serves_as_a_mat_though_it_names_a_tag_only_once(table):
    phone = PhoneReader(table.mats[2].clock)
    phone.heard()
    table.polls[2] = table.feed(2, phone.open).watch.step
    play(table, "0:3333")
    phone.deliver(UIDS["1112"], touch="first")
    table.wait(1)
    play(table, "1:1111")
    assert table.laid == SURE


def test_with_a_seat_that_has_no_reader_each_serves_as_the_pad(table):
    table.start(header(4), START)
    play(table, "2:3333")
    assert (table.match.last_step.event.do, table.laid, table.view) == ("play", "0:3333", None)


def test_in_packen_wirs_any_mat_is_the_pad_and_two_that_read_one_card_count_it_once(table):
    table.tags.save(Tag(STRANGER, "packen-wirs", "number-3"))
    table.start(packen_wirs.header(), *packen_wirs.LOADS)
    table.lay(2, STRANGER)
    table.lay(1, STRANGER, after_s=0.05, answer_rate=0.05)
    table.wait(0.5)
    table.press("ball")
    table.wait(20)
    assert table.table.snapshot.has_pad
    assert (table.match.result()["movers"]["red"], table.table.snapshot.pending.cards) == (3, ())


@pytest.mark.parametrize("seats", [2, 3, 4, 10])
def test_an_untidy_round_is_scored_right(seats):
    """The short form of tests.benchmarks.seat_play."""
    assert play_round(seats, seats)[0] == "right"
