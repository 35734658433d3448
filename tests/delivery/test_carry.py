"""The watching logic alone: verdicts and times in, a decision out."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.bench.clock import BenchClock
from tablekeeper.delivery.camera_call import call_of
from tablekeeper.delivery.carry import Carry
from tablekeeper.delivery.carry_notes import Notes
from tablekeeper.games.camera import DeliveryRequest
from tablekeeper.vision import Verdict
from tests.support.camera import seen

PIANO = DeliveryRequest("in_carry", "2/b", ("piano",), ("sofa",), strict_carpet=False)
DINING = DeliveryRequest("in_carry", "1/a", ("table", "chair"), (), strict_carpet=False)
EMPTY, LANDED, PLACED = (seen(piano=state, sofa="placed") for state in ("absent", "on_carpet", "placed"))


class Watch:
    def __init__(self, wish=PIANO, notes=None):
        self.clock, self.carry = BenchClock(), Carry(wish, notes or Notes(), countdown_s=3)

    def show(self, *verdicts, for_s=10, later=None):
        """Each scene in turn, at ten frames a second. Returns whether the last was paid for."""
        for verdict in verdicts:
            self.carry.disturbed()
            self.carry.judged(verdict, repr(verdict).encode(), self.clock.now_s())
            paid = self.wait(for_s, later or verdict)
        return paid

    def wait(self, duration_s, verdict):
        for _ in range(round(duration_s * 10)):
            self.clock.sleep(0.1)
            if self.carry.wants_second_look(self.clock.now_s()) and not self.carry.has_looked_again:
                self.carry.judged(verdict, b"second", self.clock.now_s())
            elif self.carry.stays_still(self.clock.now_s()):
                return True
        return False

    @property
    def words(self):
        call = call_of(self.carry, str, (960, 720), self.clock.now_s())
        return [str(line) for line in (call.headline, *call.hints)]


def test_a_clean_delivery_is_paid_after_the_whole_countdown():
    watch = Watch()
    assert not watch.show(EMPTY, LANDED)
    assert watch.carry.proposal is None
    assert not watch.show(PLACED, for_s=1.5)
    assert watch.carry.seconds_left(watch.clock.now_s()) == 2
    assert not watch.wait(1.4, PLACED)
    assert watch.wait(0.6, PLACED)
    assert (watch.carry.landing_seen, watch.carry.picture_for(True)) == (True, b"second")


def test_movement_starts_the_countdown_again():
    assert not Watch().show(EMPTY, PLACED, PLACED, PLACED, for_s=2.5)


def test_a_second_look_that_disagrees_does_not_pay():
    watch = Watch()
    watch.show(EMPTY)
    assert not watch.show(PLACED, later=seen(piano="unsure", sofa="placed"))
    assert watch.words[0] == "The camera is unsure. The table decides."


@pytest.mark.parametrize("view", ["blocked", "lost"])
def test_a_view_that_is_not_clear_changes_nothing(view):
    watch = Watch()
    watch.show(EMPTY, LANDED)
    notes = watch.carry.notes
    assert not watch.show(Verdict(view))
    assert (watch.carry.notes, watch.carry.proposal) == (notes, None)
    assert watch.show(PLACED)


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        (seen(piano="toppled", sofa="placed"), "Seen toppled: piano."),
        (seen(piano="on_carpet", sofa="toppled"), "Seen toppled: sofa."),
        (seen(piano="stacked", sofa="placed"), "Seen toppled: piano."),
        (EMPTY, "Gone from the box: piano."),
        (seen(piano="placed", sofa="absent"), "Gone from the box: sofa."),
    ],
)
def test_after_a_mishap_a_tidy_room_is_not_paid(mishap, words):
    watch = Watch()
    assert not watch.show(EMPTY, LANDED, mishap, LANDED, PLACED)
    assert watch.carry.proposal is False
    assert watch.words[0] == f"{words} Did the delivery fail?"
    assert watch.carry.picture_for(False) == repr(mishap).encode()


@pytest.mark.parametrize("beneath", ["on_carpet", "absent", "unsure"])
def test_a_stack_on_the_carpet_is_neither_failed_nor_paid(beneath):
    watch = Watch(DINING)
    watch.show(seen(table="absent", chair="absent"), seen(table=beneath, chair="stacked"))
    assert watch.carry.proposal is None
    assert "may be a stack" in watch.words[0]
    assert not watch.show(seen(table="placed", chair="placed"))
    assert watch.carry.proposal is True


def test_a_fall_on_the_carpet_with_nothing_beneath_is_no_stack():
    watch = Watch(DINING)
    watch.show(seen(table="placed", chair="stacked"))
    assert watch.carry.proposal is False


def test_furniture_that_was_never_away_is_not_paid_for():
    before = Watch(replace(PIANO, stage="before_carry"))
    assert not before.show(EMPTY, PLACED)
    assert before.words == ["Straighten the room before the carry.", "piano: take it out of the box first"]
    watch = Watch(notes=before.carry.notes)
    assert not watch.show(PLACED)
    assert "saw no carry" in watch.words[0]
    assert watch.show(EMPTY, PLACED)


def test_before_a_carry_the_room_is_only_checked():
    before = Watch(replace(PIANO, stage="before_carry"))
    before.show(seen("turned", piano="absent", sofa="toppled"))
    assert before.words[1:] == ["carpet: the wrong way round", "sofa: toppled"]
    assert before.carry.proposal is None
    before.show(EMPTY)
    assert before.words == ["The room is ready."]
    assert Watch(notes=before.carry.notes).show(PLACED)


@pytest.mark.parametrize(
    ("strict", "carpet", "landing", "paid", "landing_seen"),
    [
        (False, "ok", "misplaced", True, False),
        (True, "ok", "misplaced", False, False),
        (True, "shifted", "on_carpet", True, True),
        (False, None, "misplaced", True, None),
        (True, None, "misplaced", False, None),
    ],
)
def test_the_landing(strict, carpet, landing, paid, landing_seen):
    watch = Watch(replace(PIANO, strict_carpet=strict))
    assert watch.show(*(seen(carpet, piano=state, sofa="placed") for state in (landing, "placed"))) is paid
    assert watch.carry.landing_seen is landing_seen


@pytest.mark.parametrize("wish", [replace(PIANO, delivered=("sofa", "harp")), replace(PIANO, carried=())])
def test_what_the_camera_cannot_check_it_does_not_pay(wish):
    watch = Watch(wish)
    assert not watch.show(EMPTY, PLACED)
    assert watch.carry.proposal is None


def test_hints_stay_up_while_hands_are_at_work():
    watch = Watch()
    watch.show(seen(piano="misplaced", sofa="open"))
    watch.carry.disturbed()
    assert watch.words[1:] == ["piano: 14 mm too far left", "sofa: a door or drawer is open"]


STATES = st.sampled_from(
    ["placed", "placed", "on_carpet", "misplaced", "toppled", "open", "absent", "unsure"]
)


@given(st.lists(st.tuples(STATES, STATES), max_size=6))
def test_no_history_with_a_topple_or_an_untidy_end_is_paid(history):
    watch, toppled = Watch(), False
    for piano, sofa in [("absent", "placed"), *history, ("placed", "placed")]:
        toppled |= "toppled" in (piano, sofa)
        if watch.show(seen(piano=piano, sofa=sofa)):
            assert (piano, sofa, toppled) == ("placed", "placed", False)
