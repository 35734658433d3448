from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from calibration.referee import arrangements, conditions
from tablekeeper.bench.render.put import Put
from tablekeeper.core.errors import InputError
from tablekeeper.vision import Referee, Tolerances, draw

ALL_PLACED = {"dresser": "placed", "chair": "placed", "chair-2": "placed"}


def states(verdict):
    return {name: piece.state for name, piece in verdict.pieces.items()}


def nudged(put, dx=0, dy=0, clockwise_deg=0):
    return replace(put, x=put.x + dx, y=put.y + dy, clockwise_deg=put.clockwise_deg + clockwise_deg)


def in_the_middle(room, angle_deg, fall=None):
    return Put(room.width / 2 + 3, room.depth / 2 - 2, angle_deg, fall)


def carpet_at(room, dx, dy, anticlockwise_deg):
    return nudged(room.carpet_home, dx, dy, -anticlockwise_deg)


@pytest.mark.parametrize("kind", ["same", "dim-warm", "shadow", "moved", "glare"])
@pytest.mark.parametrize("is_remounted", [False, True])
def test_a_clean_delivery_is_placed_after_a_bump_in_another_light(room, referee, kind, is_remounted):
    lens = conditions.bumped(room.lens, (9, -8), 4.5)
    lens = conditions.remounted(lens, room.rng) if is_remounted else lens
    puts = {name: nudged(spot, 2, -2, 6) for name, spot in room.spots.items()}
    picture = room.picture(
        puts,
        carpet_at(room, 2, 1, 3),
        extras=arrangements.spares(room, ["dresser"]),
        light=conditions.changed_light(kind, room.rng, room.light, lens),
        lens=lens,
        sensor=conditions.in_dim_light(room.sensor, room.rng) if kind == "dim-warm" else None,
    )
    verdict = referee.judge(picture, puts)
    assert (states(verdict), verdict.carpet.state, verdict.all_placed) == (ALL_PLACED, "ok", True)
    assert np.abs(verdict.corners_px - room.corners_px(lens)).max() < 4


def test_the_hard_shadows_of_a_ceiling_spot_make_no_piece_wrong(room, referee):
    light = conditions.changed_light("downlight", room.rng, room.light, room.lens)
    verdict = referee.judge(room.picture(room.spots, light=light), room.spots)
    assert (states(verdict)["dresser"], verdict.carpet.state) == ("placed", "ok")
    assert set(states(verdict).values()) <= {"placed", "unsure"}


def test_the_printed_drawings_are_not_taken_for_pieces(room, referee):
    verdict = referee.judge(
        room.picture({}, light=conditions.invent_light(room.rng, room.middle)), room.spots
    )
    assert set(states(verdict).values()) == {"absent"}
    for name, spot in room.spots.items():
        middle = room.lens.pixels(np.array([[spot.x, spot.y, 0]]))[0]
        assert np.linalg.norm(np.mean(verdict.pieces[name].target, axis=0) - middle) < 8


def test_a_misplaced_piece_has_its_offset_and_turn(room, referee):
    spot = room.spots["dresser"]
    dx, dy = 14 * np.sign(room.middle[:2] - (spot.x, spot.y))
    piece = referee.judge(room.picture({"dresser": nudged(spot, dx, dy, 12)}), ["dresser"]).pieces["dresser"]
    assert piece.state == "misplaced"
    assert piece.offset_mm == pytest.approx((dx, dy), abs=2)
    assert piece.turn_deg == pytest.approx(-12, abs=3)


@pytest.mark.parametrize("clockwise_deg", [40, -90, 180])
def test_a_chair_that_faces_the_wrong_way_is_misplaced(room, referee, clockwise_deg):
    picture = room.picture({"chair": nudged(room.spots["chair"], 1, 1, clockwise_deg)})
    assert states(referee.judge(picture, ["chair"])) == {"chair": "misplaced"}


