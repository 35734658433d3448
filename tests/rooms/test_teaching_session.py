"""Guided teaching and the check afterwards, on the bench's clock, with the real referee."""

from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.room import DEPTH_MM, WIDTH_MM, Scene
from tablekeeper.bench.room_picture import corners_px, draw_room
from tablekeeper.core.home import data_folder
from tablekeeper.devices.camera.frames import Frame
from tablekeeper.devices.camera.settings import CameraSettings
from tablekeeper.rooms import syllabus
from tablekeeper.rooms.draft import Draft, DraftFolder
from tablekeeper.rooms.recheck import Recheck, guidance
from tablekeeper.rooms.self_check import weak_pieces
from tablekeeper.rooms.shelf import ProfileFile, Room
from tablekeeper.rooms.teaching_session import TeachingSession
from tablekeeper.vision import Lesson, Referee, make_layout, teach

SCENE = Scene(("dresser", "いす"))
ROOM = {"width_mm": WIDTH_MM, "depth_mm": DEPTH_MM, "corners_px": corners_px(), "pieces": SCENE.names}
TIDY = draw_room(replace(SCENE, puts={name: SCENE.spot(name) for name in SCENE.names}))
CLOCK = BenchClock()


def posed(view):
    return draw_room(SCENE.posed_for(view))


def moved(picture, right_px=0, zoom=1.0):
    motion = cv2.getRotationMatrix2D((480, 360), 0, zoom) + np.array([[0, 0, right_px], [0, 0, 0]])
    return cv2.warpAffine(picture, motion, (960, 720), borderMode=cv2.BORDER_REPLICATE)


def show(guide, *pictures, for_s=1.2):
    for picture in pictures:
        for _ in range(3):
            guide.see(Frame.of_picture(picture))
            CLOCK.sleep(for_s / 2)
    return guide.prompt


@pytest.fixture
def room():
    with closing(Room(ProfileFile("居間"), CameraSettings())) as room:
        yield room


def folder():
    return DraftFolder(data_folder() / "lesson")


def session_of(room, *views, lesson=None):
    return TeachingSession(Draft(lesson or Lesson(make_layout(ROOM)), views), folder(), room, CLOCK)


def learnt(session, room):
    room.background.submit(int).result()
    return session.prompt


def bare_lesson():
    return (
        Lesson(make_layout(ROOM))
        .with_picture("empty", posed("empty"))
        .with_picture("carpet", posed("carpet"))
    )


SPOT = posed("dresser/spot")


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        (SPOT // 5, "too dark"),
        (cv2.circle(SPOT.copy(), (650, 400), 60, (255, 255, 255), -1), "glare"),
        (cv2.GaussianBlur(SPOT, (0, 0), 3), "blurred"),
        (moved(SPOT, 330), "not found"),
        (draw_room(replace(SCENE.posed_for("dresser/spot"), hand=True)), "A hand"),
        (moved(posed("carpet"), 3), "Nothing new"),
    ],
)
def test_an_unfit_picture_is_rejected_with_the_reason(room, picture, words):
    session = session_of(room, "dresser/spot", "dresser/open", lesson=bare_lesson())
    prompt = show(session, picture)
    assert prompt.view == "dresser/spot"
    assert words in str(prompt.objection)
    prompt = show(session, SPOT)
    assert (prompt.view, prompt.objection) == ("dresser/open", None)


def test_no_picture_is_taken_until_the_scene_is_still(room):
    session = session_of(room, "empty", "carpet")
    assert show(session, *[posed("empty"), posed("carpet")] * 2, for_s=0.6).view == "empty"


@pytest.mark.parametrize(("grain", "objection"), [(2, "None"), (14, "The light is too poor")])
def test_a_grainy_picture_means_poor_light(room, grain, objection):
    session = session_of(room, "empty", "carpet")
    empty = posed("empty")
    for seed in range(3):
        noise = np.random.default_rng(seed).normal(0, grain, (*empty.shape[:2], 1))
        session.see(Frame.of_picture((empty + noise).clip(0, 255).astype(np.uint8)))
        CLOCK.sleep(0.6)
    assert str(session.prompt.objection).startswith(objection)


def test_a_box_that_has_moved_needs_no_new_start(room):
    session = session_of(room, "dresser/spot", "dresser/open", lesson=bare_lesson())
    assert show(session, moved(SPOT, 40)[:700]).view == "dresser/open"


def test_eight_pieces_take_twenty_pictures():
    assert len(["empty", "carpet", *syllabus.first_views(list("abcdefgh"), "ab")]) == 20


