"""The watching logic alone: verdicts and times in, a decision out."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.bench.clock import BenchClock
from tablekeeper.delivery.carry import Blinded, Carry, Glimpsed, Judged, Moved, Unchanged, step
from tablekeeper.delivery.notes import Notes
from tablekeeper.delivery.view import view_of
from tablekeeper.games import all_games
from tablekeeper.games.camera import DeliveryRequest
from tablekeeper.records.match import Match
from tablekeeper.records.parsing import parse_event, parse_header
from tablekeeper.vision import Verdict
from tests.support.camera import ARRIVE, HELPER, glimpsed, header, seen

PIANO = DeliveryRequest("in_carry", "2/b", ("piano",), ("sofa",), strict_carpet=False)
DINING = DeliveryRequest("in_carry", "1/a", ("table", "chair"), (), strict_carpet=False, is_stacked=True)
EMPTY, LANDED, PLACED = (seen(piano=state, sofa="placed") for state in ("absent", "on_carpet", "placed"))


class Watch:
    def __init__(self, request=PIANO, notes=None):
        self.clock = BenchClock()
        self.carry = Carry(request, notes or Notes(), countdown_s=3)

    def observe(self, kind, *facts):
        self.carry = step(self.carry, kind(*facts, self.clock.now_s()))

    def show(self, *verdicts, for_s=10, later=None):
        """Each scene in turn, at ten frames a second. Returns whether the last was paid for."""
        for verdict in verdicts:
            self.observe(Moved)
            self.observe(Judged, verdict, repr(verdict).encode())
            paid = self.wait(for_s, later or verdict)
        return paid

    def wait(self, duration_s, verdict):
        for _ in range(round(duration_s * 10)):
            self.clock.sleep(0.1)
            if self.carry.wants_second_look(self.clock.now_s()):
                self.observe(Judged, verdict, b"second")
            else:
                self.observe(Unchanged)
            if self.carry.is_due:
                return True
        return False

    @property
    def view(self):
        return view_of(self.carry, str, (960, 720), self.clock.now_s())

    @property
    def words(self):
        return [str(line) for line in (self.view.headline, *self.view.hints)]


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


def standing(verdict, name, state, x_mm=1.0, turn_deg=2.0):
    piece = replace(verdict.pieces[name], state=state, offset_mm=(x_mm, 0.0), turn_deg=turn_deg)
    return replace(verdict, pieces={**verdict.pieces, name: piece})


@pytest.mark.parametrize("before", ["placed", "unsure"])
def test_a_doubt_about_an_earlier_piece_that_has_not_moved_holds_up_no_payout(before):
    assert Watch().show(standing(EMPTY, "sofa", before), LANDED, standing(PLACED, "sofa", "unsure", 1.8, 4))


@pytest.mark.parametrize(
    ("first", "last"),
    [
        (standing(EMPTY, "sofa", "placed"), standing(PLACED, "sofa", "unsure", x_mm=4)),
        (standing(EMPTY, "sofa", "placed"), standing(PLACED, "sofa", "unsure", turn_deg=-4)),
        (standing(EMPTY, "sofa", "placed"), standing(PLACED, "sofa", "open")),
        (standing(EMPTY, "sofa", "placed"), seen(piano="placed", sofa="unsure")),
        (standing(EMPTY, "sofa", "open"), standing(PLACED, "sofa", "unsure")),
        (standing(LANDED, "sofa", "unsure"), standing(PLACED, "sofa", "unsure")),
        (EMPTY, standing(PLACED, "piano", "unsure")),
    ],
    ids=["shifted", "turned", "opened", "not found upright", "open before", "not seen before", "carried"],
)
def test_any_other_doubt_about_a_piece_does(first, last):
    assert not Watch().show(first, last, last)


@pytest.mark.parametrize(("view", "for_s"), [("blocked", 60), ("lost", 1)])
def test_a_view_that_is_not_clear_changes_nothing(view, for_s):
    watch = Watch()
    watch.show(EMPTY, LANDED)
    notes = watch.carry.notes
    assert not watch.show(Verdict(view), for_s=for_s)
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


@pytest.mark.parametrize("look", ["in_doorway", "upright_in_doorway"])
def test_a_stack_in_the_doorway_is_no_fall_and_may_go_out_again(look):
    watch = Watch(DINING)
    outside = seen(table="absent", chair="absent")
    watch.show(outside, seen(table="absent", chair=look))
    assert watch.words == ["Carry the furniture to its spots."]
    assert watch.show(outside, seen(table="placed", chair="placed"))


@pytest.mark.parametrize(
    ("wanted", "scenes"),
    [
        (PIANO, [{"piano": "in_doorway", "sofa": "placed"}]),
        (DINING, [{"table": "on_carpet", "chair": "in_doorway"}]),
        (DINING, [{"table": "absent", "chair": "toppled"}]),
        (DINING, [{"table": "misplaced", "chair": "absent"}, {"table": "in_doorway", "chair": "absent"}]),
    ],
    ids=["no stack on the card", "fallen off the stack", "well inside", "after it came in"],
)
def test_anything_else_that_lies_near_the_door_is_a_fall(wanted, scenes):
    watch = Watch(wanted)
    watch.show(*(seen(**states) for states in scenes))
    assert watch.carry.proposal is False


def test_two_alike_may_swap_names_on_their_way_but_not_leave():
    watch = Watch(DINING)
    watch.show(seen(table="misplaced", chair="absent"), seen(table="absent", chair="placed"))
    assert watch.show(seen(table="placed", chair="placed"))
    watch.show(seen(table="placed", chair="absent"))
    assert watch.words[0].startswith("Gone from the box: chair.")


@pytest.mark.parametrize(("places", "paid"), [([0], True), ([0, 60, 120], True), ([0, 4], False)])
def test_between_still_views_only_what_stays_lying_is_a_fall(places, paid):
    watch = Watch()
    watch.show(EMPTY)
    for glimpse in [glimpsed(), *(glimpsed(piano=place) for place in places), glimpsed()]:
        watch.observe(Glimpsed, glimpse, b"fall")
    assert watch.show(PLACED) is paid
    assert watch.carry.proposal is None
    assert (watch.carry.picture_for(False) == b"fall") is not paid


@pytest.mark.parametrize(
    ("places", "paid"),
    [
        ([0, 2, 1], True),
        ([0, 2, 1, 3], False),
        ([0, 2, None, 1, 3, 0], False),
        ([0, None, 2, None, 1, None, 3, None, 0], True),
        ([0, 6, 12, 18, 24, 30, 36], True),
    ],
    ids=["briefly", "for long", "with a miss", "now and then", "creeping along"],
)
def test_what_only_may_be_lying_must_stay_so_for_longer(places, paid):
    watch = Watch()
    watch.show(EMPTY)
    for place in places:
        watch.observe(
            Glimpsed, glimpsed() if place is None else glimpsed(state="unsure", piano=place), b"fall"
        )
    assert watch.show(PLACED) is paid


def test_a_lens_that_is_covered_by_something_moving_is_a_gap():
    watch = Watch()
    watch.show(EMPTY)
    for _ in range(30):
        watch.observe(Glimpsed, Verdict("lost"), None)
        watch.clock.sleep(0.2)
    assert not watch.show(PLACED)
    assert "missed part of the carry" in watch.words[0]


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
        (True, "ok", "on_carpet", True, True),
        (True, "shifted", "on_carpet", False, True),
        (False, None, "misplaced", True, None),
        (True, None, "misplaced", False, None),
    ],
)
def test_the_landing(strict, carpet, landing, paid, landing_seen):
    watch = Watch(replace(PIANO, strict_carpet=strict))
    assert watch.show(*(seen(carpet, piano=state, sofa="placed") for state in (landing, "placed"))) is paid
    assert watch.carry.landing_seen is landing_seen


@pytest.mark.parametrize("wanted", [replace(PIANO, delivered=("sofa", "harp")), replace(PIANO, carried=())])
def test_what_the_camera_cannot_check_it_does_not_pay(wanted):
    watch = Watch(wanted)
    assert not watch.show(EMPTY, PLACED)
    assert watch.carry.proposal is None


def test_hints_stay_up_while_hands_are_at_work():
    watch = Watch()
    watch.show(seen(piano="misplaced", sofa="open"))
    watch.observe(Moved)
    assert watch.words[1:] == ["piano: 14 mm too far left", "sofa: a door or drawer is open"]


@pytest.mark.parametrize("gap", ["blind", "box lost", "box lost in spells"])
def test_a_carry_that_was_out_of_sight_is_left_to_the_table(gap):
    watch = Watch()
    watch.show(EMPTY)
    if gap == "blind":
        watch.observe(Blinded)
        watch.clock.sleep(6)
    else:
        spells = 1 if gap == "box lost" else 6
        watch.show(*[Verdict("lost")] * spells, for_s=6 / spells)
    assert not watch.show(EMPTY, LANDED, PLACED)
    assert "missed part of the carry" in watch.words[0]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("carpet", ["turned", "shifted", "missing", "unsure"])
def test_nothing_is_paid_until_the_carpet_has_been_seen_straight(carpet, strict):
    watch = Watch(replace(PIANO, strict_carpet=strict))
    assert not watch.show(*(seen(carpet, piano=state, sofa="placed") for state in ("on_carpet", "placed")))
    assert "the carpet was not seen lying straight" in watch.words[0]
    assert watch.words[1].startswith("carpet: ")
    assert watch.carry.proposal is None
    assert watch.show(PLACED)


@pytest.mark.parametrize(("angle_deg", "ends_to_the_right"), [(40, True), (320, False)])
def test_an_arrow_shows_how_to_turn_the_carpet_also_while_hands_are_at_work(angle_deg, ends_to_the_right):
    turned = seen("turned", piano="on_carpet", sofa="placed")
    watch = Watch()
    watch.show(replace(turned, carpet=replace(turned.carpet, angle_deg=angle_deg)))
    watch.observe(Moved)
    (arrow,) = [mark.points for mark in watch.view.marks if mark.kind == "arrow"]
    # It arches over the middle, so clockwise is to the right.
    assert (arrow[len(arrow) // 2][0] > arrow[0][0]) is ends_to_the_right


def test_a_card_that_names_a_piece_twice_is_not_paid_for_one():
    game = all_games()["packen-wirs"]
    match = Match.begin(parse_header(header(["chair", "chair"], ["sofa"])))
    for fields in (ARRIVE, HELPER):
        match = match.after(parse_event(game, fields))
    watch = Watch(game.camera.request(match.state))
    assert not watch.show(seen(chair="absent"), seen(chair="placed"))
    assert "names one piece twice" in watch.words[0]
    assert watch.carry.proposal is None


STATES = st.sampled_from(
    ["placed", "placed", "on_carpet", "misplaced", "toppled", "open", "absent", "unsure"]
)


@given(st.lists(st.tuples(STATES, STATES), max_size=6))
def test_no_history_with_a_topple_or_an_untidy_end_is_paid(history):
    watch = Watch()
    toppled = False
    for piano, sofa in [("absent", "placed"), *history, ("placed", "placed")]:
        toppled |= "toppled" in (piano, sofa)
        if watch.show(seen(piano=piano, sofa=sofa)):
            assert (piano, sofa, toppled) == ("placed", "placed", False)
