import pytest

from tablekeeper.app.seat_order import POLLS_REMEMBERED, SeatOrder, what_changed

CARD = "04:A8:1D:12:DE:5F:80"
OTHER = "04:A8:1D:12:DE:5F:81"


def poll(order, times=POLLS_REMEMBERED, **lying):
    for _ in range(times):
        for reader in "abc":
            order.note_poll(reader, lying.get(reader, []))


@pytest.fixture
def order():
    order = SeatOrder()
    poll(order)
    return order


def test_one_card_that_goes_straight_from_mat_to_mat_gives_the_order(order):
    for reader in "cab":
        poll(order, **{reader: [CARD]})
    assert (order.readers, order.remark) == (["c", "a", "b"], None)


def test_a_card_that_lay_there_or_passed_over_or_a_phone_names_no_seat():
    order = SeatOrder()
    poll(order, 30, a=[OTHER])
    poll(order, 4, a=[OTHER], b=[CARD])
    poll(order, a=[OTHER], c=["08:12:34:56"])
    order.forget_polls("b")
    poll(order, 30, a=[OTHER], b=[CARD])
    assert order.readers == []
    poll(order, a=[OTHER], c=[CARD])
    assert order.readers == ["c"]


def test_a_stray_read_of_a_neighbour_is_passed_over_and_steady_cross_talk_is_told(order):
    for _ in range(3):
        poll(order, 4, b=[CARD])
        poll(order, 1, a=[CARD], b=[CARD])
    assert (order.readers, order.remark) == (["b"], None)
    poll(order, a=[OTHER], c=[OTHER])
    assert (order.readers, "further apart" in str(order.remark)) == (["b"], True)


def test_a_mat_serves_one_seat_and_back_frees_it(order):
    for lying in ([CARD], [], [CARD]):
        poll(order, a=lying)
    assert (order.readers, "seat 1 already" in str(order.remark)) == (["a"], True)
    order.back()
    poll(order, a=[CARD])
    assert order.readers == []
    poll(order, a=[OTHER])
    assert order.readers == ["a"]


@pytest.mark.parametrize(
    ("after", "told"),
    [
        ("abc", []),
        ("abx", []),
        ("cba", ["The cables of seats 1 and 3 were swapped."]),
        ("axb", ["The reader of seat 2 is at seat 3 now."]),
    ],
)
def test_what_changed(after, told):
    assert list(map(str, what_changed(dict(enumerate("abc")), list(after)))) == told