def test_skipping_insisting_and_going_back(room):
    session = session_of(room, *syllabus.first_views(["dresser", "いす"], ["dresser"]), lesson=bare_lesson())
    session.skip("dresser/spot")
    assert session.prompt.view == "dresser/spot"
    assert "Nothing has changed" in str(show(session, SPOT, SPOT // 2, SPOT).objection)
    for _ in range(2):
        session.insist("dresser/open")
    assert session.prompt.progress == (2, 5)
    session.back()
    assert show(session, SPOT).view == "dresser/open"
    session.skip("dresser/open")
    assert session.prompt.view == "dresser/lying-1"


def test_a_draft_asks_again_only_for_a_picture_that_is_damaged():
    draft = Draft(bare_lesson(), ("dresser/spot",), ("empty", "carpet"))
    folder().write(draft)
    assert folder().read() == draft
    carpet = next(
        path for path in data_folder().rglob("*.jpg") if path.read_bytes() == draft.lesson.files["carpet"]
    )
    carpet.write_bytes(b"cut short")
    assert (folder().read().wanted, folder().read().done) == (("carpet", "dresser/spot"), ("empty",))


def test_more_is_asked_only_of_a_piece_whose_fall_goes_unseen(room):
    lesson = bare_lesson().with_picture("dresser/spot", SPOT).with_picture("いす/spot", posed("いす/spot"))
    fallen = teach(lesson.with_picture("いす/lying-1", posed("いす/lying-1")))
    assert weak_pieces(Referee(fallen), ["いす"]) == ([], [])
    # A chair that stands in its picture of lying is like one that looks the same either way.
    lesson = lesson.with_picture("いす/lying-1", posed("いす/standing-1"))
    session = TeachingSession(Draft(lesson, (), tuple(lesson.files)), folder(), room, CLOCK)
    assert (learnt(session, room).view, session.prompt.progress) == ("いす/standing-1", (5, 7))
    assert room.profiles.path.exists()
    assert folder().read().wanted == ("いす/standing-1", "いす/lying-2")


def test_a_picture_that_teaches_nothing_is_asked_for_again(room):
    session = session_of(
        room, "いす/spot", lesson=bare_lesson().with_picture("dresser/spot", posed("carpet"))
    )
    show(session, posed("いす/spot"))
    assert learnt(session, room).view == "dresser/spot"
    assert not room.profiles.path.exists()


def test_a_room_is_taught_checked_and_one_piece_redone(room):
    views = ["empty", "carpet", "dresser/spot", "dresser/open"]
    session = session_of(room, *views, "いす/spot")
    assert "previous piece" in str(
        show(session, *map(posed, views[:3]), posed("dresser/open"), _with_chair("dresser/open")).objection
    )
    show(session, posed("いす/spot"))
    assert learnt(session, room).phase == "checking"
    prompt = show(session, TIDY)
    assert (prompt.phase, prompt.weak, folder().read()) == ("passed", (), None)

    first = room.referee().result()
    recheck = Recheck(first, CLOCK)
    assert "mm too far right" in str(show(recheck, moved(TIDY, 60)).remarks[0])
    assert "いす: not in the box" in map(str, show(recheck, SPOT).remarks)
    assert show(recheck, moved(TIDY, 10)).phase == "passed"

    lesson = first.profile.lesson.without_pictures_of("いす")
    again = session_of(room, "いす/spot", "いす/lying-1", lesson=lesson)
    show(again, posed("いす/spot"), posed("いす/lying-1"))
    assert learnt(again, room).weak == ()
    second = room.referee().result()
    assert sorted(second.profile.lesson.files) == sorted([*views, "いす/spot", "いす/lying-1"])
    assert second.judge(TIDY, SCENE.names).all_placed


def _with_chair(view):
    scene = SCENE.posed_for(view)
    return draw_room(replace(scene, puts={**scene.puts, "いす": scene.spot("いす")}))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda corners: corners + 5, []),
        (lambda corners: corners - 95j, ["box: 50 mm too far up"]),
        (lambda corners: corners * np.exp(0.2j), ["box: turned 11° too far clockwise"]),
        (lambda corners: corners * 1.2, ["Raise the camera by 20%."]),
        (lambda corners: corners * 0.8, ["Lower the camera by 20%."]),
        (lambda corners: corners + np.array([30, -30, 30, -30]), ["The camera looks from another angle"]),
    ],
)
def test_the_way_back_to_the_taught_position(change, words):
    taught = np.array(corners_px()) - [480, 360]
    now = change(taught @ [1, 1j])
    moves = guidance(taught, tuple(zip(now.real, now.imag, strict=True)), WIDTH_MM)
    assert [str(move)[: len(start)] for move, start in zip(moves, words, strict=True)] == words
