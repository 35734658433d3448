from dataclasses import replace

import numpy as np
import pytest

from calibration.referee import arrangements, conditions
from calibration.referee.cases import layout_of
from calibration.referee.rooms import Room
from tablekeeper.bench.render.put import Put
from tablekeeper.vision import BadPictureError, Lesson, Referee, make_layout, teach


def spots_only(room):
    lesson = Lesson(make_layout(layout_of(room))).with_picture("empty", room.picture({}, None))
    for name, spot in room.spots.items():
        lesson = lesson.with_picture(f"{name}/spot", room.picture({name: spot}))
    return lesson


def only(lesson, *names):
    return replace(lesson, files={name: lesson.files[name] for name in names})


def test_a_room_without_a_carpet_needs_only_the_spots():
    room = Room(2, ["sofa", "dresser"], size=(960, 720), carpet=None)
    referee = Referee(teach(spots_only(room)))
    verdict = referee.judge(
        room.picture(room.spots, lens=conditions.bumped(room.lens, (6, 6), -3)), room.spots
    )
    assert verdict.all_placed
    assert "carpet" not in verdict.as_json()

    # Neither a fall nor an open drawer has been shown.
    puts = {"sofa": Put(150, 110, 30, "back"), "dresser": replace(room.spots["dresser"], opening=1)}
    verdict = referee.judge(room.picture(puts), room.spots)
    assert [piece.state for piece in verdict.pieces.values()] == ["toppled", "open"]


def test_a_piece_that_looks_the_same_when_turned_is_not_called_turned():
    room = Room(8, ["round table", "chair"], size=(960, 720), carpet=None)
    turned = {
        name: replace(spot, clockwise_deg=spot.clockwise_deg + 180) for name, spot in room.spots.items()
    }
    verdict = Referee(teach(spots_only(room))).judge(room.picture(turned), room.spots)
    table, chair = verdict.pieces.values()
    assert (table.turn_deg, chair.state) == (pytest.approx(0, abs=3), "misplaced")
    # This one falls just short of the payout's threshold.
    assert table.state in ("placed", "unsure")


def test_a_carpet_without_its_own_picture_is_learnt_from_the_spots(room, profile):
    lesson = only(profile.lesson, "empty", "dresser/spot", "chair/spot", "chair-2/spot")
    verdict = Referee(teach(lesson)).judge(
        room.picture(room.spots, replace(room.carpet_home, clockwise_deg=90)), room.spots
    )
    assert (verdict.all_placed, verdict.carpet.state) == (True, "turned")


def test_a_symmetric_carpet_is_right_either_way():
    room = Room(4, ["sofa"], size=(960, 720), carpet="symmetric")
    referee = Referee(teach(spots_only(room).with_picture("carpet", room.picture({}))))
    laid = (replace(room.carpet_home, clockwise_deg=angle) for angle in (3, 183, 90))
    seen = [referee.judge(room.picture({}, carpet), []).carpet.state for carpet in laid]
    assert seen == ["ok", "ok", "turned"]


@pytest.mark.parametrize(
    ("name", "shows", "reason"),
    [
        ("empty", "nothing", "too little print"),
        ("carpet", "the bare box", "shows no carpet"),
        ("dresser/spot", "nothing", "box is not found"),
        ("dresser/spot", "the bare box", "shows no piece"),
        ("dresser/spot", "a hand", "too large to be one piece"),
    ],
)
def test_a_useless_picture_is_named_with_its_reason(room, profile, name, shows, reason):
    pictures = {
        "nothing": lambda: np.full((720, 960, 3), 90, np.uint8),
        "the bare box": lambda: room.picture({}, None),
        "a hand": lambda: room.picture(
            {}, extras=arrangements.reaching_in(room, room.middle[:2], 0, True, False)
        ),
    }
    with pytest.raises(BadPictureError, match=reason) as refusal:
        teach(profile.lesson.with_picture(name, pictures[shows]()))
    assert refusal.value.picture == name


def test_a_useless_picture_that_the_room_can_do_without_is_named_and_left_out(room, profile):
    lesson = only(profile.lesson, "empty", "carpet", "dresser/spot", "chair/spot", "chair-2/spot")
    useless = []
    learnt = teach(lesson.with_picture("chair/lying-1", room.picture({})), on_useless=useless.append)
    assert [error.picture for error in useless] == ["chair/lying-1"]
    assert (len(learnt.pieces["chair"].lying), "chair/lying-1" in learnt.lesson.files) == (0, True)


def test_a_piece_that_is_forgotten_must_be_shown_again(profile):
    lesson = profile.lesson.without_pictures_of("chair")
    assert (lesson.missing(), len(lesson.views("chair-2", "standing"))) == (["chair/spot"], 3)
    with pytest.raises(BadPictureError, match="chair/spot"):
        teach(lesson)
