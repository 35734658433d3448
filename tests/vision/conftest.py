import fcntl

import cv2
import pytest

from calibration.referee.cases import write_teaching_folder
from calibration.referee.rooms import Room
from tablekeeper import vision

cv2.setNumThreads(1)


def invent_room():
    return Room(5, ["dresser", "chair", "chair"], size=(960, 720))


@pytest.fixture
def room():
    """Anew for each test, so that its noise does not depend on the tests before."""
    return invent_room()


@pytest.fixture(scope="session")
def taught(tmp_path_factory, worker_id):
    """A folder with `teach/` and `room.profile`, made once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "taught-room"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "room.profile").exists():
            write_teaching_folder(invent_room(), folder / "teach")
            vision.save_profile(vision.teach(vision.read_lesson(folder / "teach")), folder / "room.profile")
    return folder


@pytest.fixture(scope="session")
def profile(taught):
    return vision.load_profile(taught / "room.profile")


@pytest.fixture(scope="session")
def referee(profile):
    return vision.Referee(profile)
