import numpy as np
import pytest

from calibration.referee.rooms import Room
from tablekeeper.vision.corners import propose_corners


@pytest.mark.parametrize("seed", [61, 62, 63])
def test_the_corners_of_an_empty_box_are_proposed(seed):
    room = Room(seed, ["chair"], size=(960, 720))
    assert np.abs(propose_corners(room.picture({}, None)) - room.corners_px()).max() < 15


def test_nothing_is_proposed_without_a_box():
    noise = np.random.default_rng(0).integers(100, 110, (480, 640, 3), np.uint8)
    assert [propose_corners(picture) for picture in (noise, 0 * noise)] == [(), ()]