def test_a_dresser_that_faces_the_wall_is_not_paid(room, referee):
    picture = room.picture({"dresser": nudged(room.spots["dresser"], 1, -1, 178)})
    piece = referee.judge(picture, ["dresser"]).pieces["dresser"]
    assert (piece.state, abs(piece.turn_deg)) == ("misplaced", pytest.approx(178, abs=12))


def test_tolerances_decide_what_is_near_enough(room, profile, referee):
    picture = room.picture({"dresser": nudged(room.spots["dresser"], 4, 4, 10)}, carpet_at(room, 6, 0, 8))

    def judged(**limits):
        verdict = Referee(profile, Tolerances(**limits)).judge(picture, ["dresser"])
        return verdict.pieces["dresser"].state, verdict.carpet.state

    assert judged() == ("placed", "ok")
    assert judged(piece_mm=4, carpet_mm=4) == ("misplaced", "shifted")
    assert judged(piece_deg=6, carpet_deg=5) == ("misplaced", "turned")


@pytest.mark.parametrize("name", ["dresser", "chair"])
def test_a_piece_stands_on_the_carpet_turned_any_way(room, referee, name):
    verdict = referee.judge(room.picture({name: in_the_middle(room, 65)}), [name])
    assert (states(verdict), verdict.carpet.state) == ({name: "on_carpet"}, "ok")


# The dresser on its front is left out: its plain back is taken for its top, as docs/rooms.md warns.
@pytest.mark.parametrize(
    ("name", "fall"),
    [*product(["dresser", "chair"], ["back", "other side"]), ("chair", "front")],
)
def test_a_fallen_piece_is_toppled_also_in_ways_not_taught(room, referee, name, fall):
    put = Put(room.width / 2 + 45, room.depth / 2 + 20, 50, fall)
    assert states(referee.judge(room.picture({name: put}), [name])) == {name: "toppled"}


@pytest.mark.parametrize("opening", [0.55, 1])
def test_a_drawer_is_open_by_more_or_less_than_was_taught(room, referee, opening):
    picture = room.picture({"dresser": replace(nudged(room.spots["dresser"], 1, 2, -5), opening=opening)})
    assert states(referee.judge(picture, ["dresser"])) == {"dresser": "open"}


def test_glimpses_show_what_lies_while_a_stick_works_elsewhere_also_after_a_bump(room, referee):
    puts = {"chair": in_the_middle(room, 50, "back"), "dresser": room.spots["dresser"]}
    tip = (room.spots["chair-2"].x, room.spots["chair-2"].y)
    away_deg = np.degrees(np.arctan2(tip[1] - room.middle[1], tip[0] - room.middle[0]))
    stick = arrangements.reaching_in(room, np.array(tip), away_deg, False, True)
    glimpse = referee.glimpser()
    for lens in (room.lens, room.lens, conditions.bumped(room.lens, (12, -9), 4)):
        assert states(glimpse(room.picture(puts, extras=stick, lens=lens), puts)) == {"chair": "toppled"}
    assert glimpse(cv2.blur(room.picture(puts), (150, 150)), puts).view == "lost"


def test_a_lying_piece_is_glimpsed_under_sticks_that_move_and_not_under_ones_that_may_hold_it(room, referee):
    lying = in_the_middle(room, 0, "back")
    puts = {"dresser": lying}
    room.rng = np.random.default_rng(1)
    above, below = (
        arrangements.reaching_in(room, np.array([lying.x, lying.y + side * 12]), side * 90, False, True)
        for side in (-1, 1)
    )
    glimpse = referee.glimpser()
    seen = [states(glimpse(room.picture(puts, extras=stick), puts)) for stick in (above, above, below)]
    assert seen == [{}, {}, {"dresser": "unsure"}]


def test_a_glimpsed_fall_counts_also_if_it_is_taken_for_a_piece_that_is_not_in_play(room, referee):
    picture = room.picture({"dresser": in_the_middle(room, 0, "back")})
    assert states(referee.glimpser()(picture, ["chair"])) == {"chair": "toppled"}


