"""Naming a new sticker in mid-match."""

from contextlib import closing

import pytest

from tablekeeper.records.tag_book import Tag
from tests.support.bench_table import STRANGER, UIDS, BenchTable
from tests.support.xactika import START, header


@pytest.fixture
def table():
    with closing(BenchTable()) as table:
        table.start(header(), START)
        yield table


def name_the_stranger(table, card="3121"):
    table.slide(STRANGER)
    table.do(lambda it: it.name_tag(Tag(STRANGER, "xactika", card)))


def answer(table, what):
    table.do(lambda it: it.answer_naming(STRANGER, what))


def test_the_dead_sticker_is_replaced_in_the_deck_that_is_being_played(table):
    table.tags.change(save=[Tag(uid, "xactika", card, "club") for card, uid in UIDS.items()])
    table.slide("1111")
    table.press("ball")
    name_the_stranger(table)
    assert table.loop.snapshot.naming.old.uid == UIDS["3121"]
    answer(table, "replace")
    assert table.tags.find(STRANGER) == Tag(STRANGER, "xactika", "3121", "club")
    assert (len(table.tags.all()), table.loop.snapshot.naming) == (81, None)


@pytest.mark.parametrize("how", ["undo", "held OK", "button"])
def test_a_mis_tap_is_taken_back_with_the_sticker_that_it_replaced(table, how):
    before = table.tags.all()
    name_the_stranger(table)
    if how == "button":
        answer(table, "take_back")
    else:
        answer(table, "replace")
        table.press("undo") if how == "held OK" else table.send({"do": "undo"})
        assert "lost its name" in table.notice
    assert table.tags.all() == before


def test_undoing_a_later_entry_leaves_the_name(table):
    name_the_stranger(table)
    table.press("ball")
    table.send({"do": "undo"})
    assert table.tags.find(STRANGER).card == "3121"
