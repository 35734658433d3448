from contextlib import closing
from itertools import combinations

import pytest

from tests.support import xactika
from tests.support.mat_table import MatTable

# The first seat's card is the highest, so it leads again.
TRICKS = ["3333 1111 1112 1121", "3332 1211 2111 1122", "3323 1212 1221 2112"]


def play(table, readers, early_s):
    """Whether the table was told. The third player lays that long before the second."""
    table.start(xactika.header(4), xactika.START)
    for trick in TRICKS:
        for seat, card in enumerate(trick.split()):
            table.lay(readers[seat], card, after_s=1.5 - early_s if early_s and seat == 2 else 1.5 * seat)
        for _ in range(6):
            table.wait(1)
            if table.view.needs_winner:
                table.send({"do": "trick_winner", "seat": 0})
        table.clear()
        table.wait(1)
    return any(view.seems_swapped for view in table.shown if view)


@pytest.mark.parametrize("pair", list(combinations(range(4), 2)))
def test_any_two_swapped_cables_are_told_within_three_tricks(pair):
    readers = [dict([pair, pair[::-1]]).get(seat, seat) for seat in range(4)]
    with closing(MatTable(4)) as table:
        assert play(table, readers, early_s=0)


@pytest.mark.parametrize("early_s", [0, 0.6])
def test_a_hasty_player_is_not_taken_for_a_swap(early_s):
    with closing(MatTable(4)) as table:
        assert not play(table, range(4), early_s)
        assert len(table.laid.split()) == 12