def test_one_chair_does_not_count_for_two(room, referee):
    verdict = referee.judge(room.picture({"chair-2": room.spots["chair-2"]}), ["chair", "chair-2"])
    assert states(verdict) == {"chair": "absent", "chair-2": "placed"}


def test_pieces_that_are_not_asked_about_do_not_disturb(room, referee):
    assert states(referee.judge(room.picture(room.spots), ["chair"])) == {"chair": "placed"}


@pytest.mark.parametrize(
    ("carpet", "state"),
    [((0, 0, 180), "turned"), ((2, 0, 35), "turned"), ((-22, 9, 0), "shifted"), ((70, 40, 0), "shifted")],
)
def test_the_carpet_has_its_place_and_direction(room, referee, carpet, state):
    seen = referee.judge(room.picture({}, carpet_at(room, *carpet)), []).carpet
    assert seen.state == state
    assert seen.offset_mm == pytest.approx(carpet[:2], abs=1.5)
    assert abs((seen.angle_deg - carpet[2] + 180) % 360 - 180) < 2


def test_a_carpet_that_is_gone_is_missing(room, referee):
    assert referee.judge(room.picture(room.spots, carpet=None), room.spots).carpet.state == "missing"


@pytest.mark.parametrize(("hand", "stick"), [(True, True), (True, False), (False, True)])
def test_a_hand_or_a_stick_blocks_the_view(room, referee, hand, stick):
    picture = room.picture(
        room.spots, extras=arrangements.reaching_in(room, room.middle[:2], 20, hand, stick)
    )
    verdict = referee.judge(picture, room.spots)
    assert (verdict.as_json(), verdict.all_placed) == ({"view": "blocked"}, False)


@pytest.mark.parametrize("kind", ["black", "noise", "half out of the picture", "a strip"])
def test_without_the_whole_box_the_view_is_lost(room, referee, kind):
    pictures = {
        "black": lambda: np.zeros((600, 800, 3), np.uint8),
        "noise": lambda: room.rng.integers(0, 256, (600, 800, 3), np.uint8),
        "half out of the picture": lambda: room.picture(
            room.spots, lens=conditions.bumped(room.lens, (220, 0), 0)
        ),
        "a strip": lambda: np.full((120, 3000, 3), 128, np.uint8),
    }
    assert referee.judge(pictures[kind](), room.spots).as_json() == {"view": "lost"}


@pytest.mark.parametrize("kind", ["large", "wide", "sideways", "grey"])
def test_another_kind_of_picture_gives_the_same_verdict(room, referee, kind):
    picture = room.picture(room.spots | {"chair": in_the_middle(room, 20, "side")})
    changes = {
        "large": lambda: cv2.resize(picture, (4000, 3000), interpolation=cv2.INTER_CUBIC),
        "wide": lambda: picture[90:630].copy(),
        "sideways": lambda: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
        "grey": lambda: cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
    }
    verdict = referee.judge(changes[kind](), room.spots)
    assert (states(verdict), verdict.carpet.state) == (ALL_PLACED | {"chair": "toppled"}, "ok")


def test_an_unknown_piece_is_refused_with_the_known_ones(referee):
    with pytest.raises(InputError, match=r"no piece 'sofa'\. Choose from: dresser, chair, chair-2"):
        referee.judge(np.zeros((600, 800, 3), np.uint8), ["sofa"])


def test_drawing_marks_the_piece_and_leaves_the_picture_alone(room, referee):
    picture = room.picture(room.spots)
    before, verdict = picture.copy(), referee.judge(picture, ["dresser"])
    x, y = np.rint(verdict.pieces["dresser"].outline[0]).astype(int)
    blue, green, red = draw(picture, verdict, labels=False)[y, x].astype(int)
    assert green > max(blue, red) + 50
    assert np.array_equal(picture, before)
