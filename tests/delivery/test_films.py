"""The short form of tests/benchmarks/deliveries.py."""

from calibration.referee.rooms import Room
from tests.support.filmed_table import filmed_table, teach_as_the_page_does


def test_filmed_deliveries_are_paid_only_if_they_are_clean():
    room = Room(7, ["dresser", "sofa", "armchair", "piano"], size=(800, 600))
    teach_as_the_page_does(room)
    faults = [None, "drop", None, "lens covered"]
    with filmed_table() as table:
        outcomes = [table.play(room, fault) for fault in faults]
    assert [each.is_paid for each in outcomes] == [True, False, True, False], outcomes
    assert max(each.pieces for each in outcomes if each.is_paid) > 1
