from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablekeeper.bench.room import Scene
from tablekeeper.bench.room_picture import corners_px, draw_room
from tablekeeper.devices.camera.frames import Frame, as_jpeg
from tablekeeper.rooms.stillness import Stillness

SCENE = Scene(("chair",)).posed_for("chair/spot")
PICTURE = draw_room(SCENE)


def chair_moved(by_mm):
    put = SCENE.puts["chair"]
    return draw_room(replace(SCENE, puts={"chair": replace(put, x=put.x + by_mm)}))


def stillness_of(*pictures):
    stillness = Stillness()
    frames = [Frame.of_jpeg(as_jpeg(picture)) for picture in (PICTURE, *pictures)]
    stillness.look_at(tuple(corners_px()), frames[0])
    return [stillness.still_for_s(frame, number) for number, frame in enumerate(frames)][1:]


def test_noise_flicker_and_people_beside_the_box_are_no_movement():
    noisy = np.clip(PICTURE + np.random.default_rng(0).normal(0, 8, PICTURE.shape), 0, 255)
    banded = PICTURE * (1 + 0.04 * np.sin(np.arange(720) / 25))[:, None, None]
    elbow = cv2.circle(PICTURE.copy(), (20, 400), 40, (200, 200, 200), -1)
    pictures = [picture.astype(np.uint8) for picture in (noisy, banded, PICTURE * 0.9, elbow)]
    assert stillness_of(*pictures) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "picture", [chair_moved(2), draw_room(replace(SCENE, hand=True)), PICTURE // 2, PICTURE[:540]]
)
def test_a_nudge_a_hand_other_light_or_another_size_begins_a_new_scene(picture):
    assert stillness_of(PICTURE, picture, picture) == [1, None, 1]


def test_a_slow_creep_is_noticed():
    assert None in stillness_of(*(chair_moved(step / 4) for step in range(1, 9)))
