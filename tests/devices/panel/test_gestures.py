import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.devices.panel.gestures import Gestures


def presses(script, closed_at_start=()):
    """`script` is like "0 +ok, 1.2 -ok": at these seconds a contact closes or opens."""
    gestures = Gestures(closed_at_start)
    seen = []
    for at_s, edge in map(str.split, script.split(",")):
        seen += gestures.edge(edge[1:], edge[0] == "+", float(at_s))
    return seen + gestures.advance(1000)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("0 +ball, 5 -ball", "ball"),
        ("0 +ball, 0.005 -ball", ""),
        ("0 +ball, 0.05 -ball, 0.1 +ball, 0.15 -ball", "ball ball"),
        ("0 +ball, 0.05 +cone, 0.1 -ball, 0.2 -cone", "ball cone"),
        ("0 +ok, 0.9 -ok", "ok"),
        ("0 +ok, 1.1 -ok", "undo"),
        ("0 +ok, 30 -ok", "undo"),
        ("0 +ok, 0.5 -ok, 0.505 +ok, 1.1 -ok", "undo"),
        ("0 +up, 0.05 -up", "up"),
        ("0 +down, 0.5 -down", "down"),
        ("0 +up, 1.2 -up", "up up up up"),
        ("0 +up, 0.1 +down, 3.2 -up, 9 -down", "shutdown"),
        ("0 +up, 0 +down, 30 -up, 30 -down", "shutdown"),
        ("0 +up, 0.1 +down, 2.9 -up, 9 -down", ""),
        ("0 +up, 0.05 +down, 0.3 -up, 0.4 -down", "more"),
        ("0 +up, 0.3 +down, 3.4 -up, 3.4 -down", "up shutdown"),
        ("0 +up, 0 +down, 1 -up, 1 -down, 2 +down, 2.1 -down", "down"),
    ],
)
def test_gestures(script, expected):
    assert presses(script) == expected.split()


def test_a_button_closed_from_the_start_counts_only_after_it_has_opened():
    assert presses("0 -ok, 0.001 +ok, 5 -ok, 6 +ok, 6.1 -ok", closed_at_start=["ok"]) == ["ok"]


chatter = st.lists(st.floats(0.0001, 0.004), max_size=5)


@given(
    st.lists(st.tuples(st.sampled_from(["ball", "star", "up", "down", "ok"]), chatter, chatter), max_size=8)
)
def test_each_tap_counts_once_however_it_bounces(taps):
    script = ["0 -ball"]
    at_s = 0
    for button, *bounces in taps:
        for (settled, bounced), gaps_s in zip(["+-", "-+"], bounces, strict=True):
            for gap_s in gaps_s:
                script += [f"{at_s} {settled}{button}", f"{at_s + gap_s} {bounced}{button}"]
                at_s += 2 * gap_s
            script.append(f"{at_s} {settled}{button}")
            at_s += 0.05
    assert presses(",".join(script)) == [button for button, _, _ in taps]
